// Conversions on the GPU, and coalesce::array<T>.
#pragma once

#include <stdexcept>

#include "tools/advise/emitted/pointer.cuh"

#ifdef __CUDACC__
namespace coalesce {
namespace drop_in {

// A block's records in shared memory, a word further on after every 128 bytes, so that lanes at any
// stride spread over the banks. A warp moves 512 contiguous bytes at a time between it and DRAM.
struct stage {
    unsigned *words;

    __device__ unsigned char *at(unsigned byte) const {
        return reinterpret_cast<unsigned char *>(words + byte / 128) + byte;
    }

    template <unsigned Threads>
    __device__ void clear(unsigned count) const {
        for (unsigned k = threadIdx.x; k < count; k += Threads)
            words[k] = 0;
        __syncthreads();
    }

    template <bool In, unsigned Size>
    __device__ void move(unsigned char *value, unsigned byte, bool is_aligned) const {
        constexpr unsigned piece = Size < 4 ? Size : 4;
        for (unsigned done = 0; done < Size && is_aligned; done += piece)
            copy_bytes<piece>(In ? at(byte + done) : value + done,
                              In ? value + done : at(byte + done), true);
        for (unsigned done = 0; done < Size && !is_aligned; done++)
            *(In ? at(byte + done) : value + done) = *(In ? value + done : at(byte + done));
    }

    // `count` of a block's `Threads` structs, which are all there and aligned if `InVectors`.
    template <bool In, bool InVectors, unsigned Threads, unsigned Stride>
    __device__ void move_span(unsigned char *global, unsigned byte, unsigned count) const {
        if (InVectors)
            move_vectors<In, Threads, Stride>(global, byte);
        else
            move_bytes<In, Threads>(global, byte, count * Stride);
    }

    template <bool In, unsigned Threads>
    __device__ void move_bytes(unsigned char *global, unsigned byte, unsigned bytes) const {
        for (unsigned done = threadIdx.x; done < bytes; done += Threads)
            move<In, 1>(global + done, byte + done, true);
    }

    template <bool In, unsigned Threads, unsigned Stride>
    __device__ void move_vectors(unsigned char *global, unsigned byte) const {
#pragma unroll
        for (unsigned step = 0; step < (Stride + 15) / 16; step++) {
            // Spare threads repeat the last vector: without a branch,
            // all loads are in flight together.
            const unsigned last = Threads * Stride / 16 - 1, own = step * Threads + threadIdx.x;
            const unsigned k = (step + 1) * Threads <= last + 1 || own < last ? own : last;
            uint4 &outside = reinterpret_cast<uint4 *>(global)[k];
            unsigned *const inside = reinterpret_cast<unsigned *>(at(byte + 16 * k));
            const uint4 vector = In ? __ldg(&outside) : uint4();
            if (In && k == own) {
                inside[0] = vector.x, inside[1] = vector.y, inside[2] = vector.z,
                inside[3] = vector.w;
            } else if (k == own) {
                outside = make_uint4(inside[0], inside[1], inside[2], inside[3]);
            }
        }
    }
};

// The structs are staged, and so is each group that is an array of structs. Columns and tiles are
// coalesced as they are. Records too wide for shared memory go straight from one to the other.
template <class T>
struct conversion {
    static constexpr unsigned staged_bytes = sizeof(T) + layout_of<T>::staged_bytes;
    static constexpr bool is_staged = staged_bytes <= 1400;
    static constexpr unsigned threads = !is_staged || staged_bytes <= 176 ? 128
                                        : staged_bytes <= 352             ? 64
                                                                          : 32;
    static constexpr unsigned words = is_staged ? threads * staged_bytes / 128 * 33 + 33 : 1;
};

template <class T, bool FromStructs>
struct scalar_mover {
    stage staged;
    place record;

    template <unsigned Size>
    __device__ void move(spot where, unsigned offset) const {
        alignas(Size) unsigned char value[Size];
        const unsigned in_struct = threadIdx.x * sizeof(T) + offset;
        const unsigned in_group = conversion<T>::threads * (sizeof(T) + where.staged_before) +
                                  threadIdx.x * where.stride + where.offset;
        const bool struct_is_aligned = (sizeof(T) | offset) % (Size < 4 ? Size : 4) == 0,
                   is_aligned = where.align >= Size;
        if (FromStructs)
            staged.move<false, Size>(value, in_struct, struct_is_aligned);
        if (where.staged_before >= 0)
            staged.move<FromStructs, Size>(value, in_group, is_aligned);
        else
            copy_bytes<Size>(FromStructs ? address(record, where) : value,
                             FromStructs ? value : address(record, where), is_aligned);
        if (!FromStructs)
            staged.move<true, Size>(value, in_struct, struct_is_aligned);
    }
};

template <class T, bool In, bool InVectors>
struct group_mover {
    stage staged;
    place first;
    unsigned count;

