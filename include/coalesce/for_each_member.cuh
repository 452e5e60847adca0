// Updates one member of each record, and leaves the sectors around it alone.
#pragma once

#include "coalesce/detail/warp_rows.cuh"
#include "coalesce/for_each.cuh"

COALESCE_BEGIN(coalesce::detail)

template <class Member, class Functor>
struct visit_member {
    unsigned offset;
    Functor functor;

    template <class T>
    __device__ void operator()(T &record, size_t i) {
        auto *const bytes = reinterpret_cast<unsigned char *>(__builtin_addressof(record));
        call(functor, *reinterpret_cast<Member *>(bytes + offset), i, 0);
    }
};

// What is written back is the changes, in the grains of a `Changed`. With this, it is all that was
// loaded.
struct anything;

// A warp moves the `Chunks` chunks around the member in each of its structs, and no others.
template <class T, class Member, unsigned Chunks, class Changed, class Functor>
__global__ void member_kernel(T *records, size_t n, unsigned offset, Functor functor) {
    using rows = warp_rows<widest_access(sizeof(T)), Chunks>;
    using chunk = typename rows::chunk;
    const size_t i = blockIdx.x * size_t{tuning::member_threads} + threadIdx.x;
    const size_t warp_first = i / warp_lanes * warp_lanes;
    if (warp_first + warp_lanes > n) {
        if (i < n)
            visit_member<Member, Functor>{offset, functor}(records[i], i);
        return;
    }
    const unsigned offset_in_row = offset % granule_of(sizeof(T));
    const auto address_of_chunk = [&](unsigned owner, unsigned k) {
        auto *const record = reinterpret_cast<unsigned char *>(records + warp_first + owner);
        return record + (offset - offset_in_row) + k * sizeof(chunk);
    };
    chunk *const slots = reinterpret_cast<chunk *>(block_memory);
    const rows staged = {slots + threadIdx.x / warp_lanes * warp_lanes * rows::pitch};
    [[maybe_unused]] const auto loaded = staged.fetch(address_of_chunk);
    visit_member<Member, Functor>{offset_in_row, functor}(*staged.own(), i);
    if constexpr (std::is_same_v<Changed, anything>)
        staged.put_back(address_of_chunk);
    else
        staged.template put_back_changes<member_grain<Changed>>(address_of_chunk, loaded);
}

template <class T>
constexpr geometry member_geometry(unsigned shared_bytes_per_thread) {
    constexpr unsigned threads = tuning::member_threads;
    constexpr unsigned longest_burst = 1024;
    const residency resident = {at_most(sizeof(T), longest_burst) * threads};
    return {threads, threads, threads * shared_bytes_per_thread, resident};
}

template <class Member, class T, class Functor>
cudaError_t visit_members_directly(T *records, size_t n, unsigned offset, Functor functor,
                                   cudaStream_t stream) {
    using visitor = visit_in_place<T *, visit_member<Member, Functor>>;
    return for_each_index(n, visitor{records, {offset, functor}}, stream, member_geometry<T>(0));
}

// `Bytes` is the member with the rest of the granules that it lies in.
template <unsigned Bytes, class Member, class Changed, class T, class Functor>
cudaError_t stage_members(T *records, size_t n, unsigned offset, Functor functor,
                          cudaStream_t stream) {
    constexpr unsigned chunk_bytes = widest_access(sizeof(T));
    using visitor = visit_member<Member, Functor>;
    if constexpr (sizeof(T) <= sector_bytes ||
                  (Bytes >= sizeof(T) && sizeof(T) <= largest_tile_bytes)) {
        // The functor works in the tile, as an offset that is no constant would spill a copy.
        using plain = blob_like<T>;
        auto *const all = reinterpret_cast<plain *>(records);
        if constexpr (std::is_same_v<Changed, anything>)
            return launch(whole_records_kernel<plain, visitor, false>, struct_geometry(sizeof(T)),
                          n, stream, all, n, visitor{offset, functor});
        else
            return launch(changes_kernel<plain, visitor, Changed, false>,
                          changes_geometry(sizeof(T)), n, stream, all, n, visitor{offset, functor});
    } else {
        if constexpr (Bytes > alignof(Member) && Bytes <= tuning::widest_staged_member &&
                      alignof(Member) <= chunk_bytes) {
            constexpr unsigned chunks = Bytes / chunk_bytes;
            if (address_of(records) % chunk_bytes == 0)
                return launch(member_kernel<T, Member, chunks, Changed, Functor>,
                              member_geometry<T>((chunks | 1) * chunk_bytes), n, stream, records, n,
                              offset, functor);
        }
        return visit_members_directly<Member>(records, n, offset, functor, stream);
    }
}

