// How the lanes of a warp share the loads and stores of their structs.
#pragma once

#include "coalesce/detail/changes.cuh"

namespace coalesce::detail {

// `Count` chunks of each of a warp's 32 structs in global memory. Neighbouring lanes take
// neighbouring chunks of the same struct, so a request touches a few structs and uses each of their
// sectors whole. Shared memory then hands every lane its own.
//
// address_of_chunk(owner, k) is where chunk k of lane `owner` lies. All lanes call it together.
template <unsigned ChunkBytes, unsigned Count>
struct warp_rows {
    using chunk = bits<ChunkBytes>;
    using fetched = blob<ChunkBytes * Count, ChunkBytes>;
    static constexpr unsigned pitch = Count | 1; // An odd one starts rows in different banks.
    chunk *slots;

    COALESCE_DEVICE chunk *own() const { return slots + threadIdx.x % warp_lanes * pitch; }

    // Returns the chunks that this lane has loaded for the warp.
    template <class Addresses>
    COALESCE_DEVICE fetched fetch(Addresses address_of_chunk) const {
        fetched loaded;
        for_share([&](unsigned owner, unsigned k, unsigned step) {
            loaded.chunks[step] = *reinterpret_cast<const chunk *>(address_of_chunk(owner, k));
        });
        __syncwarp();
        for_share([&](unsigned owner, unsigned k, unsigned step) {
            slots[owner * pitch + k] = loaded.chunks[step];
        });
        __syncwarp();
        return loaded;
    }

    template <class Addresses>
    COALESCE_DEVICE void put_back(Addresses address_of_chunk) const {
        __syncwarp();
        for_share([&](unsigned owner, unsigned k, unsigned) {
            *reinterpret_cast<chunk *>(address_of_chunk(owner, k)) = slots[owner * pitch + k];
        });
    }

    template <unsigned Grain, class Addresses>
    COALESCE_DEVICE void put_back_changes(Addresses address_of_chunk, const fetched &loaded) const {
        __syncwarp();
        for_share([&](unsigned owner, unsigned k, unsigned step) {
            const chunk now = slots[owner * pitch + k];
            store_changes<Grain>(reinterpret_cast<chunk *>(address_of_chunk(owner, k)),
                                 loaded.chunks[step], now);
        });
    }

  private:
    template <class Body>
    COALESCE_DEVICE static void for_share(Body body) {
#pragma unroll
        for (unsigned step = 0; step < Count; step++) {
            const unsigned item = step * warp_lanes + threadIdx.x % warp_lanes;
            body(item / Count, item % Count, step);
        }
    }
};

} // namespace coalesce::detail
