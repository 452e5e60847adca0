/* What one instruction does in one allocation, and the shape of data that this shows. */
#ifndef COALESCE_TOOLS_TRACE_STREAMS_H
#define COALESCE_TOOLS_TRACE_STREAMS_H

#include <stddef.h>

#include "tools/trace/launch.h"

struct stream {
    const struct site *site;
    struct allocation allocation; /* of no bytes, if none is known there */
    const struct request **requests;
    size_t count;
    double weight; /* how many of the launch's requests each stands for */
    uint64_t lowest, highest;

    uint64_t stride;   /* the bytes of a record; 0 if it stays at one address */
    unsigned tile;     /* records that lie side by side, field by field; mostly 1 */
    uint64_t pitch;    /* from one row of records to the next, if rows are padded; or 0 */
    bool loops;        /* a thread meets several offsets of its record here */
    bool is_uniform;   /* all the lanes of a request have one address */
    bool crosses_rows; /* its stride is the length of a row of a 2D array, and no struct's */
};

struct streams {
    struct stream *all; /* by allocation, and then by rising address */
    size_t count;
};

struct streams find_streams(const struct launch *launch);
void free_streams(struct streams *streams);

/* From one lane to the next, if most have the same distance; or 0. */
uint64_t usual_step(const struct stream *stream);

/* How many of the launch's blocks each sampled one stands for. */
double blocks_per_sample(const struct launch_header *header);

/* The different addresses among its lanes. */
size_t count_distinct(const struct request *request);

static inline uint64_t first_address(const struct request *request) {
    return request->addresses[__builtin_ctz(request->lanes)];
}

static inline uint64_t distance(uint64_t a, uint64_t b) {
    return a > b ? a - b : b - a;
}

uint64_t common_divisor(uint64_t a, uint64_t b);

#endif
