#include "tools/advise/agreement.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

/* Another layout may round differently, as the compiler fuses other multiplications and additions.
 */
static const double float_tolerance = 1e-5;
static const double double_tolerance = 1e-11;
/* A few runs show only a part of what racy sums can give. */
static const double noise_factor = 8;
/* A number that varies by more than this share is too unsteady to judge by. */
static const double steady_within = 1e-3;
static const double most_unsteady_share = 0.01;

enum kind { EXACT, FLOAT, DOUBLE, WORD_OR_FLOAT, WORD_OR_DOUBLE };

/* The same member of each record of one copy, in the true runs and in the one that is judged. */
struct column {
    const unsigned char *truths[MOST_TRUE_RUNS];
    size_t truth_count;
    const unsigned char *judged;
    size_t count;
    size_t stride;
    size_t offset;
    size_t size;
    uint64_t mask;
    enum kind kind;
};

static uint64_t bits_at(const struct column *column, const unsigned char *bytes, size_t i) {
    uint64_t bits = 0;
    memcpy(&bits, bytes + i * column->stride + column->offset, column->size);
    return bits & column->mask;
}

static double number_of(uint64_t bits, size_t size) {
    float single = 0;
    double wide = 0;
    memcpy(&single, &bits, sizeof single);
    memcpy(&wide, &bits, sizeof wide);
    return size == sizeof single ? single : wide;
}

/* As a number, a small integer is far tinier than this, and half of all random words are out of it.
 */
static bool is_a_plausible_number(uint64_t bits, size_t size) {
    return fabs(log2(fabs(number_of(bits, size)))) < (size == sizeof(float) ? 64 : 256);
}

static bool is_a_plausible_integer(uint64_t bits, size_t size) {
    const int64_t most = 1 << 27;
    const int32_t low = (int32_t)bits;
    const int32_t high = size == sizeof(float) ? 0 : (int32_t)(bits >> 32);
    return -most < low && low < most && -most < high && high < most;
}

/* NaN if the bits have to be exact. */
static double real_at(const struct column *column, const unsigned char *bytes, size_t i) {
    const uint64_t bits = bits_at(column, bytes, i);
    const bool is_a_guess = column->kind == WORD_OR_FLOAT || column->kind == WORD_OR_DOUBLE;
    const double number = number_of(bits, column->size);
    if (column->kind == EXACT || !isfinite(number) ||
        (is_a_guess && number != 0 && !is_a_plausible_number(bits, column->size)))
        return NAN;
    return number;
}

/* The geometric mean, which a few huge numbers do not move. A difference near 0 is measured against
 * it. */
static double typical_size(const struct column *column) {
    double exponents = 0;
    size_t count = 0;
    for (size_t i = 0; i < column->count; i++) {
        const double number = real_at(column, column->truths[0], i);
        if (isnormal(number)) {
            exponents += logb(number);
            count++;
        }
    }
    return count ? exp2(exponents / (double)count) : 0;
}

/* By what share another run's number differs from the first true run's. */
static double deviation(const struct column *column, const unsigned char *other, size_t i,
                        double typical) {
    if (bits_at(column, other, i) == bits_at(column, column->truths[0], i))
        return 0;
    const bool are_numbers = column->kind == FLOAT || column->kind == DOUBLE;
    if (are_numbers && isnan(number_of(bits_at(column, other, i), column->size)) &&
        isnan(number_of(bits_at(column, column->truths[0], i), column->size)))
        return 0;
    const double truth = real_at(column, column->truths[0], i);
    const double apart = fabs(real_at(column, other, i) - truth);
    return apart == 0 ? 0 : isnan(apart) ? INFINITY : apart / fmax(fabs(truth), typical);
}

static double spread(const struct column *column, size_t i, double typical) {
    double widest = 0;
    for (size_t run = 1; run < column->truth_count; run++)
        widest = fmax(widest, deviation(column, column->truths[run], i, typical));
    return widest;
}

/* Returns the first that differs, or the count. A race may spare one number in a few runs, so the
 * noise of the whole column counts for each. */
static size_t compare_column(const struct column *column, double given_tolerance,
                             struct agreement *agreement) {
    const double typical = typical_size(column);
    const double steady = fmax(steady_within, given_tolerance);
    double allowed = given_tolerance > 0             ? given_tolerance
                     : column->size == sizeof(float) ? float_tolerance
                                                     : double_tolerance;
    for (size_t i = 0; i < column->count; i++) {
        const double noise = spread(column, i, typical);
        allowed =
            noise <= steady ? fmax(allowed, noise_factor * fmin(noise, steady_within)) : allowed;
    }
    for (size_t i = 0; i < column->count; i++) {
        if (spread(column, i, typical) > steady) {
            agreement->unsteady_bytes += column->size;
            continue;
        }
        const double apart = deviation(column, column->judged, i, typical);
        if (apart > allowed)
            return i;
        agreement->compared_bytes += column->size;
        agreement->widest_allowance = fmax(agreement->widest_allowance, apart > 0 ? allowed : 0);
    }
    return column->count;
}

