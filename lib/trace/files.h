/* What the injected libraries leave in the folder that FOLDER_VARIABLE names. Each process writes
 * files of its own, as it goes, so that a crash loses little. */
#ifndef COALESCE_LIB_TRACE_FILES_H
#define COALESCE_LIB_TRACE_FILES_H

#include <stdint.h>

#define FOLDER_VARIABLE "COALESCE_TRACE_FOLDER"
#define FILTER_VARIABLE "COALESCE_TRACE_FILTER"
#define RESULTS_VARIABLE "COALESCE_TRACE_RESULTS"

static inline uint64_t hash_of_symbol(const char *symbol) {
    uint64_t hash = 14695981039346656037ULL;
    while (*symbol)
        hash = (hash ^ (unsigned char)*symbol++) * 1099511628211ULL;
    return hash | 1;
}

/* ---- times-XXXXXX is a table of fixed size, however long the program runs. */

enum { MOST_KERNELS = 8192, SYMBOL_BYTES = 4 << 20, NAME_BYTES = 256 };
enum { PATH_BYTES = 4096, OBJECT_BYTES = 64 << 10 };

/* Of work that recurs, only some may be timed. Each time stands for the turns since the last. */
struct timing {
    uint64_t turns;
    uint64_t covered_turns;
    uint64_t covered_ns;
    uint64_t shortest_ns;
};

enum untraced_reason {
    NOT_YET_TRACED,
    WAS_TRACED,
    IS_FILTERED_OUT,
    DEVICE_STAYED_BUSY,
    DID_NOT_END,
    TOO_LONG_FOR_WATCHDOG,
    GRAPH_IS_UNTRACEABLE,
    COULD_NOT_PATCH,
};

/* The launches of one kernel that are alike in their grids and parameters. */
struct kernel_times {
    uint64_t hash;
    uint32_t symbol_at;
    uint32_t in_graphs;
    uint64_t blocks;
    uint64_t threads; /* Each block has so many. */
    uint64_t reason;
    struct timing timing;
};

struct device_facts {
    char name[NAME_BYTES];
    uint64_t dram_bytes_a_second; /* This is 0 where it cannot be trusted. */
    uint64_t cache_bytes;
    uint64_t sms;
    uint64_t threads_per_sm;
    uint64_t hertz;
    uint64_t has_watchdog;
};

struct times_file {
    char objects[OBJECT_BYTES]; /* The program and its shared objects each end with a zero. */
    char problem[NAME_BYTES];
    uint64_t process;
    struct device_facts device;
    struct timing unlisted; /* These kernels found no room. */
    struct timing graphs;
    struct timing copies;
    uint64_t first_ns; /* The GPU's work lay between these two, on the host's clock. */
    uint64_t last_ns;
    uint64_t tracing_ns;
    uint64_t symbol_bytes;
    uint64_t kernel_count;
    struct kernel_times kernels[MOST_KERNELS];
    char symbols[SYMBOL_BYTES];
};

/* ---- failures has a line for each kernel that the driver refused to launch, and for the fault of
 * one that ran: the CUresult, a space, and the symbol if that is known. */

enum { MOST_FAILURES = 64 };

/* ---- accesses-XXXXXX has a launch_header, and then its sites, requests and allocations. */

enum {
    LANES = 32,
    MOST_SITES = 2048,
    STRAYS_A_SITE = 4,
    KEPT_A_SITE = 20,
    POOLED_REQUESTS = 1 << 15,
    SAMPLED_BLOCKS = 64
};
enum access_kind { ACCESS_READ = 1, ACCESS_WRITE = 2, ACCESS_ATOMIC = 3 };
enum memory_space { IN_GLOBAL, IN_SHARED, IN_LOCAL };

/* What one warp does at one instruction at a time is a request. In global and local memory it costs
 * sectors, and in shared memory passes. */
struct tally {
    uint64_t requests;
    uint64_t cost;
    uint64_t least_cost;
};

/* A site is one instruction, in one space. */
struct site {
    uint64_t key;    /* This is its address plus its space, or 0 in a free slot. */
    uint64_t lowest; /* These two are of the addresses of all its sampled blocks. */
    uint64_t highest;
    uint32_t size;
    uint32_t kind;
    uint32_t used_bytes; /* It has a bit for each byte of an access that the kernel needs. */
    uint32_t kept;   /* So many requests of the sampled blocks have asked for room in the log. */
    uint32_t strays; /* And so many of other blocks, while no sampled one had come here. */

    /* The host fills in the rest. */
    uint32_t offset;
    uint64_t function; /* This is the hash of the function in which it lies at `offset`, or 0. */
    struct tally tally;
};

static inline enum memory_space space_of(const struct site *site) {
    return (enum memory_space)(site->key % 4);
}

/* Only those to global memory are logged. */
struct request {
    uint32_t site;
    uint32_t lanes; /* It has a bit for each that takes part, and none in a free entry. */
    uint64_t warp;  /* This counts through the grid. */
    uint64_t addresses[LANES];
};

/* This lies in device memory. Every site has room of its own, so that a long loop cannot crowd out
 * a late store. */
struct access_log {
    /* All of a graph's launches of one kernel share a log. Unless this is 0, the first of so many
     * blocks takes it, and leaves the number of its grid. */
    uint64_t only_blocks;
    uint64_t grid;
    uint32_t pooled;
    uint32_t lost_sites;
    struct tally tallies[MOST_SITES][SAMPLED_BLOCKS];
    uint32_t followed[MOST_SITES][SAMPLED_BLOCKS];
    struct site sites[MOST_SITES];
    struct request requests[MOST_SITES * (STRAYS_A_SITE + KEPT_A_SITE) + POOLED_REQUESTS];
};

struct allocation {
    uint64_t start;
    uint64_t bytes;
};

/* A word of a kernel's parameters that may be an address. */
struct argument {
    uint64_t address;
    uint32_t parameter;
    uint32_t is_whole; /* The parameter is this and nothing more. */
};
enum { MOST_ARGUMENTS = 256 };

struct launch_header {
    uint64_t hash;
    uint64_t process;
    uint64_t kernel; /* This is its entry in that process's times. */
    uint64_t code;   /* If this is not 0, code-%016x is its cubin, which has line numbers. */
    uint64_t blocks;
    uint64_t threads;
    uint64_t block_width;
    uint64_t is_flat; /* The grid and the block have one dimension. */
    uint64_t site_count;
    uint64_t request_count;
    uint64_t allocation_count;
    uint64_t lost_sites;
    uint64_t argument_count;
    struct argument arguments[MOST_ARGUMENTS];
};

/* ---- results-TIME has all that a process copied from the GPU to the host, end to end. copies-TIME
 * has one of these for each copy. */

enum copy_kind {
    COPY_OF_BYTES,
    COPY_OF_RECORDS, /* A drop-in pointer has just converted them. `symbol` names its struct. */
    UNSEEN_RESULTS,  /* There is managed memory, or a graph that copies. */
    LOST_RESULTS,    /* There was no room. */
};

struct copy_entry {
    uint64_t kind;
    uint64_t bytes;
    char symbol[2 * NAME_BYTES];
};

#endif
