// The temporary storage of a call that coalesce::par has taken over.
#pragma once

#include "coalesce/detail/launch.cuh"

#include <map>
#include <mutex>
#include <new>
#include <utility>
#include <vector>

#include <thrust/memory.h>
#include <thrust/system/cuda/error.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/system_error.h>

COALESCE_BEGIN(coalesce::detail)

// A program may have wrapped Thrust in a namespace of its own.
namespace thrust = THRUST_NS_QUALIFIER;

inline void throw_on_error(cudaError_t status) {
    if (status == cudaSuccess)
        return;
    cudaGetLastError(); // As in Thrust, an error is reported once.
    throw thrust::system_error(status, thrust::cuda_category(), "coalesce::par failed");
}

// One block of device memory stays allocated between calls. A call borrows it, so one that runs at
// the same time on another thread gets a block of its own.
class kept_block {
  public:
    kept_block() = default;
    kept_block(const kept_block &) = delete;
    ~kept_block() {
        if (!memory)
            return;
        const std::lock_guard<std::mutex> held(lock());
        if (!idle_blocks().emplace(context, memory).second)
            cudaFree(memory);
    }

    // Returns null if the block has no room for that.
    char *take(size_t bytes) {
        constexpr size_t alignment = 256;
        if (bytes > tuning::kept_bytes - used || !borrow(true))
            return nullptr;
        char *const taken = memory + used;
        used += (bytes + alignment - 1) / alignment * alignment;
        return taken;
    }

    void give_up() {
        if (borrow(false))
            detail::throw_on_error(cudaFree(std::exchange(memory, nullptr)));
    }

  private:
    unsigned long long context = 0;
    char *memory = nullptr;
    size_t used = 0;

    static std::mutex &lock() {
        static std::mutex mutex;
        return mutex;
    }

    // This is never destroyed, as the destructor of a static object may still make a call.
    static std::map<unsigned long long, char *> &idle_blocks() {
        static auto *const blocks = new std::map<unsigned long long, char *>;
        return *blocks;
    }

    bool borrow(bool may_allocate) {
        if (memory)
            return true;
        // Each context has its own default stream, so a block is not found again on another device,
        // or after cudaDeviceReset has freed it.
        detail::throw_on_error(cudaStreamGetId(cudaStreamLegacy, &context));
        if (const std::lock_guard<std::mutex> held(lock());
            auto idle = idle_blocks().extract(context))
            memory = idle.mapped();
        if (!memory && may_allocate && cudaMalloc(&memory, tuning::kept_bytes) != cudaSuccess) {
            cudaGetLastError();
            memory = nullptr;
        }
        return memory != nullptr;
    }
};

// It is also an allocator for Thrust. `Thrusts` is the policy of Thrust's own that ours stands on,
// which has the stream and any allocator that the user gave.
template <class Thrusts>
class scratch {
  public:
    using value_type = char;
    cudaStream_t stream;

    scratch(const Thrusts &thrusts, cudaStream_t queue, bool may_keep)
        : stream(queue), source(thrusts), keeps(may_keep) {}
    scratch(const scratch &) = delete;

    ~scratch() {
        try {
            release();
        } catch (const std::exception &) { // NOLINT(bugprone-empty-catch)
            // Only a device that has failed gets here, and that has been thrown already.
        }
    }

    // Throws std::bad_alloc if there is no memory.
    char *allocate(ptrdiff_t bytes) {
        if (char *const small = keeps ? kept.take(static_cast<size_t>(bytes)) : nullptr)
            return small;
        buffers.reserve(buffers.size() + 1);
        const buffer taken = thrust::get_temporary_buffer<char>(source, bytes);
        if (taken.second < bytes)
            throw std::bad_alloc();
        buffers.push_back(taken);
        return thrust::raw_pointer_cast(taken.first);
    }

    // The stream's work may still use it, so all is freed at the end.
    void deallocate(char *, size_t) {}

    template <class T>
    T *take(size_t count) {
        // A user's allocator may align to less than the records or the bulk copies need.
        char *const bytes = allocate(static_cast<ptrdiff_t>(count * sizeof(T) + line_bytes));
        return reinterpret_cast<T *>(bytes + (0 - address_of(bytes)) % line_bytes);
    }

    // Leaves Thrust all the memory that it would have had without us.
    void make_room() {
        release();
        kept.give_up();
    }

    template <class T>
    void copy(const T *from, T *to, size_t count) const {
        detail::throw_on_error(
            cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, stream));
    }

    size_t read(const size_t *on_device) const {
        size_t value = 0;
        copy(on_device, &value, 1);
        detail::throw_on_error(cudaStreamSynchronize(stream));
        return value;
    }

  private:
    using buffer = decltype(thrust::get_temporary_buffer<char>(std::declval<Thrusts &>(), 0));
    Thrusts source;
    bool keeps;
    kept_block kept;
    std::vector<buffer> buffers;

    void release() {
        if (std::uncaught_exceptions() > 0 || !buffers.empty())
            detail::throw_on_error(cudaStreamSynchronize(stream));
        for (const buffer &taken : std::exchange(buffers, {}))
            thrust::return_temporary_buffer(source, taken.first, taken.second);
    }
};

COALESCE_END
