// Each call on whole records against Thrust's on the host, over odd sizes, alignments and n,
// straight and inside a CUDA graph.
#include "tests/gpu/library/maps.cuh"

#include <thrust/copy.h>
#include <thrust/for_each.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>

namespace {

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

// A first call gives what a second one needs, so this holds them against each other for every n.
template <class T>
void try_smaller_counts() {
    subject = std::to_string(sizeof(T)) + " bytes";
    T *const none = nullptr;
    const int *const map = nullptr;
    size_t earlier[4] = {};
    for (size_t n = 1; n < (size_t{1} << 31); n += 1 + n / 64) {
        size_t bytes[4] = {};
        require(coalesce::sort(nullptr, bytes[0], none, none, n, Key{}));
        require(coalesce::scatter(nullptr, bytes[1], none, map, none, n));
        require(coalesce::copy_if(nullptr, bytes[2], none, none, nullptr, n, Keep{50}));
        require(coalesce::invert(nullptr, bytes[3], map, nullptr, n));
        for (size_t call = 0; call < 4; call++)
            expect(std::exchange(earlier[call], bytes[call]) <= bytes[call],
                   "the storage grows with n");
    }
    Mirror<T> in(70'000, 0);
    Mirror<T> out(70'000, 0);
    size_t bytes = 0;
    require(coalesce::sort(nullptr, bytes, none, none, 70'000, Key{}));
    Mirror<char> temp(bytes, 0);
    for (const size_t n : {70'000, 65'000, 40'000})
        run([&] {
            return coalesce::sort(temp.device, bytes, in.device, out.device, n, Key{}, stream);
        });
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
        return void(printf("This card has no room for %s: %s\n", subject.c_str(),
                           cudaGetErrorString(cudaGetLastError())));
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

TEST(each_call_agrees_with_thrust_on_odd_records) {
    const size_t large = large_n();
    try_record<Byte>({0, 1, 17, 4097, large});
    try_record<Packed>({1, 15, 512, large});
    try_record<Record<unsigned, 3>>({0, 31, 1024, large});
    try_record<Record<unsigned, 16>>({1, 63, 256, large});
    try_record<Record<unsigned, 26>>({2, 257});
    try_record<Record<unsigned, 250>>({1, 300});
    try_record<Record<unsigned, 64, 256>>({33});
    try_record<Record<unsigned, 6000>>({5});
    try_tile<Packed>();
    try_tile<Record<unsigned, 16>>();
    try_other_keys(large);
    if (!is_small)
        try_beyond_32_bits();
}

TEST(bad_arguments_are_refused) {
    try_refusals();
}

TEST(storage_for_an_n_serves_every_smaller_one) {
    try_smaller_counts<Record<unsigned, 3>>();
    try_smaller_counts<Record<unsigned, 11>>();
}
