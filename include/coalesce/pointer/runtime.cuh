// cudaMalloc, cudaMemcpy, cudaMemset and cudaFree for a coalesce::ptr. Sizes are in bytes of
// structs.
#pragma once

#include "coalesce/pointer/convert.cuh"
#include "coalesce/pointer/ptr.cuh"

#ifdef __CUDACC__
COALESCE_BEGIN(coalesce::drop_in)

// These two are for the C names. `memory` holds n records in the layout.
template <class T>
cudaError_t from_structs(void *memory, const T *structs, size_t n, cudaStream_t stream) {
    return convert<direction::from_structs, table_of<T>>(cursor::first_of(memory, n), structs, n,
                                                         stream);
}

template <class T>
cudaError_t to_structs(void *memory, T *structs, size_t n, cudaStream_t stream) {
    return convert<direction::to_structs, table_of<T>>(cursor::first_of(memory, n), structs, n,
                                                       stream);
}

// One side of a copy. Each can put records `first` to `first + n` into structs on the device, or
// take them.
template <class Record>
struct side_in_layout {
    basic_ptr<Record> records;

    cudaError_t give(void *structs, size_t first, size_t n, cudaStream_t stream) const {
        return convert<direction::to_structs, table_of<Record>>(advanced(first), structs, n,
                                                                stream);
    }
    cudaError_t take(const void *structs, size_t first, size_t n, cudaStream_t stream) const {
        return convert<direction::from_structs, table_of<Record>>(advanced(first), structs, n,
                                                                  stream);
    }
    cursor advanced(size_t by) const {
        return records.coalesce_cursor.advanced(static_cast<ptrdiff_t>(by));
    }
};

template <class Record>
struct side_in_structs {
    const void *memory;

    cudaError_t give(void *structs, size_t first, size_t n, cudaStream_t stream) const {
        return cudaMemcpyAsync(structs, at(first), n * sizeof(Record), cudaMemcpyDefault, stream);
    }
    cudaError_t take(const void *structs, size_t first, size_t n, cudaStream_t stream) const {
        return cudaMemcpyAsync(at(first), structs, n * sizeof(Record), cudaMemcpyDefault, stream);
    }
    void *at(size_t record) const {
        return static_cast<char *>(const_cast<void *>(memory)) + record * sizeof(Record);
    }
};

template <class Record>
struct side_of_bytes {
    int value;

    cudaError_t give(void *structs, size_t first, size_t n, cudaStream_t stream) const {
        return first == 0 ? cudaMemsetAsync(structs, value, n * sizeof(Record), stream)
                          : cudaSuccess;
    }
};

// In pieces that L2 holds. A GPU without memory pools has to wait for them.
template <class Record, class From, class To>
cudaError_t relay(From from, To to, size_t n, cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    size_t cached_bytes = 0;
    int has_pools = 0;
    COALESCE_TRY(detail::find_cached_bytes(&cached_bytes));
    COALESCE_TRY(detail::ask_the_card(cudaDevAttrMemoryPoolsSupported, &has_pools));
    const size_t piece =
        std::min(n, std::max<size_t>(cached_bytes / sizeof(Record) / 256, 1) * 256);
    void *structs = nullptr;
    COALESCE_TRY(has_pools ? cudaMallocAsync(&structs, piece * sizeof(Record), stream)
                           : cudaMalloc(&structs, piece * sizeof(Record)));
    cudaError_t status = cudaSuccess;
    for (size_t first = 0; first < n && status == cudaSuccess; first += piece) {
        const size_t count = n - first < piece ? n - first : piece;
        status = from.give(structs, first, count, stream);
        status = status != cudaSuccess ? status : to.take(structs, first, count, stream);
    }
    const cudaError_t waited = has_pools ? cudaSuccess : cudaStreamSynchronize(stream);
    const cudaError_t freed = has_pools ? cudaFreeAsync(structs, stream) : cudaFree(structs);
    return status != cudaSuccess ? status : waited != cudaSuccess ? waited : freed;
}

// Whether these bytes are whole structs, inside the array as far as that is known.
template <class Record>
bool covers(const basic_ptr<Record> &records, size_t bytes) {
    const cursor at = records.coalesce_cursor;
    const auto first = static_cast<size_t>(at.index);
    const bool is_inside =
        first <= at.capacity() && bytes / sizeof(Record) <= at.capacity() - first;
    return bytes % sizeof(Record) == 0 &&
           (bytes == 0 || (at.memory && (access<Record>::is_whole || is_inside)));
}

