#include "tools/trace/gain.h"

#include <math.h>

#include "lib/model/model.h"

static double bytes_with(const struct array_use *use, unsigned kinds) {
    double count = 0;
    for (size_t byte = 0; byte < WIDEST_RECORD; byte++)
        count += (use->bytes[byte] & kinds) != 0;
    return count;
}

/* The bytes that DRAM moves for one record, in blocks of this size,
 * on average over its alignments. */
static double moved_bytes(const struct array_use *use, unsigned kinds, size_t block) {
    const size_t records = block, stride = use->shape == SHAPE_STRUCTS || use->shape == SHAPE_COLUMN
                                               ? use->record_bytes
                                               : 0;
    if (stride == 0)
        return bytes_with(use, kinds);
    size_t blocks = 0, previous = SIZE_MAX;
    for (size_t record = 0; record < records; record++) {
        previous = use->order == ORDER_RANDOM ? SIZE_MAX : previous;
        for (size_t byte = 0; byte < stride; byte++)
            if ((use->bytes[byte % WIDEST_RECORD] & kinds) &&
                (record * stride + byte) / block != previous)
                blocks++, previous = (record * stride + byte) / block;
    }
    return (double)(blocks * block) / (double)records;
}

enum {
    READS = 1 << ACCESS_READ | 1 << ACCESS_ATOMIC,
    WRITES = 1 << ACCESS_WRITE | 1 << ACCESS_ATOMIC
};

/* In order, a record comes from DRAM once however often it is used. */
static double trips(const struct array_use *use) {
    const bool repeats = use->order == ORDER_RANDOM || use->shape == SHAPE_ROWS;
    return repeats ? use->visits : fmin(use->visits, (double)records_in_use(use));
}

static double cost_now(const struct array_use *use) {
    const double dram = trips(use) * (moved_bytes(use, READS, DRAM_READ_BYTES) +
                                      moved_bytes(use, WRITES, DRAM_WRITE_BYTES));
    return traffic_cost(dram, use->load_sectors, use->store_sectors);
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

static double cost_at_best(struct array_uses uses, const struct array_use *use) {
    const double read = bytes_with(use, READS), written = bytes_with(use, WRITES);
    if (use->shape == SHAPE_VALUE ||
        (use->shape != SHAPE_STRUCTS && use->shape != SHAPE_ROWS && use->order == ORDER_SEQUENTIAL))
        return cost_now(use);
    if (use->order == ORDER_SEQUENTIAL || use->shape == SHAPE_ROWS) {
        const double share = use->fewest_sectors / (use->load_sectors + use->store_sectors);
        return traffic_cost(trips(use) * (read + written), use->load_sectors * share,
                            use->store_sectors * share);
    }
    if (use->shape != SHAPE_STRUCTS)
        return cost_now(use) / fellow_columns(uses, use);
    /* Lanes stay apart in any layout. At best the used bytes are packed, and come in vectors. */
    const double share = fmin(1, (ceil(read / VECTOR_BYTES) + ceil(written / VECTOR_BYTES)) /
                                     (double)use->instructions);
    const double dram = use->order == ORDER_LOCAL
                            ? read + written
                            : (double)(round_up((size_t)read, DRAM_READ_BYTES) +
                                       round_up((size_t)written, DRAM_WRITE_BYTES));
    return traffic_cost(trips(use) * dram, use->load_sectors * share, use->store_sectors * share);
}

double most_saved(struct array_uses uses, size_t which, double ms, double gb_per_s) {
    const double slowest_rate = 0.4; /* of the peak: wasted traffic is scattered */
    double total = 0;
    for (size_t u = 0; u < uses.count; u++)
        total += cost_now(&uses.all[u]);
    const double waste = fmax(0, cost_now(&uses.all[which]) - cost_at_best(uses, &uses.all[which]));
    return total > 0 ? fmin(waste / total, waste / (slowest_rate * gb_per_s * 1e6) / ms) : 0;
}
