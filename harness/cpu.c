#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/device.h"
#include "lib/base/files.h"

/* A server's cache of hundreds of MiB serves all its cores; flushing it whole would take most of
 * the run. */
enum { MOST_FLUSH_BYTES = 128 << 20, HUGE_PAGE_BYTES = 2 << 20, CACHE_LINE_BYTES = 64 };

static unsigned char *ballast;
static size_t ballast_bytes;
static double started_at;

static size_t memory_bytes(void) {
    return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

static size_t free_bytes(void) {
    return memory_bytes() / 2;
}

static void *allocate_on_host(size_t bytes) {
    void *memory = NULL;
    if (posix_memalign(&memory, HUGE_PAGE_BYTES, bytes) != 0)
        return NULL;
    /* A page that was never written is not in memory, and reads far too fast. */
    return memset(memory, 1, bytes);
}

static struct error nothing(void) {
#pragma omp parallel
    __asm__ volatile("");
    return NO_ERROR;
}

static struct error flush(void) {
#pragma omp parallel for
    for (size_t i = 0; i < ballast_bytes; i += CACHE_LINE_BYTES)
        (void)*(volatile const unsigned char *)&ballast[i];
    return NO_ERROR;
}

static struct error copy(void *to, const void *from, size_t bytes) {
#pragma omp parallel
    {
        const size_t threads = (size_t)omp_get_num_threads(), thread = (size_t)omp_get_thread_num();
        const size_t first = bytes * thread / threads, end = bytes * (thread + 1) / threads;
        memcpy((char *)to + first, (const char *)from + first, end - first);
    }
    return NO_ERROR;
}

static struct error start_timer(struct timer timer) {
    if (timer.cold)
        flush();
    started_at = omp_get_wtime();
    return NO_ERROR;
}

static struct error stop_timer(struct lap *lap) {
    *lap = (struct lap){.ms = (omp_get_wtime() - started_at) * 1e3};
    return NO_ERROR;
}

/* What a parallel region really gets: omp_get_max_threads ignores OMP_THREAD_LIMIT. */
static size_t count_threads(void) {
    size_t threads = 0;
#pragma omp parallel reduction(+ : threads)
    threads++;
    return threads;
}

/* sysconf gives the whole socket's cache on some CPUs, and nothing on others. */
static size_t last_level_cache_bytes(void) {
    for (int level = 3; level >= 0; level--) {
        const struct phrase path = phrase("/sys/devices/system/cpu/cpu0/cache/index%d/size", level);
        const size_t kib = strtoul(line_after(path.text, "").text, NULL, 10);
        if (kib > 0)
            return kib << 10;
    }
    return NO_COUNT;
}

struct device open_cpu(void) {
    static struct phrase name;
    name = phrase("CPU %s", line_after("/proc/cpuinfo", "model name\t: ").text);
    struct row facts = unknown_row();
    facts.device = name.text;
    facts.sms = count_threads();
    facts.l2_bytes = last_level_cache_bytes();
    facts.memory_mib = memory_bytes() >> 20;

    ballast_bytes = facts.l2_bytes < MOST_FLUSH_BYTES / 2 ? 2 * facts.l2_bytes : MOST_FLUSH_BYTES;
    ballast = ballast ? ballast : memset(allocate(ballast_bytes, 1), 1, ballast_bytes);
    return (struct device){.place = ON_HOST,
                           .facts = facts,
                           .free_bytes = free_bytes,
                           .allocate = allocate_on_host,
                           .release = free,
                           .wait = nothing,
                           .start_timer = start_timer,
                           .stop_timer = stop_timer,
                           .copy = copy,
                           .flush = flush,
                           .nothing = nothing};
}