    template <unsigned Before, unsigned Stride, unsigned StagedBefore>
    __device__ void move() const {
        constexpr unsigned threads = conversion<T>::threads;
        staged.move_span<In, InVectors, threads, Stride>(
            address(first, {Before, Stride, 1, 0, 1, 0, 1, 0, false}),
            threads * (sizeof(T) + StagedBefore), count);
    }
};

template <bool FromStructs, bool InVectors, class T>
__device__ void convert_staged(stage staged, ptr<T> first, unsigned char *structs, unsigned count) {
    constexpr unsigned threads = conversion<T>::threads;
    const place start = first.coalesce_place, own = (first + threadIdx.x).coalesce_place;
    if (FromStructs)
        staged.move_span<true, InVectors, threads, sizeof(T)>(structs, 0, count);
    else
        layout_of<T>::each_staged_group(group_mover<T, true, InVectors>{staged, start, count});
    if (FromStructs || layout_of<T>::staged_bytes > 0)
        __syncthreads();
    if (threadIdx.x < count)
        element<T>(own, 0).coalesce_each(scalar_mover<T, FromStructs>{staged, own});
    __syncthreads();
    if (FromStructs)
        layout_of<T>::each_staged_group(group_mover<T, false, InVectors>{staged, start, count});
    else
        staged.move_span<false, InVectors, threads, sizeof(T)>(structs, 0, count);
}

template <bool FromStructs, class T>
__global__ void __launch_bounds__(conversion<T>::threads)
    convert_kernel(ptr<T> records, T *structs, size_t n) {
    constexpr unsigned threads = conversion<T>::threads;
    const size_t first = blockIdx.x * size_t{threads};
    const unsigned count = n - first < threads ? static_cast<unsigned>(n - first) : threads;
    unsigned char *const bytes = reinterpret_cast<unsigned char *>(structs + first);
    if (!conversion<T>::is_staged) {
        const element<T> own((records + first + threadIdx.x).coalesce_place, 0);
        if (threadIdx.x < count && FromStructs)
            own.coalesce_write(bytes + threadIdx.x * sizeof(T), nullptr);
        else if (threadIdx.x < count)
            own.coalesce_read(bytes + threadIdx.x * sizeof(T));
        return;
    }
    __shared__ unsigned words[conversion<T>::words];
    if (layout_of<T>::has_holes)
        stage{words}.clear<threads>(conversion<T>::words);
    if (count == threads && reinterpret_cast<size_t>(bytes) % 16 == 0)
        convert_staged<FromStructs, true>({words}, records + first, bytes, count);
    else
        convert_staged<FromStructs, false>({words}, records + first, bytes, count);
}

template <bool FromStructs, class T>
cudaError_t convert(ptr<T> records, T *structs, size_t n, cudaStream_t stream) {
    constexpr unsigned threads = conversion<T>::threads;
    if (n > 0)
        convert_kernel<FromStructs>
            <<<static_cast<unsigned>((n + threads - 1) / threads), threads, 0, stream>>>(
                records, structs, n);
    return cudaGetLastError();
}

} // namespace drop_in

// n records in device memory, all bytes zero at first. A CUDA error is thrown as a
// std::runtime_error.
template <class T>
class array {
  public:
    array() = default;
    explicit array(size_t n) : count(n) {
        if (n > ~size_t{0} / 2 / ptr<T>::bytes(1) * 256)
            check(cudaErrorMemoryAllocation);
        check(cudaMalloc(&owned.memory, ptr<T>::bytes(n)));
        if (n > 0)
            check(cudaMemset(owned.memory, 0, ptr<T>::bytes(n)));
    }
    array(array &&other) noexcept { *this = static_cast<array &&>(other); }
    array &operator=(array &&other) noexcept {
        std::swap(owned.memory, other.owned.memory);
        std::swap(count, other.count);
        return *this;
    }

    ptr<T> data() { return {owned.memory, count}; }
    ptr<const T> data() const { return {owned.memory, count}; }
    size_t size() const { return count; }

    // All the records, from and to ordinary structs on the host or the device. Both wait.
    void upload(const T *structs) { transfer<true>(const_cast<T *>(structs)); }
    void download(T *structs) const { transfer<false>(structs); }

  private:
    struct allocation {
        void *memory = nullptr;
        ~allocation() {
            if (memory)
                cudaFree(memory);
        }
    };

    static void check(cudaError_t status) {
        if (status != cudaSuccess)
            throw std::runtime_error(cudaGetErrorString(status));
    }

    // In pieces, so that it needs little memory beside the array.
    template <bool Up>
    void transfer(T *structs) const {
        const size_t piece = (size_t{64} << 20) / sizeof(T) / 256 * 256;
        if (drop_in::element<T>::coalesce_is_whole && ptr<T>::bytes(1) == 256 * sizeof(T) &&
            count > 0) {
            void *const outside = structs;
            check(cudaMemcpy(Up ? owned.memory : outside, Up ? outside : owned.memory,
                             count * sizeof(T), cudaMemcpyDefault));
            return check(cudaStreamSynchronize(nullptr));
        }
        allocation staging;
        check(cudaMalloc(&staging.memory, (count < piece ? count : piece) * sizeof(T)));
        for (size_t first = 0; first < count; first += piece) {
            const size_t n = count - first < piece ? count - first : piece;
            if (Up)
                check(
                    cudaMemcpy(staging.memory, structs + first, n * sizeof(T), cudaMemcpyDefault));
            check(drop_in::convert<Up>(ptr<T>(owned.memory, count) + first,
                                       static_cast<T *>(staging.memory), n, nullptr));
            if (!Up)
                check(cudaMemcpy(static_cast<void *>(structs + first), staging.memory,
                                 n * sizeof(T), cudaMemcpyDefault));
        }
        check(cudaStreamSynchronize(nullptr));
    }

    allocation owned;
    size_t count = 0;
};

} // namespace coalesce
#endif
