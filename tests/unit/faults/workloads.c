/* Planted faults for the workloads from real programs. */
#include "tests/unit/faults/planting.h"

enum { SIDE = 16 }; /* the least power of two whose cube holds N */

/* A step of the lattice with this rate of relaxation, pulling from `upstream` cells away. */
static struct array stepped(struct array *input, double rate, int upstream) {
    struct array output = *input;
    int c[MOST_WORDS][3], count = 0;
    for (int k = 0; k < 27; k++)
        if (k % 3 == 1 || k / 3 % 3 == 1 || k / 9 == 1)
            memcpy(c[count++], (int[]){k % 3 - 1, k / 3 % 3 - 1, k / 9 - 1}, sizeof *c);
    for (int i = 0; i < N; i++) {
        double f[MOST_WORDS], mass = 0, flow[3] = {0};
        for (int q = 0; q < count; q++) {
            const int from = i - upstream * (c[q][0] + SIDE * c[q][1] + SIDE * SIDE * c[q][2]);
            mass += f[q] = *number(input, (from + N) % N, q);
            for (int axis = 0; axis < 3; axis++)
                flow[axis] += c[q][axis] * f[q];
        }
        for (int q = 0; q < count; q++) {
            double along = 0, speed = 0, weight = 12;
            for (int axis = 0; axis < 3; axis++) {
                along += c[q][axis] * flow[axis] / mass;
                speed += pow(flow[axis] / mass, 2);
                weight = !c[q][axis] ? weight : weight == 12 ? 2 : 1;
            }
            const double settled =
                weight / 36 * mass * (1 + 3 * along + 9 * along * along / 2 - 3 * speed / 2);
            *number(&output, i, q) = (float)(f[q] - rate * (f[q] - settled));
        }
    }
    return output;
}

static void try_stencil(struct record_spec spec) {
    spec.fields = spec.touched = MOST_WORDS;
    struct array input = filled(spec, CONTENT_DENSITIES), output = stepped(&input, 1.25, 1);
    try_faults("stencil", check_stepped, &input, &output);
    output = stepped(&input, 1.251, 1);
    expect(check_stepped(placed(&output)).message, "stencil", "another viscosity");
    output = stepped(&input, 1.25, -1);
    expect(check_stepped(placed(&output)).message, "stencil", "pulling from downstream");
}

static struct usage computing = {{USE_ANY, USE_ANY, USE_ANY}, false, 100, 0, 0};
static struct error check_computed(struct records records) {
    return check_updated(records, &computing, NULL);
}

static struct array computed(struct array *input, unsigned steps) {
    struct array output = *input;
    for (size_t i = 0; i < N; i++) {
        unsigned digest = 0;
        for (unsigned f = 0; f < WORDS; f++) {
            const unsigned start = 0x3F800000 | (*word(input, i, f) & 0x7FFFFF);
            *word(&output, i, f) = start;
            for (unsigned step = 0; step < steps; step++)
                *number(&output, i, f) = fmaf(*number(&output, i, f), 0x1.0004p0F, 0.25F);
            digest += *word(input, i, f) + *word(&output, i, f) - start;
        }
        digest ^= digest >> 16;
        for (unsigned f = 0; f < WORDS; f++)
            *word(&output, i, f) = *word(input, i, f) + ((digest ^ digest >> 8) | 1);
    }
    return output;
}

static void try_intensity(struct record_spec spec) {
    struct array input = filled(spec, CONTENT_BITS),
                 output = computed(&input, computing.multiply_adds);
    try_faults("intensity", check_computed, &input, &output);
    output = computed(&input, computing.multiply_adds - 1);
    expect(check_computed(placed(&output)).message, "intensity", "a multiply-add too few");
}

enum { REACH = 64 };
static struct error check_sums(struct records sums) {
    return check_neighbour_sums(sums, REACH);
}

