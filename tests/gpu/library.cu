// library [small]: each call of the library against Thrust's on the host, over odd sizes,
// alignments and n, straight and inside a CUDA graph.
// `small` leaves out the large n, for the sanitizers.
#include <coalesce/coalesce.cuh>

#include <numeric>

#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/gather.h>
#include <thrust/scatter.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>

#include "tests/gpu/fixtures.cuh"

namespace {

// Shuffled within windows, but for one pair if `strays`.
template <class Index>
void fill_map(Mirror<Index> &map, size_t n, size_t window, bool strays) {
    std::iota(map.host, map.host + n, 0);
    for (size_t first = 0; first < n; first += window)
        std::shuffle(map.host + first, map.host + std::min(n, first + window), dice);
    if (strays && n > 0)
        std::swap(map.host[0], map.host[n - 1]);
    map.upload();
}

template <class T>
void try_in_order(Mirror<T> &in, Mirror<T> &out, size_t n) {
    for (const auto how : {coalesce::method::staged, coalesce::method::direct}) {
        run([&] { return coalesce::for_each(in.device, n, Stir{}, how, stream); });
        thrust::for_each(thrust::seq, in.host, in.host + n, Stir{});
    }
    run([&] { return coalesce::for_each(in.device, n, Stir{}, stream); });
    run([&] { return coalesce::for_each(in.device, n, StirAt{}, stream); });
    thrust::for_each(thrust::seq, in.host, in.host + n, Stir{});
    for (size_t i = 0; i < n; i++)
        StirAt{}(in.host[i], i);
    expect(in.agrees(), "for_each");

    run([&] { return coalesce::for_each(in.device, n, StirBy{}, stream); });
    thrust::for_each(thrust::seq, in.host, in.host + n, StirBy{});
    expect(in.agrees(), "for_each leaves a defaulted parameter alone");

    Mirror<unsigned> column(n, 4);
    run([&] {
        return coalesce::for_each(static_cast<const T *>(in.device), n, FirstInto{column.device},
                                  stream);
    });
    for (size_t i = 0; i < n; i++)
        column.host[i] = in.host[i].at[0];
    expect(column.agrees(), "for_each on const records");

    run([&] { return coalesce::tabulate(out.device, n, Generate<T>{}, stream); });
    thrust::tabulate(thrust::seq, out.host, out.host + n, Generate<T>{});
    expect(out.agrees(), "tabulate");

    using Other = Record<unsigned short, 3>;
    Mirror<Other> other(n, 2);
    run([&] {
        return coalesce::transform(in.device, other.device, n, Convert<Other>{},
                                   coalesce::method::staged, stream);
    });
    run([&] { return coalesce::transform(other.device, out.device, n, Convert<T>{}, stream); });
    thrust::transform(thrust::seq, in.host, in.host + n, other.host, Convert<Other>{});
    thrust::transform(thrust::seq, other.host, other.host + n, out.host, Convert<T>{});
    expect(other.agrees() && out.agrees(), "transform");
}

template <class Index, class T>
void try_maps(Mirror<T> &in, Mirror<T> &out, size_t n, size_t window, bool strays,
              coalesce::reach hint) {
    Mirror<Index> map(n, sizeof(Index));
    fill_map(map, n, window, strays);
    run([&] { return coalesce::gather(in.device, map.device, out.device, n, hint, stream); });
    thrust::gather(thrust::seq, map.host, map.host + n, in.host, out.host);
    expect(out.agrees(), "gather");
    run_with_storage([&](void *temp, size_t &bytes) {
        return coalesce::scatter(temp, bytes, in.device, map.device, out.device, n, hint, stream);
    });
    thrust::scatter(thrust::seq, in.host, in.host + n, map.host, out.host);
    expect(out.agrees(), "scatter");
}

template <class T>
void try_sort_and_filter(Mirror<T> &in, Mirror<T> &out, size_t n) {
    run_with_storage([&](void *temp, size_t &bytes) {
        return coalesce::sort(temp, bytes, in.device, out.device, n, Key{}, stream);
    });
    std::vector<float> keys(n);
    std::vector<size_t> order(n);
    thrust::transform(thrust::seq, in.host, in.host + n, keys.data(), Key{});
    std::iota(order.begin(), order.end(), 0);
    thrust::stable_sort_by_key(thrust::seq, keys.data(), keys.data() + n, order.data());
    thrust::gather(thrust::seq, order.data(), order.data() + n, in.host, out.host);
    expect(out.agrees(), "sort");

    for (const unsigned percent : {0, 37, 100}) {
        Mirror<size_t> count(1, 0);
        run_with_storage([&](void *temp, size_t &bytes) {
            return coalesce::copy_if(temp, bytes, in.device, out.device, count.device, n,
                                     Keep{percent}, stream);
        });
        *count.host =
            thrust::copy_if(thrust::seq, in.host, in.host + n, out.host, Keep{percent}) - out.host;
        expect(out.agrees() && count.agrees(), "copy_if");
    }
}

template <class T>
void try_record(std::initializer_list<size_t> sizes) {
    for (const size_t n : sizes)
        for (const size_t shift : {size_t{0}, alignof(T), 3 * sizeof(T)}) {
            in_graph = !in_graph;
            subject = std::to_string(sizeof(T)) + " bytes, n = " + std::to_string(n) +
                      ", shifted by " + std::to_string(shift);
            Mirror<T> in(n, shift), out(n, shift == alignof(T) ? 5 * shift : 0);
            try_in_order(in, out, n);
            try_maps<long long>(in, out, n, n + 1, false, coalesce::reach::anywhere);
            try_maps<long long>(in, out, n, 256, n % 2, coalesce::reach::nearby);
            try_sort_and_filter(in, out, n);
            expect(in.agrees(), "the input is left alone");
        }
}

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
        inverter two_passes(storage, n);
        two_passes.in_two_passes = true;
        two_passes.windows = grouped<unsigned>(storage, n);
        two_passes.windows.shift = shift;
        COALESCE_TRY(storage.settle(bytes, n));
        return temp ? two_passes(map.device, inverse.device, n, true, stream) : cudaSuccess;
    });
    for (unsigned i = 0; i < n; i++)
        inverse.host[map.host[i]] = i;
    expect(inverse.agrees(), "invert");
}

