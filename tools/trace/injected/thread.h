#ifndef COALESCE_TOOLS_TRACE_INJECTED_THREAD_H
#define COALESCE_TOOLS_TRACE_INJECTED_THREAD_H

#include <pthread.h>
#include <signal.h>

/* A thread that leaves all signals to the program. */
static inline void start_thread(void *(*body)(void *)) {
    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&thread, NULL, body, NULL) == 0)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

#endif
