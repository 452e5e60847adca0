#include "lib/model/requests.h"

#include <math.h>

#include "lib/model/record_spec.h"

enum { SAMPLES = 480, BANKS = 32 };

static bool is_new(const size_t *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (values[i] == values[count])
            return false;
    return true;
}

/* Lanes that want one sector share it, and so do lanes that want one word of a bank. Shared memory
 * serves as many lanes at a time as have 128 bytes between them. */
static void add_request(struct request_counts *counts, const struct accesses *accesses, size_t warp,
                        size_t k) {
    const unsigned served_together =
        BANKS * WORD_BYTES / at_least(accesses->element_bytes, WORD_BYTES);
    size_t elements[WARP_LANES];
    size_t sectors[WARP_LANES];
    size_t active = 0;
    for (unsigned first_lane = 0; first_lane < WARP_LANES; first_lane += served_together) {
        const size_t earlier = active;
        unsigned wanted_of_bank[BANKS] = {0};
        unsigned passes = 1;
        for (unsigned lane = first_lane; lane < first_lane + served_together; lane++) {
            const size_t thread = warp * WARP_LANES + lane;
            elements[active] = thread < accesses->threads
                                   ? accesses->element(accesses->context, thread, k)
                                   : NO_ACCESS;
            if (elements[active] == NO_ACCESS)
                continue;
            sectors[active] = elements[active] * accesses->element_bytes / SECTOR_BYTES;
            counts->sectors += is_new(sectors, active);
            unsigned *const wanted = &wanted_of_bank[elements[active] % served_together];
            *wanted += is_new(elements + earlier, active - earlier);
            passes = at_least(passes, *wanted);
            active++;
        }
        counts->bank_conflicts += passes - 1;
    }
    counts->requests += active > 0;
}

/* Multiples of an irrational number fall evenly between 0 and 1, and in step with no pattern. */
static size_t spread(size_t sample, double irrational, size_t count) {
    return (size_t)(fmod((double)(sample + 1) * irrational, 1) * (double)count);
}

struct request_counts count_requests(const struct accesses *accesses) {
    const size_t warps = round_up(accesses->threads, WARP_LANES) / WARP_LANES,
                 per_thread = accesses->per_thread;
    const size_t all = warps * per_thread, samples = all < SAMPLES ? all : SAMPLES;
    struct request_counts counts = {0};
    for (size_t s = 0; s < samples; s++)
        if (samples == all)
            add_request(&counts, accesses, s / per_thread, s % per_thread);
        else
            add_request(&counts, accesses, spread(s, M_SQRT2, warps),
                        SAMPLES % per_thread ? spread(s, M_E, per_thread) : s % per_thread);
    const double scale = samples ? (double)all / (double)samples : 0;
    return (struct request_counts){(size_t)llround((double)counts.requests * scale),
                                   (size_t)llround((double)counts.sectors * scale),
                                   (size_t)llround((double)counts.bank_conflicts * scale)};
}
