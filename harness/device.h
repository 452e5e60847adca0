/* What the harness needs of a GPU or of the CPU. Tests put their own in its place. */
#ifndef COALESCE_HARNESS_DEVICE_H
#define COALESCE_HARNESS_DEVICE_H

#include <stdio.h>

#include "harness/c_api.h"
#include "lib/csv/row.h"

/* How work is timed. */
struct timer {
    bool waits; /* The work cannot be queued ahead, so it starts on an idle GPU. */
    bool cold;
};

struct lap {
    double ms;
    bool has_waited; /* The work waited for the GPU, though its timer did not expect that. */
};

struct device {
    enum place place;
    struct row facts; /* name, cache size, peak and versions */

    size_t (*free_bytes)(void); /* less some headroom */
    void *(*allocate)(size_t bytes);
    void (*release)(void *memory);
    struct error (*wait)(void);

    /* The work goes between these two. A timer that was started has to be stopped. */
    struct error (*start_timer)(struct timer timer);
    struct error (*stop_timer)(struct lap *lap);

    struct error (*copy)(void *to, const void *from, size_t bytes);
    struct error (*flush)(void);   /* reads twice the cache's size */
    struct error (*nothing)(void); /* the smallest launch */
};

enum { DEVICE_AUTO = -1, DEVICE_CPU = -2 }; /* or a GPU's number */

/* Samples are queued behind a kernel that waits for the host, which a blocking launch defeats. Call
 * this before the first CUDA call of a program that will time anything. */
void allow_queueing(void);

/* False only where no NVIDIA driver is installed at all. */
bool has_driver(void);

/* As 90 for sm_90, or 0 if there is no such GPU. */
int capability_of_gpu(int number);

/* A GPU that cannot be used ends the program, with the remedy. */
struct device open_gpu(int number);
struct device open_cpu(void);
void list_gpus(FILE *out);

#endif