static struct array neighbour_sums(struct array *points, struct array sums, int neighbours) {
    for (int i = 0; i < N; i++) {
        const size_t first = (size_t)fmin(fmax(i - REACH / 2.0, 0), N - REACH);
        unsigned state = i * 0x9E3779B1U ^ i * 0x9E3779B1U >> 15;
        double sum = 0;
        for (int k = 0; k < neighbours; k++) {
            state = state * 1664525 + 1013904223;
            for (unsigned axis = 0; axis < 3; axis++)
                sum +=
                    pow(*number(points, i, axis) - *number(points, first + (state >> 26), axis), 2);
        }
        *number(&sums, i, 0) = (float)sum;
    }
    return sums;
}

static void try_neighbours(struct record_spec spec) {
    struct array points = filled(spec, CONTENT_POINTS);
    struct array poison =
        filled((struct record_spec){LAYOUT_SOA, 1, 1, 1, WORD_BYTES}, CONTENT_POISON);
    struct array sums = neighbour_sums(&points, poison, 32);
    try_faults("neighbours", check_sums, &poison, &sums);
    sums = neighbour_sums(&points, poison, 31);
    expect(check_sums(placed(&sums)).message, "neighbours", "a neighbour too few");
}

enum { PARTICLES = 3 * N - 1 };
static struct error check_cells(struct records cells) {
    return check_deposited(cells, PARTICLES);
}

static void try_deposit(struct record_spec spec) {
    spec.fields = spec.touched = 4;
    struct array zeros = filled(spec, CONTENT_ZEROS), cells = zeros;
    for (unsigned rank = 0; rank < PARTICLES; rank++)
        for (unsigned f = 0; f < 4; f++)
            *number(&cells, rank / 3, f) += (float)(1 + f + rank % 7);
    try_faults("deposit", check_cells, &zeros, &cells);
    *number(&cells, 7, 0) -= 1;
    expect(check_cells(placed(&cells)).message, "deposit", "a lost addition");
}

static size_t kept;
static struct error check_filter(struct records records) {
    return check_kept(records, 50, kept);
}

static void try_compact(struct record_spec spec) {
    struct array input = filled(spec, CONTENT_BITS), poison = filled(spec, CONTENT_POISON),
                 output = poison;
    kept = 0;
    for (size_t i = 0; i < N; i++)
        if (*word(&input, i, 0) % 100 < 50)
            copy_record(&output, kept++, &input, i);
    expect(!check_filter(placed(&output)).message, "compact", "a correct output");
    struct array wrong = output;
    copy_record(&wrong, 31, &output, 32);
    expect(check_filter(placed(&wrong)).message, "compact", "a record twice");
    copy_record(&wrong, 32, &output, 31);
    expect(check_filter(placed(&wrong)).message, "compact", "a swapped pair");
    wrong = output;
    *word(&wrong, 9, 2) = *word(&wrong, 10, 2);
    expect(check_filter(placed(&wrong)).message, "compact", "a value that lost its key");
    wrong = output;
    *word(&wrong, kept, 1) = 0;
    expect(check_filter(placed(&wrong)).message, "compact", "a write past the count");
    expect(check_kept(placed(&output), 49, kept).message, "compact", "records that are not wanted");
    copy_record(&output, --kept, &poison, 0);
    expect(check_filter(placed(&output)).message, "compact",
           "a lost record, with a count to match");
}

static void try_windows(void) {
    enum { WINDOW = 100 };
    struct array order = indices_in(ORDER_SEQUENTIAL);
    order = fetched(&order, fill_order_within(placed(&order), WINDOW));
    bool seen[N] = {false};
    size_t right = 0, moved = 0;
    for (size_t i = 0; i < N; i++) {
        const size_t other = *word(&order, i, 0) % N;
        right += other / WINDOW == i / WINDOW && !seen[other];
        moved += other != i;
        seen[other] = true;
    }
    expect(right == N && moved > N - 40, "order", "a permutation within windows");
}

void try_workloads(struct record_spec spec) {
    try_stencil(spec);
    try_intensity(spec);
    try_neighbours(spec);
    try_deposit(spec);
    try_compact(spec);
    try_windows();
}