template <size_t Before, size_t Count, size_t After>
struct Nested {
    unsigned before[Before];
    Record<unsigned, Count> member;
    unsigned after[After];
};

template <class T>
void try_member() {
    for (const size_t n : {1, 32, 1283})
        for (const size_t shift : {0, 4}) {
            subject =
                "a member of " + std::to_string(sizeof(T)) + " bytes, n = " + std::to_string(n);
            Mirror<T> records(n, shift);
            run([&] {
                return coalesce::for_each_member(records.device, n, &T::member, Stir{}, stream);
            });
            for (size_t i = 0; i < n; i++)
                Stir{}(records.host[i].member);
            expect(records.agrees(), "for_each_member");
        }
}

// A user's kernel: a block of two dimensions that reuses its memory for tile after tile.
template <class T>
__global__ void stir_in_a_loop(T *records, size_t n) {
    __shared__ coalesce::tile_memory<T, 48> memory;
    const unsigned rank = threadIdx.y * blockDim.x + threadIdx.x;
    for (size_t first = blockIdx.x * size_t{48}; first < n; first += gridDim.x * size_t{48}) {
        const unsigned count = n - first < 48 ? n - first : 48;
        const coalesce::tile<T> tile(memory, records + first, count);
        tile.load();
        if (rank < count) {
            T record = tile.get(rank);
            Stir{}(record);
            tile.set(rank, record);
        }
        tile.store();
    }
}

template <class T>
void try_tile() {
    constexpr size_t n = 1003;
    subject = std::to_string(sizeof(T)) + " bytes";
    Mirror<T> records(n, sizeof(T));
    stir_in_a_loop<<<3, dim3(16, 3), 0, stream>>>(records.device, n);
    require(cudaStreamSynchronize(stream));
    thrust::for_each(thrust::seq, records.host, records.host + n, Stir{});
    expect(records.agrees(), "tile");
}

// The kernel for a functor that seems to write nothing is right for one that does.
void try_a_wrong_footprint() {
    using T = Record<unsigned, 26>;
    constexpr size_t n = 1283;
    subject = "a functor that writes";
    Mirror<T> records(n, 4);
    run([&] {
        using namespace coalesce::detail;
        return launch(read_each_kernel<T, Stir>, struct_geometry(sizeof(T)), n, stream,
                      records.device, n, Stir{});
    });
    thrust::for_each(thrust::seq, records.host, records.host + n, Stir{});
    expect(records.agrees(), "for_each");

    coalesce::detail::footprint all = {}, one = {};
    require(coalesce::detail::find_footprint<T, Stir>(&all));
    require(coalesce::detail::find_footprint<T, StirBy>(&one));
    expect(all.used_parts == 4 && all.written_words == 16 && one.used_parts == 1 &&
               one.written_words == 1,
           "the footprint");
}

