// cudaMalloc, cudaMemcpy, cudaMemset and cudaFree for a coalesce::ptr. Sizes are in bytes of
// structs.
#ifndef COALESCE_V2_RUNTIME_CUH
#define COALESCE_V2_RUNTIME_CUH

#include "coalesce/core/convert.cuh"
#include "coalesce/core/ptr.cuh"

#ifdef __CUDACC__
namespace coalesce {
namespace v2 {

COALESCE_BEGIN_HIDDEN

// Both sides are in device memory.
template <bool FromStructs, class Q>
cudaError_t convert(basic_ptr<Q> records, const void *structs, size_t n, cudaStream_t stream) {
    constexpr unsigned threads = conversion<FromStructs, layout_of<Q>>::threads;
    place at = records.coalesce_place;
    size_t capacity = 512 * at.pairs + 256;
    void *arguments[] = {&at.memory, &capacity, &at.index, &structs, &n};
    const auto kernel = convert_kernel<FromStructs, layout_of<Q>>;
    return n == 0 ? cudaSuccess
                  : cudaLaunchKernel(reinterpret_cast<const void *>(kernel),
                                     static_cast<unsigned>((n + threads - 1) / threads), threads,
                                     arguments, 0, stream);
}

// One side of a copy. Each can put records `first` to `first + n` into structs on the device, or
// take them.
template <class Q>
struct side_in_layout {
    basic_ptr<Q> records;

    cudaError_t give(void *structs, size_t first, size_t n, cudaStream_t stream) const {
        return convert<false>(advanced(first), structs, n, stream);
    }
    cudaError_t take(const void *structs, size_t first, size_t n, cudaStream_t stream) const {
        return convert<true>(advanced(first), structs, n, stream);
    }
    ptr<Q> advanced(size_t by) const {
        return ptr<Q>(records.coalesce_place) + static_cast<ptrdiff_t>(by);
    }
};

template <class Q>
struct side_in_structs {
    const void *memory;

    cudaError_t give(void *structs, size_t first, size_t n, cudaStream_t stream) const {
        return cudaMemcpyAsync(structs, at(first), n * sizeof(Q), cudaMemcpyDefault, stream);
    }
    cudaError_t take(const void *structs, size_t first, size_t n, cudaStream_t stream) const {
        return cudaMemcpyAsync(at(first), structs, n * sizeof(Q), cudaMemcpyDefault, stream);
    }
    void *at(size_t record) const {
        return static_cast<char *>(const_cast<void *>(memory)) + record * sizeof(Q);
    }
};

template <class Q>
struct side_of_bytes {
    int value;

