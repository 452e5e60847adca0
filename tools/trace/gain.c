#include "tools/trace/gain.h"

#include <math.h>

#include "lib/model/model.h"
#include "lib/trace/rows.h"

/* In order, a record comes from DRAM once however often it is used. */
static double trips(const struct array_use *use, size_t byte, enum access_kind kind) {
    const double visits = use->bytes[byte].by[kind] + use->bytes[byte].by[ACCESS_ATOMIC];
    return use->shape == SHAPE_ROWS
               ? fmin(visits, (double)(use->end - use->start) / (double)use->byte_count)
           : use->order == ORDER_RANDOM ? visits
                                        : fmin(visits, (double)records_in_use(use));
}

static double used_bytes_of(const struct array_use *use, enum access_kind kind) {
    double total = 0;
    for (size_t byte = 0; byte < use->byte_count; byte++)
        total += trips(use, byte, kind);
    return total;
}

/* What DRAM moves in blocks of this size, over all the alignments that a record can have. A block
 * moves as often as its busiest byte. */
static double moved_bytes(const struct array_use *use, enum access_kind kind, size_t block) {
    if (use->shape != SHAPE_STRUCTS && use->shape != SHAPE_COLUMN)
        return used_bytes_of(use, kind);
    double total = 0, busiest = 0;
    for (size_t record = 0; record < block; record++)
        for (size_t byte = 0; byte < use->byte_count; byte++) {
            busiest = fmax(busiest, trips(use, byte, kind));
            if ((record * use->byte_count + byte + 1) % block == 0 ||
                (use->order == ORDER_RANDOM && byte + 1 == use->byte_count))
                total += busiest, busiest = 0;
        }
    return total;
}

/* In bytes from DRAM that would take as long. `dram_cost` is below 1 for what the cache holds. */
static double cost_now(const struct array_use *use, double dram_cost) {
    const double least_per_request = 96; /* `access`: threads of one or two bytes leave DRAM idle */
    const double dram = moved_bytes(use, ACCESS_READ, DRAM_READ_BYTES) +
                        moved_bytes(use, ACCESS_WRITE, DRAM_WRITE_BYTES);
    /* In order, the loads of a struct's further members hit L1. */
    const bool hits = use->shape == SHAPE_STRUCTS && use->order == ORDER_SEQUENTIAL;
    return fmax(
        traffic_cost(dram_cost * dram, use->load_sectors / (hits ? 3 : 1), use->store_sectors),
        use->fault == FAULT_NARROW ? least_per_request * fmin(use->requests, dram / LANES) : 0);
}

/* Columns that are read at random could share their trips, if they were one array of structs. */
static double fellow_columns(struct array_uses uses, const struct array_use *use) {
    double count = 0;
    for (const struct array_use *at = uses.all; at < uses.all + uses.count; at++)
        count += at->shape == SHAPE_COLUMN && at->order == use->order &&
                 fabs(at->visits / use->visits - 1) < 0.05 &&
                 fabs((double)records_in_use(at) / (double)records_in_use(use) - 1) < 0.05;
    return fmax(count, 1);
}

static double share_in_use(const struct array_use *use) {
    size_t used = 0;
    for (const struct byte_visits *at = use->bytes; at < use->bytes + use->byte_count; at++)
        used += at->by[ACCESS_READ] + at->by[ACCESS_WRITE] + at->by[ACCESS_ATOMIC] > 0;
    return (double)used / (double)use->byte_count;
}

static double visits_of(const struct array_use *use) {
    return use->order == ORDER_LOCAL ? fmin(use->visits, (double)records_in_use(use)) : use->visits;
}

/* Of the sectors of lanes that stay apart in any layout. At best the used bytes are packed, and
 * come in vectors. */
static double share_in_vectors(const struct array_use *use) {
    const double vectors = visits_of(use) * VECTOR_BYTES;
    return fmin(1, (ceil(used_bytes_of(use, ACCESS_READ) / vectors) +
                    ceil(used_bytes_of(use, ACCESS_WRITE) / vectors)) /
                       (double)use->instructions);
}

static double cost_at_best(struct array_uses uses, const struct array_use *use, double dram_cost) {
    const double aligned =
        0.96; /* `access`: what an aligned start leaves of a misaligned one's time */
    const double read = used_bytes_of(use, ACCESS_READ), written = used_bytes_of(use, ACCESS_WRITE);
    const bool is_plain = use->shape != SHAPE_STRUCTS && use->shape != SHAPE_ROWS;
    if (use->shape == SHAPE_VALUE || use->fault == FAULT_CONTENDED ||
        (is_plain && use->order == ORDER_SEQUENTIAL && use->fault != FAULT_NARROW))
        return cost_now(use, dram_cost) * (use->fault == FAULT_MISALIGNED ? aligned : 1);
    if (use->lanes_differ || use->order == ORDER_SEQUENTIAL || use->shape == SHAPE_ROWS) {
        /* Lanes at different offsets would go to different columns. */
        const double share = use->lanes_differ
                                 ? share_in_use(use)
                                 : use->fewest_sectors / (use->load_sectors + use->store_sectors);
        return traffic_cost(dram_cost * (read + written), use->load_sectors * share,
                            use->store_sectors * share);
    }
    if (is_plain)
        return cost_now(use, dram_cost) / fellow_columns(uses, use);
    const double share = share_in_vectors(use), visits = visits_of(use);
    const double dram =
        use->order == ORDER_LOCAL
            ? read + written
            : visits * (DRAM_READ_BYTES * ceil(read / visits / DRAM_READ_BYTES) +
                        DRAM_WRITE_BYTES * ceil(written / visits / DRAM_WRITE_BYTES));
    return traffic_cost(dram_cost * dram, use->load_sectors * share, use->store_sectors * share);
}