template <class Member, class Changed, class T, class Functor>
cudaError_t stage_granules(T *records, size_t n, unsigned offset, Functor functor,
                           cudaStream_t stream) {
    constexpr unsigned granule = granule_of(sizeof(T));
    constexpr unsigned fewest = (sizeof(Member) + granule - 1) / granule * granule;
    constexpr bool can_straddle = fewest - sizeof(Member) + alignof(Member) < granule;
    if constexpr (can_straddle) {
        if (offset % granule + sizeof(Member) > fewest)
            return stage_members<fewest + granule, Member, Changed>(records, n, offset, functor,
                                                                    stream);
    }
    return stage_members<fewest, Member, Changed>(records, n, offset, functor, stream);
}

template <class Member, class T, class Functor>
cudaError_t visit_members(T *records, size_t n, unsigned offset, Functor functor, method how,
                          cudaStream_t stream) {
    // Only the member is used as a value, so the rest of the record may be of any type.
    constexpr bool can_be_staged =
        moves_as_bytes<std::remove_cv_t<std::remove_all_extents_t<Member>>> &&
        alignof(T) <= line_bytes;
    if constexpr (can_be_staged) {
        using changed = std::conditional_t<(alignof(T) < word_bytes), unsigned char, Member>;
        if (how == method::staged)
            return stage_granules<Member, anything>(records, n, offset, functor, stream);
        if (how == method::automatic)
            return stage_granules<Member, changed>(records, n, offset, functor, stream);
    }
    return visit_members_directly<Member>(records, n, offset, functor, stream);
}

COALESCE_END

COALESCE_BEGIN(coalesce)

// Calls functor(member) or functor(member, i) on one member of each record. Of a wide struct this
// moves far less than for_each. With method::staged it writes back the member's whole sectors.
//
//   coalesce::for_each_member(particles, n, &particle::age,
//                             [=] __device__(float &age) { age += dt; });
template <class Array, class Member, class Owner, class Functor, detail::if_arrays<Array> = 0>
cudaError_t for_each_member(Array records, size_t n, Member Owner::*member, Functor functor,
                            method how, cudaStream_t stream = nullptr) {
    using namespace detail;
    auto all = simplest_array(records);
    if (n == 0)
        return cudaSuccess;
    COALESCE_TRY(member ? check_ranges({written(all, n)}) : cudaErrorInvalidValue);
    // Only its address is used.
    alignas(record_of<Array>) static const char room[sizeof(record_of<Array>)] = {};
    const auto *const record = reinterpret_cast<const record_of<Array> *>(room);
    const auto offset = static_cast<unsigned>(address_of(__builtin_addressof(record->*member)) -
                                              address_of(record));
    if constexpr (std::is_pointer_v<decltype(all)>) {
        static_assert(!std::is_const_v<std::remove_pointer_t<decltype(all)>>,
                      "for_each_member writes, so use for_each on const records.");
        return visit_members<Member>(all, n, offset, functor, how, stream);
    } else {
        return coalesce::for_each(all, n, visit_member<Member, Functor>{offset, functor}, stream);
    }
}

template <class Array, class Member, class Owner, class Functor, detail::if_arrays<Array> = 0>
cudaError_t for_each_member(Array records, size_t n, Member Owner::*member, Functor functor,
                            cudaStream_t stream = nullptr) {
    return coalesce::for_each_member(records, n, member, functor, method::automatic, stream);
}

COALESCE_END
