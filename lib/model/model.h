/* Predicts the memory traffic of one launch of a plain kernel: one thread per record. */
#ifndef COALESCE_LIB_MODEL_MODEL_H
#define COALESCE_LIB_MODEL_MODEL_H

#include "lib/model/cost.h"
#include "lib/model/layout.h"

enum { DRAM_READ_BYTES = 64, DRAM_WRITE_BYTES = SECTOR_BYTES };

/* One array of records, and how a kernel goes over it. */
struct pass {
    const struct coalesce_layout *layout;
    const struct usage *usage;
    size_t n;
    size_t misalignment; /* bytes between a 256-byte boundary and the array's start */
    bool random;         /* the threads of a warp hold unrelated records */
    bool nearby; /* but all of a window that the cache holds, so that sectors are an upper bound */
};

struct traffic {
    size_t load_requests; /* a request is one instruction of one warp */
    size_t load_sectors;  /* the 32-byte sectors that those requests ask of L1 */
    size_t store_sectors;
    size_t dram_bytes; /* read plus written, for data far larger than the cache */
};

/* Each adds to `traffic`. */
void model_loads(struct traffic *traffic, const struct pass *pass);
void model_stores(struct traffic *traffic, const struct pass *pass);
void model_index_loads(struct traffic *traffic, size_t n);

/* A kernel that updates its records in place, through an index array if the pass is random. */
struct traffic model_update(const struct pass *pass);

/* The bytes of all the sectors that a pass reads or writes. */
size_t model_working_set(const struct pass *pass);

#endif
