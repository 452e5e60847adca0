#include "tests/unit/faults/planting.h"

enum place place;
unsigned char *device_memory;

void expect(bool holds, const char *check, const char *what) {
    if (!holds)
        fail_msg("%s: %s", check, what);
}

void require(bool succeeded) {
    if (!succeeded)
        fail_msg("a CUDA call or a fill failed");
}

unsigned *word(struct array *array, size_t i, unsigned f) {
    return (unsigned *)(array->bytes + layout_address(&array->layout, N, i, f));
}

float *number(struct array *array, size_t i, unsigned f) {
    return (float *)word(array, i, f);
}

struct records placed(struct array *array) {
    if (place == ON_GPU)
        require(cudaMemcpy(device_memory, array->bytes, BYTES, cudaMemcpyHostToDevice) ==
                cudaSuccess);
    return (struct records){&array->layout, place == ON_GPU ? device_memory : array->bytes, N, 7,
                            place};
}

struct array fetched(struct array *array, struct error error) {
    require(!error.message);
    if (place == ON_GPU)
        require(cudaMemcpy(array->bytes, device_memory, BYTES, cudaMemcpyDeviceToHost) ==
                cudaSuccess);
    return *array;
}

struct array filled(struct record_spec spec, enum content content) {
    struct array array = {.layout = spec_layout(spec)};
    return fetched(&array, fill_records(placed(&array), content));
}

struct array indices_in(enum order order) {
    struct array array = {.layout =
                              spec_layout((struct record_spec){LAYOUT_SOA, 1, 1, 1, WORD_BYTES})};
    return fetched(&array, fill_order(placed(&array), order));
}

void copy_record(struct array *to, size_t i, struct array *from, size_t j) {
    for (unsigned f = 0; f < to->layout.field_count; f++)
        *word(to, i, f) = *word(from, j, f);
}

void try_faults(const char *name, check_function *check, struct array *input,
                struct array *correct) {
    expect(!check(placed(correct)).message, name, "a correct output");
    const unsigned last = correct->layout.field_count - 1;
    struct array wrong = *correct;
    *number(&wrong, 500, last) = NAN;
    expect(check(placed(&wrong)).message, name, "a NaN");
    wrong = *correct;
    copy_record(&wrong, N - 1, input, N - 1);
    expect(check(placed(&wrong)).message, name, "an unwritten record");
    wrong = *correct;
    copy_record(&wrong, 31, correct, 32);
    expect(check(placed(&wrong)).message, name, "a record twice");
    copy_record(&wrong, 32, correct, 31);
    expect(check(placed(&wrong)).message, name, "a swapped pair");
    wrong = *correct;
    for (size_t i = BLOCK; i < (size_t)2 * BLOCK; i++)
        copy_record(&wrong, i, input, i);
    expect(check(placed(&wrong)).message, name, "a dropped block");
    wrong = *correct;
    *word(&wrong, N, last) = 0;
    expect(check(placed(&wrong)).message, name, "a write past the end");
}
