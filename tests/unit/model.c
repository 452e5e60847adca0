/* The traffic model against a walk over every access of every thread. */
#include "tests/support.h"

#include <stdlib.h>

#include "lib/model/model.h"
#include "lib/model/pieces.h"
#include "lib/model/record_spec.h"
#include "lib/model/requests.h"

static struct coalesce_layout random_layout(uint64_t *dice, struct usage *usage) {
    struct coalesce_layout layout = {0};
    *usage = (struct usage){0};
    for (unsigned groups = 1 + roll(dice, 3); groups > 0; groups--) {
        const unsigned tile = roll(dice, 2) ? 1 : 1U << roll(dice, 9);
        const bool packed = tile == 1 && roll(dice, 4) == 0;
        unsigned end = 0, align = packed ? 1 : 1U << roll(dice, 5);
        for (unsigned fields = 1 + roll(dice, 12); fields > 0; fields--) {
            const unsigned size = 1U << roll(dice, 4),
                           offset = packed ? end : (unsigned)round_up(end, size);
            usage->fields[layout.field_count] = (unsigned char)roll(dice, 4);
            layout.fields[layout.field_count++] = (struct coalesce_field){
                .size = size, .group = layout.group_count, .offset = offset};
            end = offset + size;
            align = !packed && size > align ? size : align;
        }
        layout_add_group(&layout, (unsigned)round_up(end, align), tile, align);
    }
    return layout;
}

static struct piece piece_of(struct coalesce_field field) {
    return (struct piece){field.size, field.group, field.offset};
}

static size_t address_of(const struct pass *pass, struct piece piece, size_t i) {
    const struct coalesce_group group = pass->layout->groups[piece.group];
    return pass->misalignment + 2 * coalesce_capacity(pass->n) * group.earlier_bytes +
           (size_t)256 * piece.group + (i / group.tile * group.stride + piece.offset) * group.tile +
           i % group.tile * piece.size;
}

static size_t walked_sectors(const struct pass *pass, unsigned use) {
    const struct pieces pieces = plain_pieces(pass->layout, pass->usage, use);
    size_t total = 0;
    for (unsigned p = 0; p < pieces.count; p++)
        for (size_t i = 0; i < pass->n; i++) {
            bool is_new = true;
            for (size_t lane = i - i % 32; lane < i; lane++)
                is_new &= address_of(pass, pieces.at[p], lane) / 32 !=
                          address_of(pass, pieces.at[p], i) / 32;
            total += is_new;
        }
    return total;
}

/* From the fields' own bytes, not from the pieces. */
static size_t walked_bytes(const struct pass *pass, unsigned use, size_t block) {
    bool *const touched =
        allocate(2 * layout_bytes(pass->layout, pass->n) / block + 64, sizeof(bool));
    size_t total = 0;
    for (unsigned f = 0; f < pass->layout->field_count; f++)
        for (size_t i = 0; (pass->usage->fields[f] & use) && i < pass->n; i++)
            for (unsigned byte = 0; byte < pass->layout->fields[f].size; byte++) {
                bool *const flag =
                    &touched[(address_of(pass, piece_of(pass->layout->fields[f]), i) + byte) /
                             block];
                total += *flag ? 0 : block;
                *flag = true;
            }
    free(touched);
    return total;
}

TEST(it_agrees_with_a_walk_over_random_layouts) {
    uint64_t dice = 1;
    for (int round = 0; round < 300; round++) {
        struct usage usage;
        const struct coalesce_layout layout = random_layout(&dice, &usage);
        const struct pass pass = {
            &layout, &usage, 1 + roll(&dice, 1500), (size_t)16 * roll(&dice, 4), false, false};
        const struct traffic traffic = model_update(&pass);
        assert_int_equal(traffic.load_sectors, walked_sectors(&pass, USE_READ));
        assert_int_equal(traffic.store_sectors, walked_sectors(&pass, USE_WRITE));
        assert_int_equal(traffic.dram_bytes,
                         walked_bytes(&pass, USE_READ, 64) + walked_bytes(&pass, USE_WRITE, 32));
        assert_int_equal(model_working_set(&pass), walked_bytes(&pass, USE_ANY, 32));
    }
}

