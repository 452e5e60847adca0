// library [small]: the library's calls on a GPU. `small` is for the sanitizers.
#include "tests/gpu/fixtures.cuh"

#define TESTS(X)                                                                                   \
    X(each_call_agrees_with_thrust_on_odd_records)                                                 \
    X(bad_arguments_are_refused)                                                                   \
    X(storage_for_an_n_serves_every_smaller_one)                                                   \
    X(scatters_and_inversions_are_right_for_any_map)                                               \
    X(transposes_are_right_for_any_shape)                                                          \
    X(a_member_is_updated_wherever_it_lies)                                                        \
    X(no_update_is_lost)                                                                           \
    X(the_compiler_reports_a_functors_footprint)                                                   \
    X(own_copy_operations_are_used)
#define DECLARED(name) void name(void **);
#define LISTED(name) cmocka_unit_test(name),

TESTS(DECLARED)

int main(int argc, char **) {
    is_small = argc > 1;
    require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    const CMUnitTest tests[] = {TESTS(LISTED)};
    return cmocka_run_group_tests_name("library", tests, nullptr, nullptr);
}
