/* planted [gpu]: every check passes a correct output and rejects each planted fault. The outputs
 * are worked out here, on the host. */
#include "tests/unit/faults/planting.h"

static void try_rotation(struct record_spec spec) {
    static const float matrix[3][3] = {
        {0.36F, 0.48F, -0.8F}, {-0.8F, 0.6F, 0}, {0.48F, 0.64F, 0.6F}};
    struct array input = filled(spec, CONTENT_POINTS), output = input;
    for (size_t i = 0; i < N; i++)
        for (unsigned f = 0; f < 3; f++)
            *number(&output, i, f) = matrix[f][0] * *number(&input, i, 0) +
                                     matrix[f][1] * *number(&input, i, 1) +
                                     matrix[f][2] * *number(&input, i, 2);
    try_faults("rotate", check_rotated, &input, &output);
    *number(&output, 9, 1) += 1e-5F;
    expect(check_rotated(placed(&output)).message, "rotate", "a small error");
}

static const struct usage mixed_use = {{USE_READ, USE_ANY, USE_WRITE}, false, 0, 0, 0};
static struct error check_mixed(struct records records) {
    return check_updated(records, &mixed_use, NULL);
}

static void try_update(struct record_spec spec) {
    struct array input = filled(spec, CONTENT_BITS), output = input;
    for (size_t i = 0; i < N; i++) {
        unsigned step = *word(&input, i, 0) + *word(&input, i, 1);
        step ^= step >> 16;
        step = (step ^ step >> 8) | 1;
        *word(&output, i, 1) += step;
        *word(&output, i, 2) = 2 + step;
    }
    try_faults("update", check_mixed, &input, &output);
    *word(&output, 9, 0) ^= 1;
    expect(check_mixed(placed(&output)).message, "update", "a change to a field that is only read");
}

static void try_digests(struct record_spec spec) {
    struct array input = filled(spec, CONTENT_BITS);
    const struct usage reads = {{USE_READ, 0, USE_READ}, false, 0, 0, 0};
    unsigned digests[N], *const seen =
                             place == ON_GPU ? (unsigned *)(device_memory + BYTES) : digests;
    for (unsigned error = 0; error < 2; error++) {
        for (size_t i = 0; i < N; i++)
            digests[i] = *word(&input, i, 0) + *word(&input, i, 2) + (i == 77 ? error : 0);
        require(place == ON_HOST ||
                cudaMemcpy(seen, digests, sizeof digests, cudaMemcpyHostToDevice) == cudaSuccess);
        expect(!check_updated(placed(&input), &reads, seen).message == !error, "read only",
               "the digests");
    }
}

static enum order order_in_hand;
static struct error check_gather(struct records records) {
    return check_gathered(records, order_in_hand);
}
static struct error check_scatter(struct records records) {
    return check_scattered(records, order_in_hand);
}

static void try_permutations(struct record_spec spec) {
    for (order_in_hand = ORDER_SEQUENTIAL; order_in_hand <= ORDER_RANDOM; order_in_hand++) {
        struct array input = filled(spec, CONTENT_BITS), order = indices_in(order_in_hand);
        struct array poison = filled(spec, CONTENT_POISON), gathered = poison, scattered = poison;
        size_t moved = 0, far = 0;
        for (size_t i = 0; i < N; i++) {
            const size_t other = *word(&order, i, 0);
            copy_record(&gathered, i, &input, other);
            copy_record(&scattered, other, &input, i);
            moved += other != i;
            far += other / ORDER_WINDOW != i / ORDER_WINDOW;
        }
        expect((moved > N - 20) == (order_in_hand != ORDER_SEQUENTIAL) &&
                   (far > N / 2) == (order_in_hand == ORDER_RANDOM),
               "order", "its reach");
        try_faults("gather", check_gather, &poison, &gathered);
        try_faults("scatter", check_scatter, &poison, &scattered);
    }
}

/* An insertion sort, which is stable. */
static struct array sorted_by(struct array *input, long (*key)(unsigned)) {
    struct array output = *input;
    for (size_t i = 0; i < N; i++) {
        size_t at = i;
        for (; at > 0 && key(*word(&output, at - 1, 0)) > key(*word(input, i, 0)); at--)
            copy_record(&output, at, &output, at - 1);
        copy_record(&output, at, input, i);
    }
    return output;
}

static long as_int(unsigned key) {
    return (int)key;
}

static void try_sort(struct record_spec spec) {
    struct array input = filled(spec, CONTENT_BITS), output = sorted_by(&input, as_int);
    try_faults("sort", check_sorted, &input, &output);
    *word(&output, 4, 1) = *word(&output, 5, 1);
    expect(check_sorted(placed(&output)).message, "sort", "a value that lost its key");
}