template <class Record>
void *plain_address(const basic_ptr<Record> &records) {
    return access<Record>::simplest(records.coalesce_cursor).memory;
}

// `call` is one of CUDA's allocating functions, and `rest` its arguments after the size.
template <class Record, class... Rest>
cudaError_t allocate(basic_ptr<Record> *records, size_t bytes,
                     cudaError_t (*call)(void **, size_t, Rest...), Rest... rest) {
    const size_t n = bytes / sizeof(Record);
    if (!records || bytes % sizeof(Record) != 0)
        return cudaErrorInvalidValue;
    if (n > ~size_t{0} / 2 / layout_of<Record>::record_bytes)
        return cudaErrorMemoryAllocation;
    void *memory = nullptr;
    const cudaError_t status = call(&memory, ptr<Record>::bytes(n), rest...);
    *records = ptr<Record>(memory, n);
    return status;
}

// A layout is converted by a kernel, which cannot reach the host's ordinary memory.
template <class Record>
cudaError_t check_reach(const basic_ptr<Record> &records, size_t bytes) {
    if (bytes == 0)
        return cudaSuccess;
    cudaPointerAttributes attributes = {};
    COALESCE_TRY(cudaPointerGetAttributes(&attributes, records.memory()));
    return attributes.type == cudaMemoryTypeUnregistered ? cudaErrorInvalidMemcpyDirection
                                                         : cudaSuccess;
}

// With no stream, a copy waits as cudaMemcpy does.
inline cudaError_t end_copy(cudaMemcpyKind kind, const cudaStream_t *stream) {
    return stream || kind == cudaMemcpyDeviceToDevice ? cudaSuccess
                                                      : cudaStreamSynchronize(nullptr);
}

template <bool FromStructs, class Record>
cudaError_t copy_structs(const basic_ptr<Record> &records, const void *structs, size_t bytes,
                         cudaMemcpyKind kind, const cudaStream_t *stream) {
    if (!covers(records, bytes))
        return cudaErrorInvalidValue;
    if constexpr (basic_ptr<Record>::coalesce_is_plain) {
        void *const to = FromStructs ? plain_address(records) : const_cast<void *>(structs);
        const void *const from = FromStructs ? structs : plain_address(records);
        return stream ? cudaMemcpyAsync(to, from, bytes, kind, *stream)
                      : cudaMemcpy(to, from, bytes, kind);
    } else {
        COALESCE_TRY(check_reach(records, bytes));
        const cudaStream_t queue = stream ? *stream : nullptr;
        const side_in_layout<Record> inside = {records};
        const side_in_structs<Record> outside = {structs};
        COALESCE_TRY(FromStructs ? relay<Record>(outside, inside, bytes / sizeof(Record), queue)
                                 : relay<Record>(inside, outside, bytes / sizeof(Record), queue));
        return drop_in::end_copy(kind, stream);
    }
}

