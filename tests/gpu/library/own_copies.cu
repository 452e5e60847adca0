// Records that do not move as bytes go through their copy operations in every call.
#include "tests/gpu/library/maps.cuh"

namespace {

using T = SelfPointing<6>;

struct Copies {
    __device__ T operator()(const T &record) const { return record; }
};

__global__ void stir_through_a_tile(T *records, size_t n) {
    __shared__ coalesce::tile_memory<T, 64> memory;
    const size_t first = blockIdx.x * size_t{64};
    const coalesce::tile<T> tile(memory, records + first, min(n - first, size_t{64}));
    tile.load();
    if (first + threadIdx.x < n)
        tile[threadIdx.x].own[0]++;
    tile.store();
}

struct Arrays {
    size_t n;
    Mirror<T> in;
    Mirror<T> out;

    explicit Arrays(size_t count) : n(count), in(n, 0), out(n, 0) {
        for (Mirror<T> *const array : {&in, &out}) {
            for (size_t i = 0; i < n; i++)
                array->host[i].own = array->device[i].at;
            array->upload();
        }
    }

    // The host's assignments leave `own` alone too, so its image is what the device must have.
    void expect_done(const char *what) const { expect(in.agrees() && out.agrees(), what); }
};

} // namespace

TEST(own_copy_operations_are_used) {
    const size_t n = large_n() / 7 * 7;
    subject = "a record that points to itself";
    Arrays arrays(n);
    T *const in = arrays.in.device;
    T *const out = arrays.out.device;
    T *const host_in = arrays.in.host;
    T *const host_out = arrays.out.host;
    Mirror<int> map(n, 0);
    fill_map(map, n, n, false);

    run([&] { return coalesce::for_each(in, n, Stir{}, coalesce::method::staged, stream); });
    std::for_each(host_in, host_in + n, Stir{});
    run([&] { return coalesce::transform(in, out, n, Copies{}, stream); });
    std::copy(host_in, host_in + n, host_out);
    arrays.expect_done("for_each and transform");

    run([&] { return coalesce::gather(in, map.device, out, n, stream); });
    thrust::gather(thrust::seq, map.host, map.host + n, host_in, host_out);
    arrays.expect_done("gather");

    run_with_storage([&](void *temp, size_t &bytes) {
        return coalesce::scatter(temp, bytes, in, map.device, out, n, stream);
    });
    thrust::scatter(thrust::seq, host_in, host_in + n, map.host, host_out);
    arrays.expect_done("scatter");

    run([&] { return coalesce::transpose(in, out, n / 7, 7, stream); });
    for (size_t i = 0; i < n; i++)
        host_out[i % 7 * (n / 7) + i / 7] = host_in[i];
    arrays.expect_done("transpose");

    run_with_storage([&](void *temp, size_t &bytes) {
        return coalesce::sort(temp, bytes, in, out, n, Key{}, stream);
    });
    std::copy(host_in, host_in + n, host_out);
    std::stable_sort(host_out, host_out + n,
                     [](const T &a, const T &b) { return Key{}(a) < Key{}(b); });
    arrays.expect_done("sort");

    const Mirror<size_t> count(1, 0);
    run_with_storage([&](void *temp, size_t &bytes) {
        return coalesce::copy_if(temp, bytes, in, out, count.device, n, Keep{37}, stream);
    });
    std::copy_if(host_in, host_in + n, host_out, Keep{37});
    arrays.expect_done("copy_if");

    stir_through_a_tile<<<n / 64 + 1, 64, 0, stream>>>(in, n);
    require(cudaStreamSynchronize(stream));
    std::for_each(host_in, host_in + n, [](T &record) { record.at[0]++; });
    arrays.expect_done("tile");
}
