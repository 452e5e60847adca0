// The algorithms that coalesce::par runs in Thrust's place, on raw pointers. Each takes all its
// storage before it writes anything, and throws std::bad_alloc if it cannot.
#pragma once

#include <map>
#include <mutex>
#include <new>
#include <vector>

#include <thrust/sort.h>
#include <thrust/system/cuda/error.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/system_error.h>

#include "coalesce/copy_if.cuh"
#include "coalesce/scatter.cuh"

COALESCE_BEGIN(coalesce::detail)

inline void throw_on_error(cudaError_t status) {
    if (status == cudaSuccess)
        return;
    cudaGetLastError(); // as in Thrust, an error is reported once
    throw thrust::system_error(status, thrust::cuda_category(), "coalesce::par failed");
}

// The default pool gives its memory back at every synchronisation, and mapping it again takes
// longer than most calls. This one keeps it until another allocation needs it.
inline cudaError_t find_pool(cudaMemPool_t *pool) {
    static std::mutex lock;
    static std::map<int, cudaMemPool_t> pools;
    cudaMemPoolProps properties = {};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    COALESCE_TRY(cudaGetDevice(&properties.location.id));
    const std::lock_guard<std::mutex> held(lock);
    cudaMemPool_t &known = pools[properties.location.id];
    if (unsigned long long kept_bytes = ~0ULL; !known) {
        COALESCE_TRY(cudaMemPoolCreate(&known, &properties));
        COALESCE_TRY(cudaMemPoolSetAttribute(known, cudaMemPoolAttrReleaseThreshold, &kept_bytes));
    }
    *pool = known;
    return cudaSuccess;
}

// The storage of one call. It is also an allocator for Thrust.
class scratch {
  public:
    using value_type = char;
    cudaStream_t stream;

    explicit scratch(cudaStream_t queue) : stream(queue) {}
    scratch(const scratch &) = delete;
    ~scratch() {
        for (void *const block : blocks)
            cudaFreeAsync(block, stream);
    }

    char *allocate(ptrdiff_t bytes) {
        cudaMemPool_t pool;
        void *block = nullptr;
        blocks.reserve(blocks.size() + 1);
        if (find_pool(&pool) != cudaSuccess ||
            cudaMallocFromPoolAsync(&block, bytes, pool, stream) != cudaSuccess) {
            cudaGetLastError();
            throw std::bad_alloc();
        }
        return static_cast<char *>(blocks.emplace_back(block));
    }
    void deallocate(char *, size_t) {}

    template <class T>
    T *take(size_t count) {
        return reinterpret_cast<T *>(allocate(static_cast<ptrdiff_t>(count * sizeof(T))));
    }

    template <class T>
    void copy(const T *from, T *to, size_t count) const {
        throw_on_error(
            cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDeviceToDevice, stream));
    }

    size_t read(const size_t *on_device) const {
        size_t value = 0;
        throw_on_error(
            cudaMemcpyAsync(&value, on_device, sizeof value, cudaMemcpyDeviceToHost, stream));
        throw_on_error(cudaStreamSynchronize(stream));
        return value;
    }

  private:
    std::vector<void *> blocks;
};

// Thrust lets a functor that only reads take a reference that is not const.
template <class T>
COALESCE_DEVICE T &unconst(const T &record) {
    return const_cast<T &>(record);
}

template <class T, class Compare>
struct compare_at {
    const T *records;
    Compare compare;
    __device__ bool operator()(unsigned a, unsigned b) const {
        return unconst(compare)(records[a], records[b]);
    }
};

template <class T>
void reorder(scratch &memory, T *records, T *spare, const unsigned *order, size_t n) {
    throw_on_error(
        permute<mapped::source>(records, order, spare, n, reach::anywhere, memory.stream));
    memory.copy(spare, records, n);
}