struct HalfKey {
    template <class T>
    __host__ __device__ __half operator()(const T &record) const {
        return __float2half(Key{}(record));
    }
};

void try_other_keys(size_t n) {
    using T = Record<unsigned, 3>;
    subject = "n = " + std::to_string(n);
    Mirror<T> in(n, 0), out(n, 0);
    run_with_storage([&](void *temp, size_t &bytes) {
        return coalesce::sort(temp, bytes, in.device, out.device, n, HalfKey{}, stream);
    });
    std::copy(in.host, in.host + n, out.host);
    std::stable_sort(out.host, out.host + n,
                     [](const T &a, const T &b) { return Key{}(a) < Key{}(b); });
    expect(out.agrees(), "sort by a __half");
    Mirror<int> numbers(n, 4), sorted(n, 0);
    run_with_storage([&](void *temp, size_t &bytes) {
        return coalesce::sort(temp, bytes, numbers.device, sorted.device, n, stream);
    });
    std::partial_sort_copy(numbers.host, numbers.host + n, sorted.host, sorted.host + n);
    expect(sorted.agrees(), "sort of bare numbers");
}

template <class T>
void try_transposes(unsigned count) {
    const size_t sides[] = {1, 2, 3, 16, 31, 64, 65, 128, 129, 260, 1000, 5003};
    for (unsigned round = 0; round < count; round++) {
        const size_t rows = sides[dice() % 12], columns = sides[dice() % (rows < 1000 ? 12 : 10)],
                     batches = 1 + dice() % 2 * 2;
        const size_t area = rows * columns, shift = dice() % 2 * (1 + dice() % 3) * alignof(T);
        subject = std::to_string(batches) + " x " + std::to_string(rows) + " x " +
                  std::to_string(columns) + " of " + std::to_string(sizeof(T)) +
                  " bytes, shifted by " + std::to_string(shift);
        Mirror<T> in(batches * area, shift), out(batches * area, round % 3 ? 0 : alignof(T));
        run([&] {
            return batches > 1
                       ? coalesce::transpose(in.device, out.device, batches, rows, columns, stream)
                       : coalesce::transpose(in.device, out.device, rows, columns, stream);
        });
        for (size_t i = 0; i < batches * area; i++)
            out.host[i - i % area + i % columns * rows + i % area / columns] = in.host[i];
        expect(out.agrees(), "transpose");
    }
}

void try_refusals() {
    using T = Record<unsigned, 3>;
    constexpr size_t n = 1000;
    subject = "bad arguments";
    Mirror<T> a(2 * n, 0), b(n, 0);
    Mirror<long long> map(n, 0);
    Mirror<size_t> count(1, 0);
    Mirror<char> temp(1 << 20, 0);
    fill_map(map, n, n, false);
    T *const none = nullptr, *const inside = a.device + n - 1;
    size_t room = 1 << 20, little = 0;
    const cudaError_t refused[] = {
        coalesce::for_each(none, n, Stir{}),
        coalesce::tabulate(none, n, Generate<T>{}),
        coalesce::transform(a.device, inside, n, Convert<T>{}),
        coalesce::transform(inside, a.device, n, Convert<T>{}),
        coalesce::gather(a.device, map.device, inside, n),
        coalesce::gather(a.device, static_cast<long long *>(nullptr), b.device, n),
        coalesce::scatter(temp.device, room, a.device, map.device, a.device, n),
        coalesce::scatter(temp.device, little, a.device, map.device, b.device, n),
        coalesce::scatter(temp.device, room, a.device + n, map.device, a.device, n + 1, n),
        coalesce::invert(nullptr, little, map.device, nullptr, size_t{1} << 32),
        coalesce::sort(temp.device, little, a.device, b.device, n, Key{}),
        coalesce::sort(b.device, room, a.device, b.device, n, Key{}),
        coalesce::sort(nullptr, little, a.device, b.device, size_t{1} << 32, Key{}),
        coalesce::copy_if(temp.device, little, a.device, b.device, count.device, n, Keep{50}),
        coalesce::copy_if(temp.device, room, a.device, b.device, nullptr, n, Keep{50}),
        coalesce::copy_if(temp.device, room, a.device, inside, count.device, n, Keep{50})};
    for (const cudaError_t status : refused)
        expect(status == cudaErrorInvalidValue, "a refusal");
    expect(a.agrees() && b.agrees() && count.agrees() && temp.agrees(), "nothing is written");
    expect(coalesce::for_each(none, 0, Stir{}) == cudaSuccess, "no records at a null pointer");

    // A short table may lie right before the output.
    for (size_t i = 0; i < n; i++)
        a.host[5 + i] = a.host[map.host[i] %= 5];
    map.upload();
    require(coalesce::gather(a.device, 5, map.device, a.device + 5, n));
    expect(a.agrees(), "a gather from a table");
}

