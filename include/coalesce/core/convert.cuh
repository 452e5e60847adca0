// The kernel that turns structs into a layout, and back.
#ifndef COALESCE_V2_CONVERT_CUH
#define COALESCE_V2_CONVERT_CUH

#include "coalesce/core/layout.cuh"
#include "coalesce/core/staged.cuh"

#ifdef __CUDACC__
namespace coalesce {
namespace v2 {

// Moves the scalars of one thread's record between its struct and one group.
template <bool FromStructs>
struct scalar_mover {
    unsigned char *of_struct;
    unsigned char *of_group; // its struct there, if that is staged
    place record;
    size_t capacity;

    template <class Group, class Run>
    COALESCE_DEVICE void visit() const {
#pragma unroll
        for (unsigned byte = Run::from; byte < Run::to; byte += Run::size) {
            const spot where = Group::template spot_of<Run>(byte);
            unsigned char *const other =
                of_group ? of_group + where.offset
                         : record.memory + capacity * where.before +
                               coalesce_v2_place(record.index, where.stride, where.tile,
                                                 where.offset, where.size);
            alignas(Run::size) unsigned char scalar[Run::size];
            const bool is_aligned = !of_group && where.align >= Run::size;
            copy_bytes<Run::size>(scalar, FromStructs ? of_struct + byte : other,
                                  !FromStructs && is_aligned);
            copy_bytes<Run::size>(FromStructs ? other : of_struct + byte, scalar,
                                  FromStructs && is_aligned);
        }
    }
};

template <bool FromStructs, class Layout>
struct conversion;

// The structs are staged, and so is each group that is an array of structs. Columns and tiles are
// coalesced as they are. Records too wide for shared memory go straight from one to the other.
template <bool FromStructs, unsigned Bytes, unsigned Align, class... Groups>
struct conversion<FromStructs, layout<Bytes, Align, Groups...>> {
    using record = blob<Bytes, widest_access(Align)>;
    static constexpr unsigned arrays = 1 + sum_of(Groups::has_structs...);
    static constexpr unsigned staged_bytes =
        Bytes + sum_of(Groups::has_structs * Groups::stride...);
    static constexpr unsigned room = (STATIC_SHARED_BYTES - LINE_BYTES) / WARP_LANES;
    static constexpr bool is_staged = staged_bytes + arrays * 2 * LINE_BYTES / WARP_LANES <= room;
    // Several blocks of this size fit an SM.
    static constexpr unsigned threads = !is_staged || staged_bytes <= 176 ? 128
                                        : staged_bytes <= 352             ? 64
                                                                          : 32;
    static constexpr unsigned shared_bytes =
        is_staged ? threads * staged_bytes + arrays * 2 * LINE_BYTES : 1;

    unsigned char *shared;
    place first;
    size_t capacity;
    unsigned count;

    template <class Group>
    using group_record = blob<Group::has_structs ? Group::stride : 1,
                              widest_access(Group::has_structs ? Group::align : 1)>;

    template <class Group>
    COALESCE_DEVICE staged<group_record<Group>> stage_of() const {
        constexpr unsigned earlier = sum_of((Groups::has_structs && Groups::before < Group::before
                                                 ? staging_bytes(threads * Groups::stride)
                                                 : 0)...);
        return {shared + staging_bytes(threads * Bytes) + earlier,
                reinterpret_cast<group_record<Group> *>(first.memory + capacity * Group::before) +
                    first.index,
                count};
    }

    // Each staged group's span, for copy_spans_in and copy_spans_out.
    template <class Copy>
    COALESCE_DEVICE void operator()(Copy copy) const {
        COALESCE_FOR_PACK(Groups::has_structs ? span_of<Groups>()(copy) : void());
    }

    template <class Group>
    COALESCE_DEVICE ragged_span span_of() const {
        return FromStructs ? stage_of<Group>().outward() : stage_of<Group>().inward();
    }

    COALESCE_DEVICE void copy_edges() const {
        COALESCE_FOR_PACK(Groups::has_structs ? span_of<Groups>().copy_edges() : void());
    }

    template <class Group>
    COALESCE_DEVICE void move(unsigned char *own, bool through_stage) const {
        group_record<Group> part = {};
        if (through_stage && !FromStructs)
            part = stage_of<Group>().get(threadIdx.x);
        Group::each_run(scalar_mover<FromStructs>{
            own,
            through_stage ? reinterpret_cast<unsigned char *>(&part) : nullptr,
            {first.memory, 0, first.index + threadIdx.x},
            capacity});
        if (through_stage && FromStructs)
            stage_of<Group>().set(threadIdx.x, part);
    }

    COALESCE_DEVICE void move_groups(record &own, bool those_with_structs) const {
        if (threadIdx.x >= count)
            return;
        COALESCE_FOR_PACK(Groups::has_structs == those_with_structs
                              ? move<Groups>(reinterpret_cast<unsigned char *>(&own),
                                             is_staged && those_with_structs)
                              : void());
    }

    COALESCE_DEVICE void run(record *structs, when<false>) const {
        move_groups(structs[threadIdx.x], false);
        move_groups(structs[threadIdx.x], true);
    }

    COALESCE_DEVICE void run(record *structs, when<true>) const {
        const staged<record> stage(shared, structs, count);
        record own = {};
        if (FromStructs) {
            stage.load_first();
            own = stage.get(at_most(threadIdx.x, count - 1));
        }
        move_groups(own, false);
        if (!FromStructs && arrays > 1) {
            unsigned total = 0;
            COALESCE_FOR_PACK(total += Groups::has_structs ? span_of<Groups>().body : 0);
            copy_edges();
            copy_spans_in(total, *this);
        }
        move_groups(own, true);
        if (!FromStructs) {
            if (threadIdx.x < count)
                stage.set(threadIdx.x, own);
            stage.store();
        } else if (arrays > 1) {
            copy_spans_out(*this);
            copy_edges();
        }
    }
};

COALESCE_BEGIN_HIDDEN

// n structs, and as many records from `first` on of groups that have room for `capacity`.
template <bool FromStructs, class Layout>
__global__ void __launch_bounds__(conversion<FromStructs, Layout>::threads)
    convert_kernel(unsigned char *memory, size_t capacity, size_t first, void *structs, size_t n) {
    using work = conversion<FromStructs, Layout>;
    __shared__ __align__(128) unsigned char shared[work::shared_bytes];
    const size_t done = blockIdx.x * size_t{work::threads};
    const unsigned count =
        n - done < work::threads ? static_cast<unsigned>(n - done) : work::threads;
    work{shared, {memory, 0, static_cast<ptrdiff_t>(first + done)}, capacity, count}.run(
        static_cast<typename work::record *>(structs) + done, when<work::is_staged>());
}

COALESCE_END_HIDDEN

} // namespace v2
} // namespace coalesce
#endif

#endif
