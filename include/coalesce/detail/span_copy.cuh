// Moves contiguous spans between global and shared memory, for a whole block.
//
// `spans` is a function that calls its argument with (destination, source, bytes) for each span;
// all three are multiples of 16. From Hopper on, one thread hands the spans to the bulk copy
// engine and no register is involved. Before, a warp moves 512 contiguous bytes at a time.
#pragma once

#include "coalesce/detail/blocks.cuh"

namespace coalesce::detail {

COALESCE_DEVICE unsigned shared_address(const void *pointer) {
    return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

#if __CUDA_ARCH__ >= 900

// Orders this thread's ordinary accesses before later bulk copies, which are in another proxy.
COALESCE_DEVICE void fence_bulk_copies() {
    asm volatile("fence.proxy.async;" ::: "memory");
}

COALESCE_DEVICE void start_bulk_load(void *to, const void *from, unsigned bytes, unsigned barrier) {
// On sm_120 a load into shared::cluster becomes a call into the driver.
// Older toolkits have no other.
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
#define COALESCE_BULK_TARGET "shared::cta"
#else
#define COALESCE_BULK_TARGET "shared::cluster"
#endif
    asm volatile("cp.async.bulk." COALESCE_BULK_TARGET ".global.mbarrier::complete_tx::bytes"
                 " [%0], [%1], %2, [%3];" ::"r"(shared_address(to)),
                 "l"(from), "r"(bytes), "r"(barrier)
                 : "memory");
#undef COALESCE_BULK_TARGET
}

// Returns once every thread can read the spans, which add up to `total_bytes`.
template <class Spans>
COALESCE_DEVICE void copy_spans_in(unsigned total_bytes, Spans spans) {
    __shared__ unsigned long long arrival;
    const unsigned barrier = shared_address(&arrival);
    if (thread_rank() == 0) {
        asm volatile("mbarrier.init.shared.b64 [%0], 1;\n"
                     "fence.proxy.async.shared::cta;\n"
                     "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier),
                     "r"(total_bytes)
                     : "memory");
        spans([&](void *to, const void *from, unsigned bytes) {
            start_bulk_load(to, from, bytes, barrier);
        });
        for (unsigned arrived = 0; !arrived;)
            asm volatile("{ .reg .pred done;\n"
                         "mbarrier.try_wait.parity.shared.b64 done, [%1], 0;\n"
                         "selp.u32 %0, 1, 0, done; }"
                         : "=r"(arrived)
                         : "r"(barrier)
                         : "memory");
        asm volatile("mbarrier.inval.shared.b64 [%0];" ::"r"(barrier) : "memory");
    }
    __syncthreads();
}

// Asks L2 to fetch a span that a later block will want.
COALESCE_DEVICE void prefetch_span(const void *from, unsigned bytes) {
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(from), "r"(bytes));
}

// Waits for every thread's writes to the spans, and then sends them.
template <class Spans>
COALESCE_DEVICE void copy_spans_out(Spans spans) {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    if (thread_rank() != 0)
        return;
    spans([](void *to, const void *from, unsigned bytes) {
        asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(to),
                     "r"(shared_address(from)), "r"(bytes)
                     : "memory");
    });
    // The block's shared memory must outlive the engine's reads of it.
    asm volatile("cp.async.bulk.commit_group;\ncp.async.bulk.wait_group.read 0;" ::: "memory");
}

#else

COALESCE_DEVICE void fence_bulk_copies() {}
COALESCE_DEVICE void prefetch_span(const void *, unsigned) {}

template <bool IntoShared>
COALESCE_DEVICE void copy_span(void *to, const void *from, unsigned bytes) {
#pragma unroll 4
    for (unsigned i = thread_rank(); i < bytes / vector_bytes; i += thread_count()) {
        uint4 *const target = static_cast<uint4 *>(to) + i;
        const uint4 *const source = static_cast<const uint4 *>(from) + i;
#if __CUDA_ARCH__ >= 800
        if (IntoShared)
            asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared_address(target)),
                         "l"(source)
                         : "memory");
        else
#endif
            *target = *source;
    }
}

template <class Spans>
COALESCE_DEVICE void copy_spans_in(unsigned, Spans spans) {
    spans([](void *to, const void *from, unsigned bytes) { copy_span<true>(to, from, bytes); });
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
    __syncthreads();
}

template <class Spans>
COALESCE_DEVICE void copy_spans_out(Spans spans) {
    __syncthreads();
    spans([](void *to, const void *from, unsigned bytes) { copy_span<false>(to, from, bytes); });
}

#endif

// Any bytes, as an aligned body and the fewer than 16 on either side of it. The source and the
// destination lie at the same offset in a vector.
struct ragged_span {
    unsigned char *to;
    const unsigned char *from;
    unsigned bytes;
    unsigned head;
    unsigned body;

    COALESCE_DEVICE ragged_span(void *target, const void *source, unsigned count)
        : to(static_cast<unsigned char *>(target)),
          from(static_cast<const unsigned char *>(source)), bytes(count) {
        head = at_most(static_cast<unsigned>(0 - address_of(source)) % vector_bytes, count);
        body = (count - head) / vector_bytes * vector_bytes;
    }

    COALESCE_DEVICE void copy_edges() const {
#pragma unroll 1
        for (unsigned edge = thread_rank(); edge < bytes - body; edge += thread_count()) {
            const unsigned at = edge < head ? edge : edge + body;
            to[at] = from[at];
        }
    }

    // This makes the body a `spans` for the functions above.
    template <class Copy>
    COALESCE_DEVICE void operator()(Copy copy) const {
        if (body > 0)
            copy(to + head, from + head, body);
    }
};

} // namespace coalesce::detail