using Byte = Record<unsigned char, 1>;

struct Mark {
    __device__ Byte operator()(size_t i) const { return {{static_cast<unsigned char>(i % 251)}}; }
};

struct CountWrong {
    unsigned *wrong;
    __device__ void operator()(const Byte &byte, size_t i) const {
        if (byte.at[0] != i % 251)
            atomicAdd(wrong, 1);
    }
};

void try_beyond_32_bits() {
    constexpr size_t n = (size_t{1} << 32) + 4099;
    subject = "n above 2^32";
    Byte *in = nullptr;
    if (cudaMalloc(&in, 2 * n) != cudaSuccess)
        return void(
            printf("SKIPPED %s: %s\n", subject.c_str(), cudaGetErrorString(cudaGetLastError())));
    Mirror<unsigned> wrong(1, 0);
    Mirror<size_t> count(1, 0);
    require(cudaMemset(in, 0xFF, 2 * n));
    require(cudaDeviceSynchronize());
    run([&] { return coalesce::tabulate(in, n, Mark{}, stream); });
    run_with_storage([&](void *temp, size_t &bytes) {
        return coalesce::copy_if(temp, bytes, in, in + n, count.device, n, Keep{100}, stream);
    });
    run([&] {
        return coalesce::for_each(static_cast<const Byte *>(in + n), n, CountWrong{wrong.device},
                                  stream);
    });
    *count.host = n;
    expect(wrong.agrees() && count.agrees(), "tabulate, copy_if and for_each");
    require(cudaFree(in));
}

} // namespace

int main(int argc, char **) try {
    const bool small = argc > 1;
    require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    const size_t large = small ? 1283 : 70001;
    try_record<Byte>({0, 1, 17, 4097, large});
    try_record<Packed>({1, 15, 512, large});
    try_record<Record<unsigned, 3>>({0, 31, 1024, large});
    try_record<Record<unsigned, 16>>({1, 63, 256, large});
    try_record<Record<unsigned, 26>>({2, 257});
    try_record<Record<unsigned, 250>>({1, 300});
    try_record<Record<unsigned, 64, 256>>({33});
    try_record<Record<unsigned, 6000>>({5});
    try_member<Nested<1, 1, 1>>();
    try_member<Nested<9, 1, 6>>();
    try_member<Nested<7, 3, 14>>();
    try_member<Nested<7, 3, 6>>();
    try_member<Nested<20, 1, 38>>();
    try_member<Nested<20, 3, 36>>();
    try_tile<Packed>();
    try_tile<Record<unsigned, 16>>();
    try_refusals();
    try_a_wrong_footprint();
    try_other_keys(large);
    const unsigned shapes = small ? 12 : 150;
    try_transposes<unsigned char>(2 * shapes);
    try_transposes<short>(shapes);
    try_transposes<unsigned>(shapes);
    try_transposes<size_t>(shapes / 3);
    try_transposes<Record<unsigned char, 3>>(shapes / 3);
    try_transposes<Record<unsigned, 11>>(shapes / 6);
    try_transposes<Record<unsigned, 16>>(shapes / 12);
    for (const size_t n : {size_t{0}, size_t{1}, large})
        try_invert(n);
    try_invert(10007, 6);
    try_larger_output<Record<unsigned, 3>>(large);
    try_larger_output<Record<unsigned, 250>>(17001); // beyond the cache, so the map is inverted
    try_repeats<Record<unsigned, 250>>(17001);
    if (!small) {
        try_invert(4'200'001);
        try_invert(4'200'001, 0, 100);
        try_larger_output<Record<unsigned, 2>>(4'200'001);
        try_larger_output<Record<unsigned, 3>>(4'200'001);
        try_repeats<Record<unsigned, 2>>(4'200'001);
        try_repeats<Record<unsigned, 3>>(4'200'001);
        try_large_scatter<Record<unsigned, 2>>(4'200'001, 0);
        try_large_scatter<Record<unsigned, 2>>(4'200'001, 4);
        try_large_scatter<Record<unsigned char, 3>>(9'000'001, 1);
        try_large_scatter<Packed>(9'000'001, 0);
        try_large_scatter<Packed>(3'000'001, 1);
        try_beyond_32_bits();
    }
    return failures > 0;
} catch (const std::exception &error) {
    puts(error.what());
    return 1;
}
