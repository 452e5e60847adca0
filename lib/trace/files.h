/* What the injected libraries leave in the folder that FOLDER_VARIABLE names, and what they find
 * there. Each process writes files of its own, as it goes, so that a crash loses little. */
#ifndef COALESCE_LIB_TRACE_FILES_H
#define COALESCE_LIB_TRACE_FILES_H

#include <stdint.h>

#define FOLDER_VARIABLE "COALESCE_TRACE_FOLDER"

static inline uint64_t hash_of_symbol(const char *symbol) {
    uint64_t hash = 14695981039346656037ULL;
    while (*symbol)
        hash = (hash ^ (unsigned char)*symbol++) * 1099511628211ULL;
    return hash | 1;
}

/* times-XXXXXX: a table of fixed size, however long the program runs. */
enum { MOST_KERNELS = 4096, MOST_DEVICES = 32, SYMBOL_BYTES = 4 << 20, NAME_BYTES = 256 };
enum { PATH_BYTES = 4096, OBJECT_BYTES = 64 << 10 };

struct kernel_times {
    uint64_t hash; /* 0 for a free slot */
    uint32_t symbol_at, in_graphs;
    uint64_t launches, total_ns;
    /* Counted from 0, and not the first unless it is the only one. Launches on several streams are
     * counted as they end, so its blocks help to find it again. */
    uint64_t longest_ns, longest_launch, longest_blocks;
    uint64_t grids_differ;
};

struct device_times {
    char name[NAME_BYTES];
    uint64_t bytes_a_second; /* DRAM's peak */
    uint64_t cache_bytes, total_ns;
};

struct times_file {
    char objects[OBJECT_BYTES]; /* the program and its shared objects, each ended by a zero */
    char problem[NAME_BYTES];
    struct device_times devices[MOST_DEVICES];
    uint64_t unlisted_ns; /* of the kernels that found no room */
    uint64_t symbol_bytes;
    struct kernel_times kernels[MOST_KERNELS];
    char symbols[SYMBOL_BYTES];
};

/* failures: a line for each kernel that the driver refused to launch, and for the fault of one that
 * ran. It has the CUresult, a space, and the symbol if that is known. */
enum { MOST_FAILURES = 64 };

/* plan: the launches whose accesses are wanted. */
enum { MOST_WANTED = 512 };
struct wanted_launch {
    uint64_t hash, in_graphs, launch, blocks;
    uint64_t earlier_too;      /* in case this run never gets so far */
    uint64_t queue_ms, run_ms; /* how long to wait for the work before it, and for itself */
};

/* A site is one instruction. What one warp does there at a time is a request. */
enum {
    LANES = 32,
    MOST_SITES = 1024,
    KEPT_A_SITE = 24,
    POOLED_REQUESTS = 1 << 15,
    SAMPLED_BLOCKS = 64
};
enum access_kind { ACCESS_READ = 1, ACCESS_WRITE = 2, ACCESS_ATOMIC = 3 };

struct site {
    uint64_t pc;              /* 0 for a free slot */
    uint64_t lowest, highest; /* of the addresses of all its sampled blocks */
    uint32_t requests, kept;  /* of those blocks; and how many of them are in the log */
    uint32_t size, kind;
    uint32_t used_bytes, unused; /* a bit for each byte of an access that the kernel needs */
};

struct request {
    uint32_t site, lanes; /* a bit for each that takes part; none for a free entry */
    uint64_t warp;        /* in the grid */
    uint64_t addresses[LANES];
};

/* In device memory. Every site has room of its own,
 * so that a long loop cannot crowd out a late store. */
struct access_log {
    /* All of a graph's launches of one kernel share a log. Unless this is 0, the first of so many
     * blocks takes it, and leaves the number of its grid. */
    uint64_t only_blocks, grid;
    uint32_t pooled, lost_sites;
    uint32_t seen[MOST_SITES][SAMPLED_BLOCKS], seen_deep[MOST_SITES][SAMPLED_BLOCKS];
    struct site sites[MOST_SITES];
    struct request requests[MOST_SITES * KEPT_A_SITE + POOLED_REQUESTS];
};

struct allocation {
    uint64_t start, bytes;
};

/* A word of a kernel's parameters that may be an address. */
struct argument {
    uint64_t address, parameter;
};
enum { MOST_ARGUMENTS = 256 };

/* accesses-XXXXXX: this, and then its sites, requests and allocations. */
struct launch_header {
    uint64_t hash, in_graphs, process;
    uint64_t likeness;        /* to the launch that the plan names; the more the better */
    uint64_t blocks, threads; /* in the grid; in a block */
    uint64_t is_flat;         /* both have one dimension */
    uint64_t site_count, request_count, allocation_count, lost_sites, argument_count;
    struct argument arguments[MOST_ARGUMENTS];
};

/* problem: a line for each thing that kept accesses from being traced. It starts with the hash of
 * the kernel that it is about, in 16 hexadecimal digits, or with as many zeros. */

#endif