    cudaError_t give(void *structs, size_t first, size_t n, cudaStream_t stream) const {
        return first == 0 ? cudaMemsetAsync(structs, value, n * sizeof(Q), stream) : cudaSuccess;
    }
};

// In pieces that L2 holds, through memory from the stream-ordered pool.
template <class Q, class From, class To>
cudaError_t relay(From from, To to, size_t n, cudaStream_t stream) {
    const size_t most = (size_t{16} << 20) / sizeof(Q) / 256 * 256, piece = n < most ? n : most;
    void *structs = nullptr;
    cudaError_t status = n ? cudaMallocAsync(&structs, piece * sizeof(Q), stream) : cudaSuccess;
    for (size_t first = 0; first < n && status == cudaSuccess; first += piece) {
        const size_t count = n - first < piece ? n - first : piece;
        status = from.give(structs, first, count, stream);
        status = status != cudaSuccess ? status : to.take(structs, first, count, stream);
    }
    const cudaError_t freed = structs ? cudaFreeAsync(structs, stream) : cudaSuccess;
    return status != cudaSuccess ? status : freed;
}

// Whether these bytes are whole structs, inside the array as far as that is known.
template <class Q>
bool covers(const basic_ptr<Q> &records, size_t bytes) {
    const place at = records.coalesce_place;
    const size_t capacity = 512 * at.pairs + 256, first = static_cast<size_t>(at.index);
    return bytes % sizeof(Q) == 0 &&
           (bytes == 0 ||
            (at.memory && (access<Q>::is_whole ||
                           (first <= capacity && bytes / sizeof(Q) <= capacity - first))));
}

template <class Q>
void *plain_address(const basic_ptr<Q> &records) {
    return access<Q>::simplest(records.coalesce_place).memory;
}

template <class Q>
cudaError_t allocate(basic_ptr<Q> *records, size_t bytes, const cudaStream_t *stream) {
    const size_t n = bytes / sizeof(Q);
    if (!records || bytes % sizeof(Q) != 0)
        return cudaErrorInvalidValue;
    if (n > ~size_t{0} / 2 / layout_of<Q>::record_bytes)
        return cudaErrorMemoryAllocation;
    void *memory = nullptr;
    const cudaError_t status = stream ? cudaMallocAsync(&memory, ptr<Q>::bytes(n), *stream)
                                      : cudaMalloc(&memory, ptr<Q>::bytes(n));
    *records = ptr<Q>(memory, n);
    return status;
}

// A layout is converted on the device, so it has to lie there. With no stream, this waits as
// cudaMemcpy does.
template <bool FromStructs, class Q>
cudaError_t copy_structs(const basic_ptr<Q> &records, const void *structs, size_t bytes,
                         cudaMemcpyKind kind, const cudaStream_t *stream) {
    if (!covers(records, bytes))
        return cudaErrorInvalidValue;
    if (basic_ptr<Q>::coalesce_is_plain) {
        void *const own = plain_address(records), *const other = const_cast<void *>(structs);
        return stream
                   ? cudaMemcpyAsync(FromStructs ? own : other, FromStructs ? other : own, bytes,
                                     kind, *stream)
                   : cudaMemcpy(FromStructs ? own : other, FromStructs ? other : own, bytes, kind);
    }
    if (kind == cudaMemcpyHostToHost ||
        kind == (FromStructs ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice))
        return cudaErrorInvalidMemcpyDirection;
    const cudaStream_t queue = stream ? *stream : nullptr;
    const side_in_layout<Q> inside = {records};
    const side_in_structs<Q> outside = {structs};
    const cudaError_t status = FromStructs ? relay<Q>(outside, inside, bytes / sizeof(Q), queue)
                                           : relay<Q>(inside, outside, bytes / sizeof(Q), queue);
    return status != cudaSuccess || stream || kind == cudaMemcpyDeviceToDevice
               ? status
               : cudaStreamSynchronize(queue);
}

template <class T, class Q>
cudaError_t copy_between(const basic_ptr<T> &to, const basic_ptr<Q> &from, size_t bytes,
                         cudaMemcpyKind kind, const cudaStream_t *stream) {
    static_assert(std::is_same<T, typename std::remove_const<Q>::type>::value,
                  "Both pointers must be to one struct, and the first not const.");
    if (!covers(to, bytes) || !covers(from, bytes))
        return cudaErrorInvalidValue;
    if (basic_ptr<T>::coalesce_is_plain)
        return copy_structs<true>(to, plain_address(from), bytes, kind, stream);
    if (kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
        return cudaErrorInvalidMemcpyDirection;
    return relay<T>(side_in_layout<Q>{from}, side_in_layout<T>{to}, bytes / sizeof(T),
                    stream ? *stream : nullptr);
}

template <class T>
cudaError_t fill_bytes(const basic_ptr<T> &records, int value, size_t bytes, cudaStream_t stream) {
    if (!covers(records, bytes))
        return cudaErrorInvalidValue;
    if (access<T>::is_whole)
        return cudaMemsetAsync(plain_address(records), value,
                               bytes / sizeof(T) * layout_of<T>::record_bytes, stream);
    return relay<T>(side_of_bytes<T>{value}, side_in_layout<T>{records}, bytes / sizeof(T), stream);
}

// As with a raw pointer, only an array's start can be freed.
template <class Q>
cudaError_t release(const basic_ptr<Q> &records, const cudaStream_t *stream) {
    const place at = access<Q>::simplest(records.coalesce_place);
    if (at.index != 0)
        return cudaErrorInvalidValue;
    return stream ? cudaFreeAsync(at.memory, *stream) : cudaFree(at.memory);
}

COALESCE_END_HIDDEN

} // namespace v2
} // namespace coalesce

// clang-format off
#define COALESCE_PTR const coalesce::v2::basic_ptr
#define COALESCE_WRITABLE template <class T, coalesce::v2::only_if<!std::is_const<T>::value> = 0> static cudaError_t
template <class Q> static cudaError_t cudaMalloc(coalesce::v2::basic_ptr<Q> *p, size_t bytes) {
    return coalesce::v2::allocate(p, bytes, nullptr);
}
template <class Q> static cudaError_t cudaMalloc(coalesce::v2::pointer_address<Q> p, size_t bytes) {
    return coalesce::v2::allocate(p.get(), bytes, nullptr);
}
template <class Q> static cudaError_t cudaMallocAsync(coalesce::v2::basic_ptr<Q> *p, size_t bytes, cudaStream_t stream) {
    return coalesce::v2::allocate(p, bytes, &stream);
}
template <class Q> static cudaError_t cudaMallocAsync(coalesce::v2::pointer_address<Q> p, size_t bytes, cudaStream_t stream) {
    return coalesce::v2::allocate(p.get(), bytes, &stream);
}
template <class Q> static cudaError_t cudaFree(COALESCE_PTR<Q> &p) {
    return coalesce::v2::release(p, nullptr);
}
template <class Q> static cudaError_t cudaFreeAsync(COALESCE_PTR<Q> &p, cudaStream_t stream) {
    return coalesce::v2::release(p, &stream);
}
COALESCE_WRITABLE cudaMemcpy(COALESCE_PTR<T> &to, const void *from, size_t bytes, cudaMemcpyKind kind) {
    return coalesce::v2::copy_structs<true>(to, from, bytes, kind, nullptr);
}
template <class Q> static cudaError_t cudaMemcpy(void *to, COALESCE_PTR<Q> &from, size_t bytes, cudaMemcpyKind kind) {
    return coalesce::v2::copy_structs<false>(from, to, bytes, kind, nullptr);
}
template <class T, class Q> static cudaError_t cudaMemcpy(COALESCE_PTR<T> &to, COALESCE_PTR<Q> &from, size_t bytes, cudaMemcpyKind kind) {
    return coalesce::v2::copy_between(to, from, bytes, kind, nullptr);
}
COALESCE_WRITABLE cudaMemcpyAsync(COALESCE_PTR<T> &to, const void *from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream = nullptr) {
    return coalesce::v2::copy_structs<true>(to, from, bytes, kind, &stream);
}
template <class Q> static cudaError_t cudaMemcpyAsync(void *to, COALESCE_PTR<Q> &from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream = nullptr) {
    return coalesce::v2::copy_structs<false>(from, to, bytes, kind, &stream);
}
template <class T, class Q> static cudaError_t cudaMemcpyAsync(COALESCE_PTR<T> &to, COALESCE_PTR<Q> &from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream = nullptr) {
    return coalesce::v2::copy_between(to, from, bytes, kind, &stream);
}
COALESCE_WRITABLE cudaMemset(COALESCE_PTR<T> &p, int value, size_t bytes) {
    return coalesce::v2::fill_bytes(p, value, bytes, nullptr);
}
COALESCE_WRITABLE cudaMemsetAsync(COALESCE_PTR<T> &p, int value, size_t bytes, cudaStream_t stream = nullptr) {
    return coalesce::v2::fill_bytes(p, value, bytes, stream);
}
#undef COALESCE_PTR
#undef COALESCE_WRITABLE
// clang-format on
#endif

#endif