static struct phrase value_words(const struct column *column, const unsigned char *bytes,
                                 size_t i) {
    const uint64_t bits = bits_at(column, bytes, i);
    if (column->kind == FLOAT || column->kind == DOUBLE || !isnan(real_at(column, bytes, i)))
        return phrase("%.*g", column->size == sizeof(float) ? 9 : 17,
                      number_of(bits, column->size));
    const int low_bit = __builtin_ctzll(column->mask);
    return column->size == sizeof(int32_t) && low_bit == 0
               ? phrase("%d", (int32_t)bits)
               : phrase("%lld", (long long)(bits >> low_bit));
}

static struct phrase difference_words(const struct column *column, size_t i, struct phrase place) {
    return phrase("%s is %s in place of %s", place.text,
                  value_words(column, column->judged, i).text,
                  value_words(column, column->truths[0], i).text);
}

/* Holes hold anything, and a pointer is another in each run. */
static void compare_records(const struct truth *truth, struct column column, size_t size,
                            struct agreement *agreement) {
    const struct record *const record = truth->record;
    column.stride = record->size;
    column.count = size / record->size;
    for (const struct leaf *leaf = record->leaves; leaf < record->leaves + record->leaf_count;
         leaf++) {
        const char *const type = leaf->type ? leaf->type : leaf->wrapped ? leaf->wrapped : "";
        if (leaf->role != LEAF_MEMBER || leaf->is_pointer)
            continue;
        for (size_t part = 0; part < leaf->size; part += sizeof(uint64_t)) {
            column.offset = leaf->offset + part;
            column.size = at_most(leaf->size - (unsigned)part, sizeof(uint64_t));
            column.mask = leaf->bit_count && leaf->size <= sizeof(uint64_t)
                              ? ~0ULL >> (64 - leaf->bit_count) << leaf->first_bit
                              : ~0ULL;
            column.kind = same(type, "float") ? FLOAT : same(type, "double") ? DOUBLE : EXACT;
            const size_t first = compare_column(&column, truth->tolerance, agreement);
            if (first < column.count)
                agreement->difference = difference_words(
                    &column, first, phrase("%.80s of record %zu", leaf->path, first));
            column.count = first; /* Only an earlier record can come before this one. */
        }
    }
}

static bool holds_numbers_and_integers(const struct column *column) {
    size_t others = 0;
    for (size_t i = 0; i < column->count; i++) {
        const uint64_t bits = bits_at(column, column->truths[0], i);
        others += !is_a_plausible_integer(bits, column->size) &&
                  !is_a_plausible_number(bits, column->size) &&
                  isfinite(number_of(bits, column->size));
    }
    return 20 * others <= column->count;
}

/* Nothing says what these bytes are, so they count as floats or doubles only if nearly all look so.
 */
static void compare_bytes(const struct truth *truth, struct column column, size_t size,
                          struct agreement *agreement) {
    static const struct {
        size_t size;
        enum kind kind;
    } guesses[] = {{sizeof(float), WORD_OR_FLOAT},
                   {sizeof(double), WORD_OR_DOUBLE},
                   {sizeof(int), EXACT},
                   {1, EXACT}};
    column.mask = ~0ULL;
    for (size_t g = 0; g < COUNT_OF(guesses); g++) {
        column.stride = column.size = guesses[g].size;
        column.kind = guesses[g].kind;
        column.count = size / column.size;
        if (size % column.size == 0 &&
            (column.kind == EXACT || holds_numbers_and_integers(&column)))
            break;
    }
    const size_t first = compare_column(&column, truth->tolerance, agreement);
    if (first < column.count)
        agreement->difference =
            difference_words(&column, first, phrase("the value at byte %zu", first * column.size));
}

static bool has_same_copies(const struct results *a, const struct results *b) {
    bool has = a->count == b->count;
    for (size_t c = 0; has && c < a->count; c++)
        has = a->copies[c].size == b->copies[c].size;
    return has;
}

bool varies(const struct truth *truth) {
    const struct results *const first = truth->runs;
    for (const struct results *run = first + 1; run < first + truth->count; run++) {
        if (!has_same_copies(run, first))
            return true;
        for (size_t c = 0; c < first->count; c++)
            if (memcmp(run->copies[c].bytes, first->copies[c].bytes, first->copies[c].size) != 0)
                return true;
    }
    return false;
}