/* Digits that share a byte make ties, and so show whether the sort was stable. */
static const unsigned char table[10] = {200, 3, 3, 90, 17, 255, 0, 90, 128, 3};
static struct error check_table_order(struct records indices) {
    return check_ranked(indices, table);
}

static long table_key(unsigned index) {
    long key = 0;
    for (int digit = 0; digit < 4; digit++, index /= 10)
        key = key * 256 + table[index % 10];
    return key;
}

static long unstable_key(unsigned index) {
    return table_key(index) * N + index;
}

static void try_ranking(void) {
    struct array input = indices_in(ORDER_RANDOM), output = sorted_by(&input, table_key);
    try_faults("comparator", check_table_order, &input, &output);
    output = sorted_by(&input, unstable_key);
    expect(check_table_order(placed(&output)).message, "comparator", "ties out of their order");
}

static void try_sum(struct record_spec spec) {
    struct array input = filled(spec, CONTENT_SUMMANDS);
    float sum = 0, block = 0;
    for (size_t i = 0; i < N; i++)
        *(i < BLOCK ? &block : &sum) += *number(&input, i, 0);
    expect(!check_sum(placed(&input), sum + block).message, "sum", "a correct output");
    expect(check_sum(placed(&input), sum).message, "sum", "a dropped block");
    expect(check_sum(placed(&input), sum + block - *number(&input, N - 1, 0)).message, "sum",
           "a dropped element");
    expect(check_sum(placed(&input), NAN).message, "sum", "a NaN");
}

static void try_long_sum(void) {
    const struct coalesce_layout layout =
        spec_layout((struct record_spec){LAYOUT_SOA, 1, 1, 1, WORD_BYTES});
    const size_t n = (size_t)1 << 28;
    float *const floats = allocate(n, sizeof *floats), sum = 0;
    const struct records records = {&layout, (unsigned char *)floats, n, 7, ON_HOST};
    require(!fill_records(records, CONTENT_SUMMANDS).message);
    for (size_t i = 0; i < n; i++)
        sum += floats[i];
    expect(!check_sum(records, sum).message, "sum", "2^28 floats, added one by one");
    free(floats);
}

static int ascending(const void *a, const void *b) {
    return memcmp(a, b, sizeof(unsigned));
}

static void try_input(struct record_spec spec) {
    struct array input = filled(spec, CONTENT_BITS),
                 structs = filled((struct record_spec){LAYOUT_AOS, WORDS, WORDS, 1, WORD_BYTES},
                                  CONTENT_BITS);
    unsigned values[WORDS * N];
    size_t equal = 0, distinct = 1;
    for (size_t k = 0; k < COUNT_OF(values); k++) {
        values[k] = *word(&input, k / WORDS, k % WORDS);
        equal += values[k] == *word(&structs, k / WORDS, k % WORDS);
    }
    qsort(values, COUNT_OF(values), sizeof *values, ascending);
    for (size_t k = 1; k < COUNT_OF(values); k++)
        distinct += values[k] != values[k - 1];
    expect(equal == COUNT_OF(values) && distinct == COUNT_OF(values), "input",
           "distinct, and equal across layouts");
    struct records reseeded = placed(&input);
    reseeded.seed++;
    expect(check_gathered(reseeded, ORDER_SEQUENTIAL).message, "input", "another seed");
}

TEST(the_checks_of_records_reject_each_fault_in_each_layout) {
    const struct record_spec specs[] = {{LAYOUT_AOS, WORDS, WORDS, 1, WORD_BYTES},
                                        {LAYOUT_SOA, WORDS, WORDS, 1, WORD_BYTES},
                                        {LAYOUT_AOSOA, WORDS, WORDS, 32, WORD_BYTES}};
    for (size_t s = 0; s < COUNT_OF(specs); s++) {
        try_input(specs[s]);
        try_rotation(specs[s]);
        try_update(specs[s]);
        try_digests(specs[s]);
        try_permutations(specs[s]);
        try_sort(specs[s]);
        try_sum(specs[s]);
        try_workloads(specs[s]);
    }
}

TEST(the_checks_of_rankings_and_patterns_reject_each_fault) {
    try_ranking();
    try_patterns();
    if (place == ON_HOST)
        try_long_sum();
}

int main(int argc, char **argv) {
    place = argc > 1 && same(argv[1], "gpu") ? ON_GPU : ON_HOST;
    if (place == ON_GPU && cudaMalloc((void **)&device_memory, (size_t)2 * BYTES) != cudaSuccess)
        die(EXIT_FAILED, "cannot allocate on the GPU");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_checks_of_records_reject_each_fault_in_each_layout),
        cmocka_unit_test(the_checks_of_rankings_and_patterns_reject_each_fault),
    };
    return cmocka_run_group_tests_name("planted faults", tests, NULL, NULL);
}