TEST(pieces_are_aligned_and_cover_the_used_bytes) {
    uint64_t dice = 2;
    for (int round = 0; round < 300; round++) {
        struct usage usage;
        const struct coalesce_layout layout = random_layout(&dice, &usage);
        const struct pieces pieces = plain_pieces(&layout, &usage, USE_READ);
        unsigned bytes = 0;
        for (unsigned p = 0; p < pieces.count; p++) {
            assert_int_equal((pieces.at[p].offset | layout.groups[pieces.at[p].group].align) &
                                 (pieces.at[p].size - 1),
                             0);
            bytes += pieces.at[p].size;
        }
        assert_int_equal(bytes, usage_bytes(&layout, &usage, USE_READ));
    }
}

static struct traffic traffic_of(struct record_spec spec, size_t n, bool random) {
    const struct coalesce_layout layout = spec_layout(spec);
    const struct usage usage = spec_usage(spec);
    return model_update(&(struct pass){&layout, &usage, n, 0, random, false});
}

TEST(float3_asks_for_three_times_the_sectors_and_the_same_dram_bytes) {
    const size_t n = (size_t)1 << 32;
    const struct traffic aos =
        traffic_of((struct record_spec){LAYOUT_AOS, 3, 3, 1, WORD_BYTES}, n, false);
    const struct traffic soa =
        traffic_of((struct record_spec){LAYOUT_SOA, 3, 3, 1, WORD_BYTES}, n, false);
    assert_int_equal(aos.load_sectors, 12 * aos.load_requests);
    assert_int_equal(soa.load_sectors, 4 * soa.load_requests);
    assert_int_equal(aos.dram_bytes, 24 * n);
    assert_int_equal(soa.dram_bytes, 24 * n);
}

TEST(in_random_order_each_column_costs_whole_dram_accesses) {
    const size_t n = 1 << 20;
    assert_int_equal(
        traffic_of((struct record_spec){LAYOUT_SOA, 16, 16, 1, WORD_BYTES}, n, true).dram_bytes,
        (16 * (64 + 32) + 4) * n);
    assert_int_equal(
        traffic_of((struct record_spec){LAYOUT_AOS, 16, 16, 1, WORD_BYTES}, n, true).dram_bytes,
        (64 + 64 + 4) * n);
}

static size_t apart(const void *step, size_t thread, size_t k) {
    return thread * *(const size_t *)step + k;
}

TEST(requests_have_the_sectors_and_conflicts_of_the_programming_guide) {
    const size_t warps = 100000, cases[][3] = {{0, 1, 0},  {1, 4, 0},    {2, 8, 1},  {3, 12, 0},
                                               {8, 32, 7}, {32, 32, 31}, {33, 32, 0}};
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        const struct request_counts counts =
            count_requests(&(struct accesses){apart, cases[c], warps * WARP_LANES, 1, WORD_BYTES});
        assert_int_equal(counts.requests, warps);
        assert_int_equal(counts.sectors, warps * cases[c][1]);
        assert_int_equal(counts.bank_conflicts, warps * cases[c][2]);
    }
    /* Seven of eight starts are off a sector, and take a fifth. */
    assert_int_equal(
        count_requests(&(struct accesses){apart, cases[1], warps * WARP_LANES, 8, WORD_BYTES})
            .sectors,
        warps * (4 + 7 * 5));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_agrees_with_a_walk_over_random_layouts),
        cmocka_unit_test(pieces_are_aligned_and_cover_the_used_bytes),
        cmocka_unit_test(float3_asks_for_three_times_the_sectors_and_the_same_dram_bytes),
        cmocka_unit_test(in_random_order_each_column_costs_whole_dram_accesses),
        cmocka_unit_test(requests_have_the_sectors_and_conflicts_of_the_programming_guide),
    };
    return cmocka_run_group_tests_name("model", tests, NULL, NULL);
}
