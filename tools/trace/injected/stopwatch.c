#include "tools/trace/injected/stopwatch.h"

#include <pthread.h>

enum { MOST_RUNNING = 4096, ALWAYS_TIMED_TURNS = 64, SHORT_NS = 200000, TURNS_A_SAMPLE = 17 };

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct stopwatch running[MOST_RUNNING]; /* This is a ring. */
static size_t oldest;
static size_t running_count;
static struct stopwatch idle[MOST_RUNNING];
static size_t idle_count;

static void keep_events(struct stopwatch stopwatch) {
    if (stopwatch.context && idle_count < MOST_RUNNING)
        idle[idle_count++] = stopwatch;
}

static bool take_events(struct stopwatch *stopwatch) {
    for (size_t i = idle_count; i-- > 0;)
        if (idle[i].context == stopwatch->context) {
            stopwatch->start = idle[i].start;
            stopwatch->stop = idle[i].stop;
            idle[i] = idle[--idle_count];
            return true;
        }
    return driver.cuEventCreate(&stopwatch->start, CU_EVENT_DEFAULT) == CUDA_SUCCESS &&
           driver.cuEventCreate(&stopwatch->stop, CU_EVENT_DEFAULT) == CUDA_SUCCESS;
}

size_t read_stopwatches(void) {
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    size_t ended = 0;
    pthread_mutex_lock(&lock);
    toggle_relaxed_capture(&mode);
    for (; running_count > 0; ended++) {
        const struct stopwatch next = running[oldest];
        const CUresult state =
            next.context ? driver.cuEventQuery(next.stop) : CUDA_ERROR_INVALID_CONTEXT;
        if (state == CUDA_ERROR_NOT_READY)
            break;
        float ms = 0;
        if (state == CUDA_SUCCESS && driver.elapsed_ms(&ms, next.start, next.stop) == CUDA_SUCCESS)
            add_time(next.timing, (uint64_t)(ms * 1e6), next.turns);
        keep_events(next);
        oldest = (oldest + 1) % MOST_RUNNING;
        running_count--;
    }
    toggle_relaxed_capture(&mode);
    pthread_mutex_unlock(&lock);
    return ended;
}

struct stopwatch start_stopwatch(struct timing *timing, CUcontext context, CUstream stream,
                                 bool always) {
    const bool is_sampled = !always && timing->turns >= ALWAYS_TIMED_TURNS &&
                            timing->covered_ns < SHORT_NS * timing->covered_turns;
    if (is_sampled && timing->turns % TURNS_A_SAMPLE != 0)
        return (struct stopwatch){0};
    struct stopwatch stopwatch = {timing, is_sampled ? TURNS_A_SAMPLE : 1, context, stream, NULL,
                                  NULL};
    read_stopwatches();
    pthread_mutex_lock(&lock);
    const bool has_events = running_count < MOST_RUNNING && take_events(&stopwatch);
    pthread_mutex_unlock(&lock);
    if (!has_events || driver.cuEventRecord(stopwatch.start, stream) != CUDA_SUCCESS)
        return (struct stopwatch){0};
    return stopwatch;
}

void stop_stopwatch(struct stopwatch stopwatch, bool is_queued) {
    if (!stopwatch.timing)
        return;
    const bool is_running =
        is_queued && driver.cuEventRecord(stopwatch.stop, stopwatch.stream) == CUDA_SUCCESS;
    pthread_mutex_lock(&lock);
    if (is_running && running_count < MOST_RUNNING)
        running[(oldest + running_count++) % MOST_RUNNING] = stopwatch;
    else
        keep_events(stopwatch);
    pthread_mutex_unlock(&lock);
}

void forget_stopwatches(CUcontext context) {
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < MOST_RUNNING; i++)
        if (running[i].context == context)
            running[i].context = NULL;
    for (size_t i = idle_count; i-- > 0;)
        if (idle[i].context == context)
            idle[i] = idle[--idle_count];
    pthread_mutex_unlock(&lock);
}
