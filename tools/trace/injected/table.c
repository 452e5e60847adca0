#include "tools/trace/injected/table.h"

#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

struct times_file *table;
static char *folder;

struct path in_folder(const char *name) {
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

bool open_table(void) {
    const char *const named = getenv(FOLDER_VARIABLE);
    if (table || !named)
        return false;
    folder = text_of("%s", named);
    const int descriptor = mkostemp(in_folder("times-XXXXXX").text, O_CLOEXEC);
    if (descriptor < 0)
        return false;
    void *mapped = MAP_FAILED;
    if (posix_fallocate(descriptor, 0, sizeof *table) == 0)
        mapped = mmap(NULL, sizeof *table, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    close(descriptor);
    if (mapped == MAP_FAILED)
        return false;
    table = mapped;
    table->process = (uint64_t)getpid();
    return true;
}

bool is_tables_owner(void) {
    return table->process == (uint64_t)getpid();
}

bool complain(const char *format, ...) {
    if (*table->problem)
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(table->problem, sizeof table->problem, format, arguments);
    va_end(arguments);
    return false;
}

static int add_object(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    size_t *const used = context;
    char own[PATH_BYTES] = "";
    if (*used == 0 && readlink("/proc/self/exe", own, sizeof own - 1) < 0)
        return 1;
    const char *const path = *used == 0 ? own : object->dlpi_name;
    const size_t bytes = strlen(path) + 1;
    if (bytes > 1 && *used + bytes < OBJECT_BYTES) {
        memcpy(table->objects + *used, path, bytes);
        *used += bytes;
        table->objects[*used] = '\0';
    }
    return 0;
}

struct kernel_times *add_kernel(const char *symbol, bool in_graphs) {
    const size_t bytes = strlen(symbol) + 1;
    if (table->kernel_count == MOST_KERNELS || table->symbol_bytes + bytes > SYMBOL_BYTES) {
        complain("the program has more different kernels than can be listed");
        return NULL;
    }
    memcpy(table->symbols + table->symbol_bytes, symbol, bytes);
    struct kernel_times *const entry = &table->kernels[table->kernel_count];
    *entry = (struct kernel_times){.hash = hash_of_symbol(symbol),
                                   .symbol_at = (uint32_t)table->symbol_bytes,
                                   .in_graphs = in_graphs};
    table->symbol_bytes += bytes;
    table->kernel_count++;
    dl_iterate_phdr(add_object, &(size_t){0}); /* The kernel may have come with a new object. */
    return entry;
}

void add_time(struct timing *timing, uint64_t ns, uint64_t turns) {
    if (timing->covered_turns == 0 || ns < timing->shortest_ns)
        timing->shortest_ns = ns;
    timing->covered_ns += ns * turns;
    timing->covered_turns += turns;
}

/* These are the errors by which a kernel ends its context. */
static bool is_a_fault(CUresult result) {
    return result == CUDA_ERROR_ILLEGAL_ADDRESS || result == CUDA_ERROR_LAUNCH_TIMEOUT ||
           result == CUDA_ERROR_ASSERT ||
           (result >= CUDA_ERROR_HARDWARE_STACK_ERROR && result <= CUDA_ERROR_LAUNCH_FAILED);
}

void note_result(CUresult result, const char *launched_symbol) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static uint64_t noted[MOST_FAILURES];
    static size_t count;
    if (result == CUDA_SUCCESS || (!launched_symbol && !is_a_fault(result)))
        return;
    const char *const symbol = is_a_fault(result) ? "" : launched_symbol;
    const uint64_t hash = hash_of_symbol(symbol) + result;
    pthread_mutex_lock(&lock);
    bool is_new = count < MOST_FAILURES;
    for (size_t i = 0; i < count; i++)
        is_new = is_new && noted[i] != hash;
    if (is_new) {
        noted[count++] = hash;
        FILE *const out = fopen(in_folder("failures").text, "ae");
        const bool is_written = out && fprintf(out, "%d %s\n", result, symbol) > 0;
        if (!out || fclose(out) != 0 || !is_written)
            complain("a kernel failed");
    }
    pthread_mutex_unlock(&lock);
}

uint64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

bool start_thread(void *(*body)(void *), void *argument) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    const bool is_started = pthread_create(&thread, NULL, body, argument) == 0;
    if (is_started)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return is_started;
}
