// Updates one member of each record, and leaves the sectors around it alone.
#pragma once

#include "coalesce/detail/warp_rows.cuh"
#include "coalesce/for_each.cuh"

COALESCE_BEGIN(coalesce::detail)

template <class Member, class F>
struct visit_member {
    unsigned offset;
    F f;

    template <class T>
    __device__ void operator()(T &record, size_t i) {
        call(f, *reinterpret_cast<Member *>(reinterpret_cast<unsigned char *>(&record) + offset), i,
             0);
    }
};

// A warp moves the `Chunks` chunks around the member in each of its structs, and no others.
template <class T, class Member, unsigned Chunks, class F>
__global__ void member_kernel(T *records, size_t n, unsigned offset, F f) {
    using rows = warp_rows<widest_access(sizeof(T)), Chunks>;
    using chunk = typename rows::chunk;
    chunk *const slots = reinterpret_cast<chunk *>(block_memory);
    const size_t i = blockIdx.x * size_t{MEMBER_THREADS} + threadIdx.x;
    const size_t warp_first = i / WARP_LANES * WARP_LANES;
    if (warp_first + WARP_LANES > n) {
        if (i < n)
            visit_member<Member, F>{offset, f}(records[i], i);
        return;
    }
    const unsigned within = offset % granule_of(sizeof(T));
    const auto place = [&](unsigned owner, unsigned k) {
        return reinterpret_cast<unsigned char *>(records + warp_first + owner) + (offset - within) +
               k * sizeof(chunk);
    };
    const rows staged = {slots + threadIdx.x / WARP_LANES * WARP_LANES * rows::pitch};
    staged.fetch(place);
    visit_member<Member, F>{within, f}(*staged.own(), i);
    staged.put_back(place);
}

// `Bytes` is the member with the rest of the granules that it lies in.
template <unsigned Bytes, class Member, class T, class F>
cudaError_t visit_members(T *records, size_t n, unsigned offset, F f, cudaStream_t stream) {
    constexpr unsigned chunk = widest_access(sizeof(T));
    constexpr unsigned resident = resident_blocks(at_most(sizeof(T), 1024) * MEMBER_THREADS, 1);
    const visit_member<Member, F> visit = {offset, f};
    if constexpr ((sizeof(T) <= SECTOR_BYTES || Bytes >= sizeof(T)) && fits_a_tile<T>) {
        // Not on a copy in registers, which an offset that is no constant would spill.
        return launch(for_each_kernel<T, visit_member<Member, F>, false>,
                      struct_geometry(sizeof(T)), n, stream, records, n, visit);
    } else {
        if constexpr (Bytes > alignof(Member) && Bytes <= WIDEST_STAGED_MEMBER &&
                      alignof(Member) <= chunk) {
            const geometry shape = {MEMBER_THREADS, MEMBER_THREADS,
                                    MEMBER_THREADS * (Bytes / chunk | 1) * chunk, resident};
            if (address_of(records) % chunk == 0)
                return launch(member_kernel<T, Member, Bytes / chunk, F>, shape, n, stream, records,
                              n, offset, f);
        }
        return for_each_index(n, visit_in_place<T, visit_member<Member, F>>{records, visit}, stream,
                              {MEMBER_THREADS, MEMBER_THREADS, 0, resident});
    }
}

COALESCE_END

COALESCE_BEGIN(coalesce)

// Calls f(member) or f(member, i) on one member of each record. Of a wide struct this moves far
// less than for_each. Bytes that share a sector with the member are written back as they were.
//
//   coalesce::for_each_member(particles, n, &particle::age,
//                             [=] __device__(float &age) { age += dt; });
template <class T, class Member, class Owner, class F>
cudaError_t for_each_member(T *records, size_t n, Member Owner::*member, F f,
                            cudaStream_t stream = nullptr) {
    using namespace detail;
    static_assert(check_record<T>());
    static_assert(!std::is_const_v<T>, "for_each_member writes, so use for_each on const records.");
    if (n == 0)
        return cudaSuccess;
    COALESCE_TRY(member ? check_ranges({range_of(records, n)}) : cudaErrorInvalidValue);
    const auto offset =
        static_cast<unsigned>(address_of(&(records->*member)) - address_of(records));
    constexpr unsigned granule = granule_of(sizeof(T));
    constexpr unsigned fewest = (sizeof(Member) + granule - 1) / granule * granule;
    if constexpr (fewest - sizeof(Member) + alignof(Member) < granule) // it can straddle one more
        if (offset % granule + sizeof(Member) > fewest)
            return visit_members<fewest + granule, Member>(records, n, offset, f, stream);
    return visit_members<fewest, Member>(records, n, offset, f, stream);
}

COALESCE_END
