// scatter and invert, where they take several passes or the map is no permutation.
#include "tests/gpu/library/maps.cuh"

namespace {

// Beyond the cache a scatter takes two passes, or inverts its map.
template <class T>
void try_large_scatter(size_t n, size_t shift) {
    subject = std::to_string(sizeof(T)) + " bytes, n = " + std::to_string(n);
    in_graph = shift == 0;
    Mirror<T> in(n, shift), out(n, 0);
    try_maps<int>(in, out, n, shift ? 1000 : n, false, coalesce::reach::anywhere);
}

// Targets beyond n, with the output's count and without: all of them, or only one.
template <class T>
void try_larger_output(size_t n) {
    subject = std::to_string(sizeof(T)) + " bytes into a larger output, n = " + std::to_string(n);
    Mirror<T> in(n, 0);
    Mirror<unsigned> map(n, 0);
    for (const bool is_counted : {true, false})
        for (const unsigned spread : {1, 2}) {
            Mirror<T> out(2 * n, 0);
            fill_map(map, n, n, false);
            for (size_t i = 0; i < n; i++)
                map.host[i] *= spread;
            map.host[n / 3] = 2 * n - 1;
            map.upload();
            run_with_storage([&](void *temp, size_t &bytes) {
                return is_counted ? coalesce::scatter(temp, bytes, in.device, map.device,
                                                      out.device, 2 * n, n, stream)
                                  : coalesce::scatter(temp, bytes, in.device, map.device,
                                                      out.device, n, stream);
            });
            thrust::scatter(thrust::seq, in.host, in.host + n, map.host, out.host);
            expect(out.agrees(), "scatter");
        }
}

// Which record a repeated target gets is open, but nothing around the output or the storage
// changes.
template <class T>
void try_repeats(size_t n) {
    subject = std::to_string(sizeof(T)) + " bytes with repeats, n = " + std::to_string(n);
    Mirror<T> in(n, 0), out(n, 0);
    Mirror<unsigned> map(n, 0);
    size_t bytes = 0;
    require(coalesce::scatter(nullptr, bytes, in.device, map.device, out.device, n));
    for (const bool fills_windows : {false, true}) {
        Mirror<char> temp(bytes, 0);
        for (size_t i = 0; i < n; i++)
            map.host[i] = fills_windows ? i / 2 * 2 : n - 1 - i % 5;
        map.upload();
        run([&] {
            return coalesce::scatter(temp.device, bytes, in.device, map.device, out.device, n,
                                     stream);
        });
        require(cudaMemcpy(out.host, out.device, n * sizeof(T), cudaMemcpyDeviceToHost));
        require(cudaMemcpy(temp.host, temp.device, bytes, cudaMemcpyDeviceToHost));
        expect(out.agrees() && temp.agrees(), "the guards");
    }
}

// Windows of 2^shift, if that is given, make two passes at a size that the sanitizers can follow.
void try_invert(size_t n, unsigned shift = 0, size_t window = SIZE_MAX / 2) {
    subject = "n = " + std::to_string(n);
    Mirror<int> map(n, 4);
    Mirror<unsigned> inverse(n, 4);
    fill_map(map, n, window, false);
    run_with_storage([&](void *temp, size_t &bytes) {
        using namespace coalesce::detail;
        if (!shift)
            return coalesce::invert(temp, bytes, map.device, inverse.device, n, stream);
        carver storage(temp);
        grouped<unsigned> windows(storage, n);
        windows.window_shift = shift;
        COALESCE_TRY(storage.settle(bytes, n));
        if (!temp)
            return cudaSuccess;
        return scatter_by_windows(windows, own_index{}, map.device, inverse.device,
                                  direct_targets::below_n, n, stream);
    });
    for (unsigned i = 0; i < n; i++)
        inverse.host[map.host[i]] = i;
    expect(inverse.agrees(), "invert");
}

// Both records of a repeat are equal, so the result is defined.
template <class T>
void try_one_repeat(size_t n, size_t window, coalesce::reach hint) {
    subject = std::to_string(sizeof(T)) + " bytes with one repeat, n = " + std::to_string(n);
    Mirror<T> in(n, 0);
    Mirror<T> out(n, 0);
    Mirror<int> map(n, 0);
    fill_map(map, n, window, false);
    const size_t repeating = std::find(map.host, map.host + n, 5) - map.host;
    in.host[repeating] = in.host[std::find(map.host, map.host + n, 6) - map.host];
    map.host[repeating] = 6;
    in.upload();
    map.upload();
    run_with_storage([&](void *temp, size_t &bytes) {
        return coalesce::scatter(temp, bytes, in.device, map.device, out.device, n, hint, stream);
    });
    thrust::scatter(thrust::seq, in.host, in.host + n, map.host, out.host);
    expect(out.agrees(), "the record that no index names keeps its value");
}

} // namespace

TEST(scatters_and_inversions_are_right_for_any_map) {
    for (const size_t n : {size_t{0}, size_t{1}, large_n()})
        try_invert(n);
    try_invert(10007, 6);
    try_larger_output<Record<unsigned, 3>>(large_n());
    try_larger_output<Record<unsigned, 250>>(
        17001); // This is beyond the cache, so the map is inverted.
    try_repeats<Record<unsigned, 250>>(17001);
    try_one_repeat<Record<unsigned, 250>>(17001, 17001, coalesce::reach::anywhere);
    try_one_repeat<Record<unsigned, 3>>(large_n(), 256, coalesce::reach::nearby);
    if (is_small)
        return;
    try_invert(4'200'001);
    try_invert(4'200'001, 0, 100);
    try_larger_output<Record<unsigned, 2>>(4'200'001);
    try_larger_output<Record<unsigned, 3>>(4'200'001);
    try_repeats<Record<unsigned, 2>>(4'200'001);
    try_repeats<Record<unsigned, 3>>(4'200'001);
    try_one_repeat<Record<unsigned, 2>>(4'200'001, 4'200'001, coalesce::reach::anywhere);
    try_one_repeat<Record<unsigned, 3>>(4'200'001, 4'200'001, coalesce::reach::anywhere);
    try_large_scatter<Record<unsigned, 2>>(4'200'001, 0);
    try_large_scatter<Record<unsigned, 2>>(4'200'001, 4);
    try_large_scatter<Record<unsigned, 3>>(4'200'001, 4);
    try_large_scatter<Record<unsigned char, 3>>(9'000'001, 1);
    try_large_scatter<Packed>(9'000'001, 0);
    try_large_scatter<Packed>(3'000'001, 1);
}
