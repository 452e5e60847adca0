// How the lanes of a warp share the loads and stores of their structs.
#pragma once

#include "coalesce/detail/basics.cuh"

namespace coalesce::detail {

// `Count` chunks of each of a warp's 32 structs in global memory. Neighbouring lanes take
// neighbouring chunks of the same struct, so a request touches a few structs and uses each of their
// sectors whole. Shared memory then hands every lane its own.
//
// `place(owner, k)` is the address of chunk k of lane `owner`. All lanes call it together.
template <unsigned ChunkBytes, unsigned Count>
struct warp_rows {
    using chunk = bits<ChunkBytes>;
    static constexpr unsigned pitch = Count | 1; // odd, so that rows start in different banks
    chunk *slots;

    COALESCE_DEVICE chunk *own() const { return slots + threadIdx.x % WARP_LANES * pitch; }

    template <class Place>
    COALESCE_DEVICE void fetch(Place place) const {
        chunk in_flight[Count];
        for_share([&](unsigned owner, unsigned k, unsigned step) {
            in_flight[step] = *reinterpret_cast<const chunk *>(place(owner, k));
        });
        __syncwarp();
        for_share([&](unsigned owner, unsigned k, unsigned step) {
            slots[owner * pitch + k] = in_flight[step];
        });
        __syncwarp();
    }

    template <class Place>
    COALESCE_DEVICE void put_back(Place place) const {
        __syncwarp();
        for_share([&](unsigned owner, unsigned k, unsigned) {
            *reinterpret_cast<chunk *>(place(owner, k)) = slots[owner * pitch + k];
        });
    }

  private:
    template <class Body>
    COALESCE_DEVICE static void for_share(Body body) {
#pragma unroll
        for (unsigned step = 0; step < Count; step++) {
            const unsigned item = step * WARP_LANES + threadIdx.x % WARP_LANES;
            body(item / Count, item % Count, step);
        }
    }
};

} // namespace coalesce::detail
