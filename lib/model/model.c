#include "lib/model/model.h"

#include <string.h>

#include "lib/model/pieces.h"
#include "lib/model/record_spec.h"

/* After this many records every group is back at the start of a tile and at the same place in a
 * DRAM read, so the traffic of any n follows from the first two periods. */
enum { PERIOD = COALESCE_WIDEST_TILE };

/* The pieces of one group, counted in aligned blocks of memory. */
struct walk {
    const struct pass *pass;
    struct coalesce_group group;
    struct pieces pieces;
    size_t block_bytes;
};

/* The blocks that the first `n` records touch, by some way of counting. */
typedef size_t block_count(const struct walk *walk, size_t n);

static size_t block_of(const struct walk *walk, unsigned piece, size_t i) {
    const struct piece at = walk->pieces.at[piece];
    const size_t start = walk->pass->misalignment % DRAM_READ_BYTES;
    return (start + group_address(walk->group, at.offset, at.size, i)) / walk->block_bytes;
}

/* Lanes with neighbouring records share a block within one request, never between two. */
static size_t per_request(const struct walk *walk, size_t n) {
    size_t blocks = 0;
    for (unsigned p = 0; p < walk->pieces.count; p++)
        for (size_t i = 0, previous = 0; i < n; i++) {
            const size_t block = block_of(walk, p, i);
            blocks += walk->pass->random || i % WARP_LANES == 0 || block != previous;
            previous = block;
        }
    return blocks;
}

/* Counts a block again once `remembered` records have gone by since it was last touched. */
static size_t with_memory(const struct walk *walk, size_t n, size_t remembered) {
    static unsigned short forget_at[2 * PERIOD * LAYOUT_MAX_BYTES / SECTOR_BYTES + 2];
    const size_t span = (size_t)2 * PERIOD * walk->group.stride;
    memset(forget_at, 0, (span / SECTOR_BYTES + 2) * sizeof *forget_at);
    size_t blocks = 0;
    for (size_t i = 0; i < n; i++)
        for (unsigned p = 0; p < walk->pieces.count; p++) {
            const size_t block = block_of(walk, p, i);
            blocks += forget_at[block] <= i;
            forget_at[block] = (unsigned short)(i + remembered);
        }
    return blocks;
}

static size_t distinct(const struct walk *walk, size_t n) {
    return with_memory(walk, n, (size_t)2 * PERIOD);
}

/* In random order a record's neighbours have left the cache long before their turn comes. */
static size_t past_the_cache(const struct walk *walk, size_t n) {
    return walk->pass->random && !walk->pass->nearby ? with_memory(walk, n, 1) : distinct(walk, n);
}

static size_t count_blocks(const struct pass *pass, unsigned uses, size_t block_bytes,
                           block_count *count) {
    const struct pieces all = plain_pieces(pass->layout, pass->usage, uses);
    const size_t further_periods = pass->n < PERIOD ? 0 : pass->n / PERIOD - 1;
    struct walk walk = {.pass = pass, .block_bytes = block_bytes};
    size_t blocks = 0;
    for (unsigned g = 0; g < pass->layout->group_count; g++) {
        walk.group = pass->layout->groups[g];
        walk.pieces.count = 0;
        for (unsigned p = 0; p < all.count; p++)
            if (all.at[p].group == g)
                walk.pieces.at[walk.pieces.count++] = all.at[p];
        const size_t per_period = count(&walk, (size_t)2 * PERIOD) - count(&walk, PERIOD);
        blocks += count(&walk, pass->n - further_periods * PERIOD) + further_periods * per_period;
    }
    return blocks;
}

void model_loads(struct traffic *traffic, const struct pass *pass) {
    const size_t warps = round_up(pass->n, WARP_LANES) / WARP_LANES;
    traffic->load_requests += warps * plain_pieces(pass->layout, pass->usage, USE_READ).count;
    traffic->load_sectors += count_blocks(pass, USE_READ, SECTOR_BYTES, per_request);
    traffic->dram_bytes +=
        DRAM_READ_BYTES * count_blocks(pass, USE_READ, DRAM_READ_BYTES, past_the_cache);
}

void model_stores(struct traffic *traffic, const struct pass *pass) {
    traffic->store_sectors += count_blocks(pass, USE_WRITE, SECTOR_BYTES, per_request);
    traffic->dram_bytes +=
        DRAM_WRITE_BYTES * count_blocks(pass, USE_WRITE, DRAM_WRITE_BYTES, past_the_cache);
}

void model_index_loads(struct traffic *traffic, size_t n) {
    const struct record_spec indices = {LAYOUT_SOA, 1, 1, 1, WORD_BYTES};
    const struct coalesce_layout layout = spec_layout(indices);
    const struct usage usage = spec_usage(indices);
    model_loads(traffic, &(struct pass){.layout = &layout, .usage = &usage, .n = n});
}

struct traffic model_update(const struct pass *pass) {
    struct traffic traffic = {0};
    model_loads(&traffic, pass);
    model_stores(&traffic, pass);
    if (pass->random)
        model_index_loads(&traffic, pass->n);
    return traffic;
}

size_t model_working_set(const struct pass *pass) {
    return SECTOR_BYTES * count_blocks(pass, USE_ANY, SECTOR_BYTES, distinct);
}
