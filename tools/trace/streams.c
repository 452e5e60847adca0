#include "tools/trace/streams.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/fail.h"
#include "lib/model/hardware.h"

enum { WIDEST_STRUCT = 2048, NARROWEST_TILE = 8, WIDEST_TILE = 256 };

uint64_t common_divisor(uint64_t a, uint64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

double blocks_per_sample(const struct launch_header *header) {
    return header->blocks > SAMPLED_BLOCKS ? (double)header->blocks / SAMPLED_BLOCKS : 1;
}

static bool holds(struct allocation allocation, uint64_t address) {
    return address - allocation.start < allocation.bytes;
}

/* The smallest, as a pool's memory is reported both whole and in its parts. */
static struct allocation allocation_at(const struct launch *launch, uint64_t address) {
    struct allocation found = {0, 0};
    for (size_t a = 0; a < launch->header.allocation_count; a++)
        if (holds(launch->allocations[a], address) &&
            (!found.bytes || launch->allocations[a].bytes < found.bytes))
            found = launch->allocations[a];
    return found;
}

static void add_request(struct streams *streams, const struct launch *launch,
                        const struct request *request) {
    const struct site *const site = &launch->sites[request->site % MOST_SITES];
    const uint64_t address = first_address(request);
    struct stream *stream = streams->all, *const end = streams->all + streams->count;
    while (stream < end && (stream->site != site || !holds(stream->allocation, address)))
        stream++;
    if (stream == end) {
        const struct allocation allocation = allocation_at(launch, address);
        for (stream = streams->all; stream < end && (stream->site != site || allocation.bytes ||
                                                     stream->allocation.bytes);)
            stream++;
        if (stream == end) {
            APPEND(streams->all, streams->count,
                   (struct stream){site, allocation, .lowest = address, .tile = 1});
            stream = &streams->all[streams->count - 1];
        }
    }
    APPEND(stream->requests, stream->count, request);
}

/* A request whose lanes go to several allocations counts for its first lane's. */
static bool is_inside(const struct stream *stream, uint64_t address) {
    return !stream->allocation.bytes || holds(stream->allocation, address);
}

static void find_range(struct stream *stream) {
    for (size_t r = 0; r < stream->count; r++)
        FOR_LANES (lane, stream->requests[r]) {
            const uint64_t address = stream->requests[r]->addresses[lane];
            stream->lowest =
                is_inside(stream, address) && address < stream->lowest ? address : stream->lowest;
            stream->highest =
                is_inside(stream, address) && address > stream->highest ? address : stream->highest;
        }
    if (holds(stream->allocation, stream->site->lowest))
        stream->lowest = stream->site->lowest;
    if (holds(stream->allocation, stream->site->highest))
        stream->highest = stream->site->highest;
}

/* The distances between lanes give a struct's size, in any order. Without any, those between
 * requests do. */
static void find_stride(struct stream *stream) {
    uint64_t between_requests = 0;
    for (size_t r = 0; r < stream->count; r++) {
        const struct request *const request = stream->requests[r];
        between_requests =
            common_divisor(first_address(request) - stream->lowest, between_requests);
        FOR_LANES (lane, request)
            if (is_inside(stream, request->addresses[lane]))
                stream->stride = common_divisor(
                    distance(request->addresses[lane], first_address(request)), stream->stride);
    }
    stream->is_uniform = stream->stride == 0;
    stream->stride = stream->stride ? stream->stride : between_requests;
}

static int by_warp_and_address(const void *left, const void *right) {
    const struct request *const a = *(const struct request *const *)left,
                                *const b = *(const struct request *const *)right;
    if (a->warp != b->warp)
        return a->warp < b->warp ? -1 : 1;
    return (first_address(a) > first_address(b)) - (first_address(a) < first_address(b));
}

/* A thread that goes through a struct meets several of its offsets. Where each warp keeps to one,
 * and they differ, threads have been given columns of a 2D array. */
static void compare_offsets(struct stream *stream, bool is_flat) {
    bool differs_between_warps = false;
    stream->loops = false;
    for (size_t r = 1; r < stream->count && stream->stride > stream->site->size; r++) {
        const struct request *const a = stream->requests[r - 1], *const b = stream->requests[r];
        if (distance(first_address(a), first_address(b)) % stream->stride != 0)
            *(a->warp == b->warp ? &stream->loops : &differs_between_warps) = true;
    }
    stream->crosses_rows = differs_between_warps && (!stream->loops || !is_flat);
}

/* A block of two dimensions has a few steps that lead to the next row. */
uint64_t usual_step(const struct stream *stream) {
    uint64_t step = 0;
    size_t lead = 0, pairs = 0, votes = 0;
    for (int pass = 0; pass < 2; pass++) /* Boyer and Moore's majority vote, and its check */
        for (size_t r = 0; r < stream->count; r++)
            FOR_LANES (lane, stream->requests[r]) {
                const struct request *const request = stream->requests[r];
                if (lane == 0 || !(request->lanes >> (lane - 1) & 1))
                    continue;
                const uint64_t own = request->addresses[lane] - request->addresses[lane - 1];
                if (pass == 1) {
                    pairs++;
                    votes += own == step;
                } else if (lead == 0 || own == step) {
                    step = own;
                    lead++;
                } else {
                    lead--;
                }
            }
    return 10 * votes >= 7 * pairs && step < INT32_MAX ? step : 0;
}

static bool fits_pitch(const struct stream *stream, uint64_t step, uint64_t pitch) {
    for (size_t r = stream->count; r-- > 0;)
        FOR_LANES (lane, stream->requests[r])
            if ((stream->requests[r]->addresses[lane] - stream->lowest) % pitch % step != 0)
                return false;
    return true;
}

/* The padding of a pitched array shifts each row's records against the last's. */
static bool find_pitch(struct stream *stream) {
    enum { PITCH_ALIGNMENT = 32, WIDEST_PITCH = 4 << 20, FEWEST_RECORDS = 8, FEWEST_ROWS = 4 };
    const uint64_t step = usual_step(stream);
    if (step <= stream->site->size || step > WIDEST_STRUCT ||
        (step == stream->stride && !stream->crosses_rows))
        return false;
    for (uint64_t pitch =
             FEWEST_RECORDS * step / PITCH_ALIGNMENT * PITCH_ALIGNMENT + PITCH_ALIGNMENT;
         pitch <= WIDEST_PITCH && FEWEST_ROWS * pitch <= stream->highest - stream->lowest;
         pitch += PITCH_ALIGNMENT)
        if (fits_pitch(stream, step, pitch)) {
            stream->stride = step;
            stream->pitch = pitch;
            stream->crosses_rows = stream->loops = false;
            return true;
        }
    return false;
}

/* Where a warp spans several columns, the distances between its lanes have no large divisor. */
static void find_long_rows(struct stream *stream) {
    const uint64_t step = usual_step(stream);
    if (step >= LINE_BYTES && step > stream->stride && stream->stride == stream->site->size) {
        stream->stride = step;
        stream->crosses_rows = true;
    }
}

/* The distance from each lane's address to that `apart` lanes on,
 * if it is always the same, or 0. */
static uint64_t steady_step(const struct stream *stream, unsigned apart) {
    uint64_t step = 0;
    for (size_t r = 0; r < stream->count; r++)
        FOR_LANES (lane, stream->requests[r]) {
            const struct request *const request = stream->requests[r];
            if (lane + apart >= LANES || !(request->lanes >> (lane + apart) & 1))
                continue;
            const uint64_t own = request->addresses[lane + apart] - request->addresses[lane];
            if (own == 0 || (step && own != step))
                return 0;
            step = own;
        }
    return step;
}

/* An array library gives each value a thread, so that in a[:, 0:3] three lanes share a struct. */
static bool find_shared_structs(struct stream *stream) {
    for (unsigned lanes = 1; lanes < LANES / 2; lanes++) {
        const uint64_t step = steady_step(stream, lanes);
        if (step == 0)
            continue;
        if (lanes == NARROWEST_TILE || step <= (uint64_t)lanes * stream->site->size ||
            step > WIDEST_STRUCT)
            return false;
        stream->stride = step;
        return true;
    }
    return false;
}

/* Whether thread t, at its first request,
 * is at t / tile * period + t % tile * size from one start. */
static bool fits_tiles(const struct stream *stream, uint64_t tile, uint64_t period) {
    uint64_t start = 0;
    for (size_t r = 0; r < stream->count; r++)
        FOR_LANES (lane, stream->requests[r]) {
            const uint64_t thread = stream->requests[r]->warp * LANES + lane;
            const uint64_t own = stream->requests[r]->addresses[lane] - thread / tile * period -
                                 thread % tile * stream->site->size;
            start = start ? start : own;
            if (own != start &&
                (r == 0 || stream->requests[r - 1]->warp != stream->requests[r]->warp))
                return false;
        }
    return true;
}

/* Tiles look like a column that jumps ahead after every so many threads. */
static void find_tiles(struct stream *stream) {
    const uint64_t size = stream->site->size, no_thread = ~0ULL;
    uint64_t previous = no_thread, previous_address = 0;
    for (size_t r = 0; r < stream->count; r++)
        FOR_LANES (lane, stream->requests[r]) {
            if (r > 0 && stream->requests[r - 1]->warp == stream->requests[r]->warp)
                continue;
            const uint64_t thread = stream->requests[r]->warp * LANES + lane,
                           address = stream->requests[r]->addresses[lane];
            const bool jumps = previous != no_thread && thread == previous + 1 &&
                               address != previous_address + size;
            for (uint64_t tile = NARROWEST_TILE; jumps && tile <= WIDEST_TILE && thread % tile == 0;
                 tile *= 2) {
                const uint64_t period = address - previous_address + (tile - 1) * size;
                if (period % tile == 0 && period / tile > size && period / tile <= WIDEST_STRUCT &&
                    fits_tiles(stream, tile, period)) {
                    stream->tile = (unsigned)tile;
                    stream->stride = period / tile;
                }
            }
            if (jumps)
                return;
            previous = thread;
            previous_address = address;
        }
}

static int by_place(const void *left, const void *right) {
    const struct stream *const a = left, *const b = right;
    if (a->allocation.start != b->allocation.start)
        return a->allocation.start < b->allocation.start ? -1 : 1;
    return a->lowest != b->lowest ? (a->lowest > b->lowest) - (a->lowest < b->lowest)
                                  : (a->site > b->site) - (a->site < b->site);
}

struct streams find_streams(const struct launch *launch) {
    const struct launch_header *const header = &launch->header;
    struct streams streams = {0};
    size_t logged[MOST_SITES] = {0};
    for (size_t r = 0; r < header->request_count; r++) {
        add_request(&streams, launch, &launch->requests[r]);
        logged[launch->requests[r].site % MOST_SITES]++;
    }
    for (struct stream *stream = streams.all; stream < streams.all + streams.count; stream++) {
        qsort(stream->requests, stream->count, sizeof(const struct request *), by_warp_and_address);
        const double requests = blocks_per_sample(header) * (double)stream->site->tally.requests;
        stream->weight = fmax(1, requests / (double)logged[stream->site - launch->sites]);
        find_range(stream);
        find_stride(stream);
        if (stream->stride == stream->site->size && find_shared_structs(stream))
            continue;
        if (stream->stride == stream->site->size && header->is_flat && header->threads % LANES == 0)
            find_tiles(stream);
        if (stream->tile > 1)
            continue;
        compare_offsets(stream, header->is_flat);
        /* Lanes that gather are at no steady distance, which those in a column are. */
        stream->crosses_rows =
            stream->crosses_rows && (usual_step(stream) || steady_step(stream, 2));
        if (!find_pitch(stream))
            find_long_rows(stream);
    }
    if (streams.all)
        qsort(streams.all, streams.count, sizeof *streams.all, by_place);
    return streams;
}

void free_streams(struct streams *streams) {
    for (size_t s = 0; s < streams->count; s++)
        free(streams->all[s].requests);
    free(streams->all);
}

size_t count_distinct(const struct request *request) {
    size_t count = 0;
    FOR_LANES (lane, request) {
        bool is_new = true;
        FOR_LANES (other, request)
            is_new =
                is_new && (other >= lane || request->addresses[other] != request->addresses[lane]);
        count += is_new;
    }
    return count;
}