/* Without the accesses that return to bytes which the launch has had. Those stay in the caches,
 * where other work can hide them. */
static struct array_use first_pass(const struct array_use *use) {
    struct array_use once = *use;
    for (enum access_kind kind = ACCESS_READ; kind <= ACCESS_WRITE; kind++) {
        double visits = 0;
        for (const struct byte_visits *at = use->bytes; at < use->bytes + use->byte_count; at++)
            visits += at->by[kind] + at->by[ACCESS_ATOMIC];
        *(kind == ACCESS_READ ? &once.load_sectors : &once.store_sectors) *=
            visits > 0 ? used_bytes_of(use, kind) / visits : 1;
    }
    once.fewest_sectors *=
        (once.load_sectors + once.store_sectors) / (use->load_sectors + use->store_sectors);
    return once;
}

static double waste_of(struct array_uses uses, const struct array_use *use, double dram_cost) {
    return fmax(0, cost_now(use, dram_cost) - cost_at_best(uses, use, dram_cost));
}

/* Threads that go to structs at random may wait for each request in turn. What they waste of
 * sectors then adds to what they waste of DRAM, and does not hide behind it. */
static double waste_in_turn(const struct array_use *use) {
    return use->shape != SHAPE_STRUCTS || use->order != ORDER_RANDOM || use->fault ||
                   use->lanes_differ
               ? 0
               : (1 - share_in_vectors(use)) * (traffic_cost(0, use->load_sectors, 0) +
                                                traffic_cost(0, 0, use->store_sectors));
}

void find_contention(struct array_uses uses, double ms) {
    const double turn_ms = 1e-6, much = 0.25; /* L2 serves the atomics on one line in turn */
    for (struct array_use *use = uses.all; use < uses.all + uses.count; use++)
        if (use->atomics * turn_ms / ceil((double)(use->end - use->start) / LINE_BYTES) > much * ms)
            use->fault = FAULT_CONTENDED;
}

/* In the units of cost_now: of the first pass, of all, and of all with what is waited for in turn.
 */
struct waste {
    double least, usual, most;
};

static struct waste range_of_waste(struct array_uses uses, const struct array_use *use,
                                   double dram_cost) {
    const struct array_use once = first_pass(use);
    const double usual = waste_of(uses, use, dram_cost);
    return (struct waste){fmin(usual, waste_of(uses, &once, dram_cost)), usual,
                          usual + waste_in_turn(use)};
}

/* At the low end, waste is saved at the full rate of DRAM, and only as far as the kernel waits for
 * its traffic: one that takes three times as long as that hides it behind other work. At the high
 * end, waste is as slow as scattered traffic can be. The traffic that is left, or the starting of
 * the blocks, still takes its time: at the low end at a rate that kernels with other work reach,
 * and at the high end at the peak. */
struct saving estimate_saving(struct array_uses uses, size_t which, double ms, uint64_t blocks,
                              const struct device_times *device) {
    const double full_rate = 0.9, modest_rate = 0.6, slowest_rate = 0.4; /* of DRAM's peak */
    const double cached_cost = 0.5, hidden_below = 0.3, waits_above = 0.7;
    double extent = 0;
    bool is_contended = false;
    for (const struct array_use *use = uses.all; use < uses.all + uses.count; use++)
        extent += (double)(use->end - use->start), is_contended |= use->fault == FAULT_CONTENDED;
    const double dram_cost = extent < (double)device->cache_bytes / 2 ? cached_cost : 1;
    double now = 0;
    struct waste all = {0};
    for (const struct array_use *use = uses.all; use < uses.all + uses.count; use++) {
        const struct waste waste = range_of_waste(uses, use, dram_cost);
        now += cost_now(use, dram_cost);
        all =
            (struct waste){all.least + waste.least, all.usual + waste.usual, all.most + waste.most};
    }
    const struct waste own = range_of_waste(uses, &uses.all[which], dram_cost);
    const double possible = (double)device->bytes_a_second / 1e3 * ms;
    if (!(own.most > 0 && possible > 0))
        return (struct saving){0, own.usual > 0 ? own.usual / now : 0};
    const double busy = now / (full_rate * possible),
                 left = fmax((now - all.usual) / possible, (double)blocks * BLOCK_START_MS / ms),
                 waits = fmin(1, fmax(0, (busy - hidden_below) / (waits_above - hidden_below)));
    const double least = fmin(all.least / now * fmin(1, busy) * waits, 1 - left / modest_rate),
                 most = own.most / all.most *
                        fmax(0, fmin(all.most / (slowest_rate * possible), 1 - left));
    return (struct saving){
        is_contended || least <= 0 ? 0 : fmin(most, own.least / all.least * least), most};
}