template <class T, class Record>
cudaError_t copy_between(const basic_ptr<T> &to, const basic_ptr<Record> &from, size_t bytes,
                         cudaMemcpyKind kind, const cudaStream_t *stream) {
    static_assert(std::is_same_v<T, std::remove_const_t<Record>>,
                  "Both pointers must be to one struct, and the first not const.");
    if (!covers(to, bytes) || !covers(from, bytes))
        return cudaErrorInvalidValue;
    if constexpr (basic_ptr<T>::coalesce_is_plain) {
        return copy_structs<true>(to, plain_address(from), bytes, kind, stream);
    } else {
        COALESCE_TRY(check_reach(to, bytes));
        COALESCE_TRY(check_reach(from, bytes));
        COALESCE_TRY(relay<T>(side_in_layout<Record>{from}, side_in_layout<T>{to},
                              bytes / sizeof(T), stream ? *stream : nullptr));
        return drop_in::end_copy(kind, stream);
    }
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
template <class Record, class... Rest>
cudaError_t release(const basic_ptr<Record> &records, cudaError_t (*call)(void *, Rest...),
                    Rest... rest) {
    const cursor at = access<Record>::simplest(records.coalesce_cursor);
    return at.index == 0 ? call(at.memory, rest...) : cudaErrorInvalidValue;
}

COALESCE_END

// clang-format off
#define COALESCE_PTR const coalesce::drop_in::basic_ptr
#define COALESCE_WRITABLE template <class T, coalesce::detail::only_if<!std::is_const_v<T>> = 0> static cudaError_t
#define COALESCE_LIST(...) __VA_ARGS__
// &p is a pointer_address, and the address of a member or an element that holds a ptr may be plain.
#define COALESCE_ALLOCATOR(name, parameters, arguments) \
    template <class Record> static cudaError_t name(coalesce::drop_in::basic_ptr<Record> *p, COALESCE_LIST parameters) { \
        return coalesce::drop_in::allocate(p, bytes, COALESCE_LIST arguments); \
    } \
    template <class Record> static cudaError_t name(coalesce::drop_in::pointer_address<Record> p, COALESCE_LIST parameters) { \
        return coalesce::drop_in::allocate(p.get(), bytes, COALESCE_LIST arguments); \
    }
namespace coalesce::drop_in {
template <class... Rest> using allocator = cudaError_t (*)(void **, size_t, Rest...);
}
COALESCE_ALLOCATOR(cudaMalloc, (size_t bytes), (coalesce::drop_in::allocator<>{::cudaMalloc}))
COALESCE_ALLOCATOR(cudaMallocAsync, (size_t bytes, cudaStream_t stream), (coalesce::drop_in::allocator<cudaStream_t>{::cudaMallocAsync}, stream))
COALESCE_ALLOCATOR(cudaMallocManaged, (size_t bytes, unsigned flags = cudaMemAttachGlobal), (coalesce::drop_in::allocator<unsigned>{::cudaMallocManaged}, flags))
COALESCE_ALLOCATOR(cudaMallocHost, (size_t bytes, unsigned flags = 0), (coalesce::drop_in::allocator<unsigned>{::cudaHostAlloc}, flags))
COALESCE_ALLOCATOR(cudaHostAlloc, (size_t bytes, unsigned flags), (coalesce::drop_in::allocator<unsigned>{::cudaHostAlloc}, flags))
template <class Record> static cudaError_t cudaFreeHost(COALESCE_PTR<Record> &p) {
    return coalesce::drop_in::release(p, static_cast<cudaError_t (*)(void *)>(::cudaFreeHost));
}
template <class Record> static cudaError_t cudaFree(COALESCE_PTR<Record> &p) {
    return coalesce::drop_in::release(p, static_cast<cudaError_t (*)(void *)>(::cudaFree));
}
template <class Record> static cudaError_t cudaFreeAsync(COALESCE_PTR<Record> &p, cudaStream_t stream) {
    return coalesce::drop_in::release(p, static_cast<cudaError_t (*)(void *, cudaStream_t)>(::cudaFreeAsync), stream);
}
COALESCE_WRITABLE cudaMemcpy(COALESCE_PTR<T> &to, const void *from, size_t bytes, cudaMemcpyKind kind) {
    return coalesce::drop_in::copy_structs<true>(to, from, bytes, kind, nullptr);
}
template <class Record> static cudaError_t cudaMemcpy(void *to, COALESCE_PTR<Record> &from, size_t bytes, cudaMemcpyKind kind) {
    return coalesce::drop_in::copy_structs<false>(from, to, bytes, kind, nullptr);
}
template <class T, class Record> static cudaError_t cudaMemcpy(COALESCE_PTR<T> &to, COALESCE_PTR<Record> &from, size_t bytes, cudaMemcpyKind kind) {
    return coalesce::drop_in::copy_between(to, from, bytes, kind, nullptr);
}
COALESCE_WRITABLE cudaMemcpyAsync(COALESCE_PTR<T> &to, const void *from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream = nullptr) {
    return coalesce::drop_in::copy_structs<true>(to, from, bytes, kind, &stream);
}
template <class Record> static cudaError_t cudaMemcpyAsync(void *to, COALESCE_PTR<Record> &from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream = nullptr) {
    return coalesce::drop_in::copy_structs<false>(from, to, bytes, kind, &stream);
}
template <class T, class Record> static cudaError_t cudaMemcpyAsync(COALESCE_PTR<T> &to, COALESCE_PTR<Record> &from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream = nullptr) {
    return coalesce::drop_in::copy_between(to, from, bytes, kind, &stream);
}
COALESCE_WRITABLE cudaMemset(COALESCE_PTR<T> &p, int value, size_t bytes) {
    return coalesce::drop_in::fill_bytes(p, value, bytes, nullptr);
}
COALESCE_WRITABLE cudaMemsetAsync(COALESCE_PTR<T> &p, int value, size_t bytes, cudaStream_t stream = nullptr) {
    return coalesce::drop_in::fill_bytes(p, value, bytes, stream);
}
#undef COALESCE_ALLOCATOR
#undef COALESCE_LIST
#undef COALESCE_PTR
#undef COALESCE_WRITABLE
// clang-format on
#endif
