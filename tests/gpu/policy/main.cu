// policy [small | starved]: coalesce::par against thrust::device, and what it does with memory.
// `small` is for the sanitizers. `starved` takes all the GPU's memory for a moment.
#include "tests/gpu/policy/compare.cuh"

#include <thrust/reduce.h>

namespace {

using Path = Plain<44>;

size_t free_bytes() {
    size_t available = 0;
    size_t total = 0;
    require(cudaMemGetInfo(&available, &total));
    return available;
}

struct CountingAllocator {
    using value_type = char;
    int taken = 0;
    int held = 0;

    char *allocate(ptrdiff_t bytes) {
        char *memory = nullptr;
        require(cudaMalloc(&memory, bytes));
        taken++;
        held++;
        return memory;
    }
    void deallocate(char *memory, size_t) {
        require(cudaFree(memory));
        held--;
    }
};

TEST(every_call_uses_the_allocator_that_was_given) {
    CountingAllocator allocator;
    const size_t n = 100'000;
    compare<Path, Path>("stable_partition", n, [&](auto policy, auto &, auto &b) -> size_t {
        if constexpr (std::is_same_v<decltype(policy), std::decay_t<decltype(thrust::device)>>)
            return thrust::stable_partition(policy, b.begin, b.end, Keep{37}) - b.begin;
        else
            return thrust::stable_partition(policy(allocator), b.begin, b.end, Keep{37}) - b.begin;
    });
    expect(allocator.taken > 0 && allocator.held == 0, "a call that is taken over");
    allocator.taken = 0;
    const Array<unsigned> numbers(n);
    const unsigned sum =
        thrust::reduce(coalesce::par(allocator).on(stream), numbers.begin, numbers.end);
    expect(sum == std::accumulate(numbers.bytes.host, numbers.bytes.host + n, 0U), "the sum");
    expect(allocator.taken > 0 && allocator.held == 0, "a call that is Thrust's");
}

TEST(records_may_lie_in_pinned_memory) {
    const size_t n = 100'000;
    Path *pinned = nullptr;
    require(cudaMallocHost(&pinned, n * sizeof *pinned));
    Array<Path> records(n);
    std::copy(records.bytes.host, records.bytes.host + n, pinned);
    thrust::stable_partition(coalesce::par, pinned, pinned + n, Keep{37});
    std::stable_partition(records.bytes.host, records.bytes.host + n, Keep{37});
    expect(memcmp(pinned, records.bytes.host, n * sizeof *pinned) == 0, "stable_partition");
    require(cudaFreeHost(pinned));
}

__global__ void reverse_on_the_device(Path *records, size_t n) {
    thrust::reverse(coalesce::par.on(nullptr), records, records + n);
}

TEST(device_code_gets_thrusts_result) {
    const size_t n = 101;
    Array<Path> records(n);
    reverse_on_the_device<<<1, 1>>>(records.begin, n);
    std::reverse(records.bytes.host, records.bytes.host + n);
    expect(records.bytes.agrees(), "reverse");
}

// What was kept before a reset is gone, and its addresses are the user's again.
TEST(a_reset_of_the_device_is_survived) {
    const size_t n = 100'000;
    for (int life = 0; life < 2; life++) {
        require(cudaDeviceReset());
        require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
        const Mirror<char> bystander(life * (size_t{40} << 20), 0);
        COMPARE(Path, Path, thrust::stable_partition(policy, b.begin, b.end, Keep{37}) - b.begin);
        expect(bystander.agrees(), "other memory is left alone");
    }
}

TEST(little_memory_is_kept_after_a_large_call) {
    const size_t n = size_t{1} << 24;
    Path *records = nullptr;
    require(cudaMalloc(&records, n * sizeof *records));
    const size_t before = free_bytes();
    thrust::stable_partition(coalesce::par, records, records + n, Keep{37});
    const size_t slack_bytes = 16 << 20; // Kernels are loaded on their first use.
    expect(free_bytes() + coalesce::detail::tuning::kept_bytes + slack_bytes >= before,
           "kept bytes");
    require(cudaFree(records));
}

// Leaves about `spare` bytes free for as long as it lasts.
struct Hoard {
    std::vector<void *> blocks;

    explicit Hoard(size_t spare) {
        for (size_t bytes = size_t{64} << 30; bytes >= (2 << 20); bytes /= 2)
            for (void *block = nullptr;
                 free_bytes() >= spare + bytes && cudaMalloc(&block, bytes) == cudaSuccess;)
                blocks.push_back(block);
        cudaGetLastError();
    }
    Hoard(const Hoard &) = delete;
    ~Hoard() {
        for (void *const block : blocks)
            require(cudaFree(block));
    }
};

// Thrust's unique needs no copy of the array. Its partition needs one, and nothing beside it.
TEST(what_thrust_has_memory_for_succeeds) {
    using Wide = Plain<164>;
    const size_t n = 1 << 20;
    compare<Wide, char>("unique", n, [](auto policy, auto &a, auto &) -> size_t {
        const Hoard hoard(24 << 20);
        return thrust::unique(policy, a.begin, a.end, Alike<Wide>{}) - a.begin;
    });
    compare<char, Path>("stable_partition", n, [=](auto policy, auto &, auto &b) -> size_t {
        const Hoard hoard(n * sizeof(Path) + (12 << 20));
        return thrust::stable_partition(policy, b.begin, b.end, Keep{37}) - b.begin;
    });
}

} // namespace

int main(int argc, char **argv) {
    require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    const std::string mode = argc > 1 ? argv[1] : "";
    is_small = mode == "small";
    const CMUnitTest starved[] = {
        cmocka_unit_test(little_memory_is_kept_after_a_large_call),
        cmocka_unit_test(what_thrust_has_memory_for_succeeds),
    };
    const CMUnitTest tests[] = {
        cmocka_unit_test(moves_agree_with_thrust),
        cmocka_unit_test(a_scatter_leaves_unnamed_records_alone),
        cmocka_unit_test(records_go_on_pointing_to_themselves),
        cmocka_unit_test(selections_agree_with_thrust),
        cmocka_unit_test(sorts_agree_with_thrust),
        cmocka_unit_test(transforms_agree_with_thrust),
        cmocka_unit_test(a_functor_has_a_copy_only_where_it_cannot_tell),
        cmocka_unit_test(every_call_uses_the_allocator_that_was_given),
        cmocka_unit_test(records_may_lie_in_pinned_memory),
        cmocka_unit_test(device_code_gets_thrusts_result),
        cmocka_unit_test(a_reset_of_the_device_is_survived),
    };
    if (mode == "starved")
        return cmocka_run_group_tests_name("policy, starved", starved, nullptr, nullptr);
    return cmocka_run_group_tests_name("policy", tests, nullptr, nullptr);
}