// `values` may be null. Narrow keys go through Thrust's passes beside the indices, so that it can
// still choose a radix sort.
template <class Key, class Value, class Compare>
void sort_by_indices(scratch &memory, Key *keys, Value *values, size_t n, Compare compare) {
    constexpr bool is_wide = sizeof(Key) > VECTOR_BYTES;
    unsigned *const order = memory.take<unsigned>(n);
    void *const spare = memory.take<char>(n * std::max(is_wide ? sizeof(Key) : 0, sizeof(Value)));
    throw_on_error(coalesce::tabulate(order, n, own_index{}, memory.stream));
    const auto policy = thrust::cuda::par_nosync(memory).on(memory.stream);
    if constexpr (is_wide) {
        thrust::stable_sort(policy, order, order + n, compare_at<Key, Compare>{keys, compare});
        reorder(memory, keys, static_cast<Key *>(spare), order, n);
    } else {
        thrust::stable_sort_by_key(policy, keys, keys + n, order, compare);
    }
    if (values)
        reorder(memory, values, static_cast<Value *>(spare), order, n);
}

template <bool Wanted, class Predicate>
struct where {
    Predicate predicate;
    template <class T>
    __device__ bool operator()(const T &record, size_t) {
        return static_cast<bool>(predicate(unconst(record))) == Wanted;
    }
};

template <class T, class Equal>
struct starts_a_run {
    const T *records;
    Equal equal;
    __device__ bool operator()(const T &record, size_t i) {
        const bool is_first_of_tile = i % (filter_shape<T>::steps * BLOCK_THREADS) == 0;
        return i == 0 ||
               !equal(unconst(is_first_of_tile ? records[i - 1] : __builtin_addressof(record)[-1]),
                      unconst(record));
    }
};

// Returns the count, on the device.
template <bool KeepsRest, class T, class Keep>
const size_t *filter_into(scratch &memory, const T *in, T *out, size_t n, Keep keep) {
    const size_t blocks = n / filter_shape<T>::value.records + 1;
    auto *const words = memory.take<progress>(blocks + 1);
    auto *const count = reinterpret_cast<size_t *>(words + blocks);
    throw_on_error(cudaMemsetAsync(words, 0, blocks * sizeof *words, memory.stream));
    throw_on_error(launch_filter<KeepsRest>(in, out, count, n, keep, words, memory.stream));
    return count;
}

// A block writes once all earlier ones have loaded their tiles and judged them. Until it has done
// so itself, the record before its tile can only be replaced by itself, so a predicate may read
// that too.
template <class T, class Keep>
size_t filter_in_place(scratch &memory, T *records, size_t n, Keep keep) {
    if constexpr (filter_shape<T>::is_staged) {
        return memory.read(filter_into<false>(memory, records, records, n, keep));
    } else {
        T *const spare = memory.take<T>(n);
        const size_t count = memory.read(filter_into<false>(memory, records, spare, n, keep));
        memory.copy(spare, records, count);
        return count;
    }
}

// Turns the records after `count` back into their order.
struct rest_reversed {
    const size_t *count;
    size_t n;
    __device__ size_t operator()(size_t i) const {
        return i < __ldg(count) ? i : n - 1 - (i - __ldg(count));
    }
};

template <class T, class Predicate>
size_t partition_records(scratch &memory, T *records, size_t n, Predicate predicate) {
    T *const spare = memory.take<T>(n);
    const size_t *const count =
        filter_into<true>(memory, records, spare, n, where<true, Predicate>{predicate});
    throw_on_error(gather_computed(spare, rest_reversed{count, n}, records, n, memory.stream));
    return memory.read(count);
}

// Neighbouring lanes exchange neighbouring chunks, so both ends are coalesced.
template <class Blob>
struct exchange_ends {
    Blob *records;
    size_t n;
    __device__ void operator()(size_t item) const {
        const size_t i = item / Blob::count, k = item % Blob::count;
        const auto early = records[i].chunks[k], late = records[n - 1 - i].chunks[k];
        records[i].chunks[k] = late, records[n - 1 - i].chunks[k] = early;
    }
};

template <class T>
void reverse_records(scratch &memory, T *records, size_t n) {
    throw_on_error(as_blobs(records, records, [&](auto *, auto *all) {
        using Blob = std::remove_pointer_t<decltype(all)>;
        return for_each_index(n / 2 * Blob::count, exchange_ends<Blob>{all, n}, memory.stream);
    }));
}

template <class T>
struct always {
    T value;
    __device__ T operator()(size_t) const { return value; }
};

template <class Out, class F>
struct result_as {
    F f;
    template <class In>
    __device__ Out operator()(const In &record) {
        return f(unconst(record));
    }
};

template <class F>
struct replaced_by {
    F f;
    template <class T>
    __device__ void operator()(T &record) {
        const T result = f(record);
        record = result;
    }
};

COALESCE_END