/* The GPU's arithmetic gives these NaNs. A float's is also INT_MAX, so it counts only in a copy
 * without small integers. */
static bool is_mostly_nan(const struct copy *copy) {
    const uint32_t float_nan = 0x7FFFFFFF;
    const uint64_t double_nan = 0x7FF8000000000000;
    const struct column words = {.stride = 4, .size = 4, .mask = UINT32_MAX};
    const struct column doubles = {.stride = 8, .size = 8, .mask = INT64_MAX};
    size_t float_bytes = 0;
    size_t double_bytes = 0;
    bool has_integers = false;
    for (size_t i = 0; i < copy->size / words.size; i++) {
        const uint64_t bits = bits_at(&words, copy->bytes, i);
        float_bytes += bits == float_nan ? words.size : 0;
        has_integers = has_integers || (bits != 0 && is_a_plausible_integer(bits, words.size));
    }
    for (size_t i = 0; i < copy->size / doubles.size; i++)
        double_bytes += bits_at(&doubles, copy->bytes, i) == double_nan ? doubles.size : 0;
    return 2 * (double_bytes + (has_integers ? 0 : float_bytes)) > copy->size;
}

static const struct copy *last_of_the_largest(const struct results *run) {
    const struct copy *largest = run->copies;
    for (const struct copy *copy = run->copies; copy < run->copies + run->count; copy++)
        largest = copy->size >= largest->size ? copy : largest;
    return largest;
}

const char *obstacle_in(const struct truth *truth) {
    for (const struct results *run = truth->runs; run < truth->runs + truth->count; run++) {
        if (run->is_lost)
            return "it copies more than 4 GiB from the GPU, or more than TMPDIR has room for; give "
                   "it a smaller problem";
        if (run->size == 0)
            return "it copies nothing from the GPU; let it fetch its results with cudaMemcpy, even "
                   "if they are in managed memory";
        if (is_mostly_nan(last_of_the_largest(run)))
            return "most of its results are NaN, as a wrong layout's would be too; give it a "
                   "problem on which it stays finite";
        if (!has_same_copies(run, truth->runs))
            return "it copies other amounts from the GPU in each run; give it a fixed seed and a "
                   "fixed number of steps";
    }
    return NULL;
}

/* The pointer converts a long copy in pieces. Returns NULL unless they lie end to end. */
static const unsigned char *take_pieces(const struct results *run, size_t *next,
                                        struct copy *whole) {
    const struct copy *const first = &run->copies[*next];
    const unsigned char *const bytes = first->bytes + (whole->start - first->start);
    whole->holds_records =
        whole->holds_records || (first->holds_records && first->start == whole->start);
    for (const struct copy *at = first;
         at < run->copies + run->count && at->start < whole->start + whole->size; at++) {
        if (at->bytes != first->bytes + (at->start - first->start))
            return NULL;
        *next += at->start + at->size <= whole->start + whole->size;
    }
    return bytes;
}

struct agreement compare_results(struct truth *truth, const struct results *run) {
    struct agreement agreement = {0};
    struct results *const first = truth->runs;
    if (run->size != first->size || run->is_lost) {
        agreement.difference =
            phrase("it copies %zu bytes from the GPU in place of %zu", run->size, first->size);
        return agreement;
    }
    for (size_t c = 0, next = 0; c < first->count; c++) {
        struct copy *const copy = &first->copies[c];
        struct column column = {.truths = {copy->bytes},
                                .truth_count = truth->count,
                                .judged = take_pieces(run, &next, copy)};
        bool is_identical = false;
        for (size_t t = 0; t < truth->count && column.judged; t++) {
            column.truths[t] = truth->runs[t].copies[c].bytes;
            is_identical = is_identical || memcmp(column.truths[t], column.judged, copy->size) == 0;
        }
        if (!column.judged)
            agreement.difference = phrase("its processes copy other amounts");
        else if (is_identical)
            agreement.compared_bytes += copy->size;
        else if (copy->holds_records && copy->size % truth->record->size == 0)
            compare_records(truth, column, copy->size, &agreement);
        else
            compare_bytes(truth, column, copy->size, &agreement);
        if (*agreement.difference.text) {
            agreement.difference = phrase("in copy %zu of %zu from the GPU, %.180s", c + 1,
                                          first->count, agreement.difference.text);
            break;
        }
    }
    return agreement;
}

bool is_inconclusive(const struct agreement *agreement) {
    return agreement->compared_bytes == 0 ||
           (double)agreement->unsteady_bytes >
               most_unsteady_share * (double)agreement->compared_bytes;
}
