#include "tools/trace/causes.h"

#include "lib/model/hardware.h"

/* By how much every lane that takes part in both has moved on; 0 if they differ. */
static uint64_t shift_between(const struct request *earlier, const struct request *later) {
    const unsigned both = earlier->lanes & later->lanes;
    if (earlier->warp != later->warp || both == 0)
        return 0;
    const unsigned first = (unsigned)__builtin_ctz(both);
    const uint64_t shift = later->addresses[first] - earlier->addresses[first];
    FOR_LANES (lane, later)
        if ((both >> lane & 1) && later->addresses[lane] - earlier->addresses[lane] != shift)
            return 0;
    return distance(later->addresses[first], earlier->addresses[first]);
}

/* The log skips turns, so the least shift counts, if it comes more than once. */
uint64_t turn_of(const struct stream *stream) {
    uint64_t least = 0;
    size_t count = 0;
    for (size_t r = 1; r < stream->count; r++) {
        const uint64_t shift = shift_between(stream->requests[r - 1], stream->requests[r]);
        if (shift > 0 && (least == 0 || shift < least)) {
            least = shift;
            count = 0;
        }
        count += shift > 0 && shift == least;
    }
    return count > 1 ? least : 0;
}

/* How neighbouring lanes lie to each other, as shares of all such pairs. */
struct neighbours {
    double together; /* They have the same element, or the next. */
    double rising;
    double apart; /* They are further apart than one turn of the loop takes them. */
};

static struct neighbours neighbours_of(const struct stream *stream, uint64_t turn) {
    struct neighbours counts = {0};
    double pairs = 0;
    for (size_t r = 0; r < stream->count; r++) {
        const struct request *const request = stream->requests[r];
        uint64_t previous = 0;
        FOR_LANES (lane, request) {
            const uint64_t address = request->addresses[lane];
            if (previous) {
                pairs++;
                counts.together += distance(address, previous) <= stream->site->size;
                counts.rising += address >= previous;
                counts.apart += distance(address, previous) > turn;
            }
            previous = address;
        }
    }
    pairs = fmax(pairs, 1);
    return (struct neighbours){counts.together / pairs, counts.rising / pairs,
                               counts.apart / pairs};
}

/* Whether each thread goes through contiguous memory of its own. In an unrolled loop, several
 * instructions cover a turn between them. */
static bool has_threads_walk(const struct stream *streams, size_t count) {
    for (const struct stream *at = streams; at < streams + count; at++) {
        const uint64_t turn = at->is_uniform ? 0 : turn_of(at);
        if (turn == 0 || neighbours_of(at, turn).apart < 0.5)
            continue;
        uint64_t covered = 0;
        for (const struct stream *other = streams; other < streams + count; other++)
            if (other->site->kind == at->site->kind && !other->is_uniform && turn_of(other) == turn)
                covered += other->site->size;
        if (2 * covered >= turn)
            return true;
    }
    return false;
}

/* Whether the lanes would be coalesced if all of them took part, and many do not. */
static bool has_idle_lanes(const struct stream *stream) {
    size_t active = 0;
    for (size_t r = 0; r < stream->count; r++) {
        const struct request *const request = stream->requests[r];
        const unsigned first = (unsigned)__builtin_ctz(request->lanes);
        FOR_LANES (lane, request)
            if (request->addresses[lane] - first_address(request) !=
                (uint64_t)(lane - first) * stream->site->size)
                return false;
        active += (size_t)__builtin_popcount(request->lanes);
    }
    return 4 * active < stream->count * 3 * LANES;
}

static bool is_declared_a_struct(const struct array_use *use) {
    return use->declared.is_certain || *use->declared.pointee;
}

/* Whether the lanes mostly pick elements within a struct or two, so that no layout of structs
 * helps. */
static bool stays_in_one_struct(const struct array_use *use, const struct stream *stream) {
    enum { MANY_LANES = 16 };
    size_t staying = 0;
    for (size_t r = 0; r < stream->count; r++) {
        const struct request *const request = stream->requests[r];
        bool stays = __builtin_popcount(request->lanes) >= MANY_LANES;
        FOR_LANES (lane, request)
            stays = stays && distance(request->addresses[lane], first_address(request)) <
                                 2 * use->record_bytes;
        staying += stays;
    }
    return 2 * staying > stream->count;
}

static enum cause cause_of(const struct array_use *use, const struct stream *stream,
                           bool threads_walk, const struct launch_header *header) {
    const uint64_t size = stream->site->size;
    const uint64_t step = usual_step(stream);
    const struct neighbours neighbours = neighbours_of(stream, 0);
    const bool is_in_order = step > 0 || use->order == ORDER_SEQUENTIAL;
    if (neighbours.together >= 0.5 && use->shape != SHAPE_STRUCTS) {
        if (!header->is_flat && header->block_width * size < SECTOR_BYTES)
            return CAUSE_NARROW_BLOCK;
        if (has_idle_lanes(stream))
            return CAUSE_IDLE_LANES;
        return is_in_order ? CAUSE_MISALIGNED : CAUSE_SCATTERED;
    }
    if (has_idle_lanes(stream))
        return CAUSE_IDLE_LANES;
    const bool has_no_members = use->tile == 1 && use->record_bytes <= size && is_in_order;
    if (use->shape == SHAPE_STRUCTS && is_declared_a_struct(use) &&
        (has_no_members || stays_in_one_struct(use, stream)))
        return CAUSE_STRIDED;
    if (use->shape == SHAPE_STRUCTS && is_declared_a_struct(use))
        return is_in_order ? CAUSE_STRUCTS : CAUSE_SCATTERED;
    /* Wherever its row starts, a thread that moves on steadily is not scattering. */
    const bool has_rows = is_in_order || neighbours.rising > 0.9 || turn_of(stream) > 0;
    if ((threads_walk || use->fault == FAULT_CHUNKS) && has_rows)
        return CAUSE_ROW_PER_THREAD;
    if (!is_in_order)
        return CAUSE_SCATTERED;
    if (use->shape == SHAPE_ROWS ||
        (step >= LINE_BYTES && (use->declared.holds_numbers || use->shape != SHAPE_STRUCTS)))
        return CAUSE_DOWN_COLUMNS;
    return use->shape == SHAPE_STRUCTS && !use->declared.holds_numbers ? CAUSE_STRUCTS
                                                                       : CAUSE_STRIDED;
}

static bool is_aligned_beside(const struct stream *stream, const struct stream *other) {
    const struct tally tally = other->site->tally;
    return other->site->kind == stream->site->kind && !other->is_uniform && tally.requests > 0 &&
           10 * tally.cost < 11 * tally.least_cost;
}

void find_causes(struct pattern *patterns, struct array_use *uses, const struct stream *streams,
                 size_t count, const struct launch_header *header) {
    const bool threads_walk = has_threads_walk(streams, count);
    for (size_t s = 0; s < count; s++) {
        struct array_use *const use = &uses[patterns[s].use];
        patterns[s].cause = cause_of(use, &streams[s], threads_walk, header);
        if (patterns[s].cause == CAUSE_ROW_PER_THREAD && use->fault != FAULT_CONTENDED)
            use->fault = FAULT_CHUNKS;
        for (size_t other = 0; other < count && patterns[s].cause == CAUSE_MISALIGNED; other++)
            patterns[s].is_excused =
                patterns[s].is_excused || is_aligned_beside(&streams[s], &streams[other]);
    }
}
