/* What the harness needs of a GPU or of the CPU. Tests put their own in its place. */
#ifndef COALESCE_HARNESS_DEVICE_H
#define COALESCE_HARNESS_DEVICE_H

#include <stdio.h>

#include "harness/c_api.h"
#include "lib/csv/row.h"

/* Something to time. */
struct work {
    struct error (*run)(void *context);
    void *context;
    bool waits; /* it cannot be queued ahead */
    bool cold;
};

struct device {
    enum place place;
    struct row facts; /* name, cache size, peak and versions */

    size_t (*free_bytes)(void); /* less some headroom */
    void *(*allocate)(size_t bytes);
    void (*release)(void *memory);
    struct error (*wait)(void);
    struct error (*time)(const struct work *work, double *ms);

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

/* A GPU that cannot be used ends the program, with the remedy. */
struct device open_gpu(int number);
struct device open_cpu(void);
void list_gpus(FILE *out);

#endif
