// reverse, fill, gather and scatter.
#include "tests/gpu/policy/compare.cuh"

namespace {

std::vector<int> shuffled(size_t n) {
    std::vector<int> indices(n);
    std::iota(indices.begin(), indices.end(), 0);
    std::shuffle(indices.begin(), indices.end(), dice);
    return indices;
}

template <class T>
void try_moves() {
    for (const size_t n : sizes_for<T>()) {
        const thrust::device_vector<int> map = shuffled(n);
        const thrust::device_vector<bool> choices(map.begin(), map.end());
        const T value = Generate<T>{}(5);
        COMPARE(T, T, thrust::reverse(policy, a.begin, a.end), n);
        COMPARE(T, T, thrust::reverse(policy, a.begin + 1, a.end), n);
        COMPARE(T, T, thrust::fill(policy, a.begin, a.end, value), n);
        COMPARE(T, T, thrust::gather(policy, map.begin(), map.end(), a.begin, b.begin) - b.begin);
        COMPARE(T, T, thrust::gather(policy, choices.begin(), choices.end(), a.begin, b.begin), n);
        COMPARE(T, T, thrust::scatter(policy, a.begin, a.end, map.begin(), b.begin), n);
        COMPARE(T, T, thrust::scatter(policy, a.begin, a.begin + n / 2, map.begin(), b.begin), n);
    }
}

// Records with the same target are made equal, so that it does not matter which one wins.
template <class T>
void try_repeats(size_t n, size_t repeats) {
    std::vector<int> targets = shuffled(n);
    for (size_t k = 0; k < repeats; k++) {
        int &target = targets[dice() % n];
        target = std::min<int>(target ^ 1, static_cast<int>(n - 1));
    }
    const thrust::device_vector<int> map = targets;
    const Array<T> by_target(n);
    COMPARE(T, T, thrust::gather(thrust::device, map.begin(), map.end(), by_target.begin, a.begin),
            thrust::scatter(policy, a.begin, a.end, map.begin(), b.begin), n);
}

} // namespace

TEST(moves_agree_with_thrust) {
    try_moves<Plain<16>>();
    try_moves<Plain<20>>();
    try_moves<Plain<192, 16>>();
    try_moves<Plain<2048>>();
    try_moves<Plain<2052>>();
    try_moves<Record<unsigned char, 17>>();
    try_moves<Declared<11>>();
    try_moves<KeepsItsLast<11>>();
    try_moves<AssignedByTemplate<11>>();
}

// These lie on both sides of where the map is inverted, and of where that takes two passes.
TEST(a_scatter_leaves_unnamed_records_alone) {
    try_repeats<Plain<44>>(30'000, 1);
    if (is_small)
        return;
    for (const size_t n : {300'000, 400'000, 4'194'304, 4'200'001})
        for (const size_t repeats : {size_t{1}, n / 3})
            try_repeats<Plain<44>>(n, repeats);
}

TEST(records_go_on_pointing_to_themselves) {
    using T = SelfPointing<6>;
    for (const size_t n : sizes_for<T>()) {
        const Array<T> records(n);
        const auto blocks = static_cast<unsigned>(n / 256 + 1);
        Mirror<unsigned> strays(1, 0);
        *strays.host = 0;
        strays.upload();
        point_to_themselves<<<blocks, 256>>>(records.begin, n);
        thrust::reverse(coalesce::par, records.begin, records.end);
        count_strays<<<blocks, 256>>>(records.begin, n, strays.device);
        expect(strays.agrees(), "reverse");
    }
}
