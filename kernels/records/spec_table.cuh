// The Tables of the built-in records, and their kernels as launch_records takes them.
#pragma once

#include "kernels/records/launch.cuh"
#include "kernels/records/shared.cuh"
#include "kernels/records/streamed.cuh"
#include "lib/model/record_spec.h"

template <layout_kind Kind, unsigned Words, unsigned Touched = Words,
          unsigned TileWidth = Kind == LAYOUT_AOSOA ? WARP_LANES : 1>
struct SpecTable {
    static constexpr record_spec name = {Kind, Words, Touched, TileWidth, WORD_BYTES};
    static constexpr coalesce_layout fields = spec_layout(name);
    static constexpr usage uses = spec_usage(name);
};

template <method Method, class Operation, route Route = ROUTE_STRAIGHT>
record_kernel kernel_of() {
    using In = typename Operation::In;
    void (*function)(record_job);
    geometry shape = {};
    if constexpr (Method == METHOD_STREAMED) {
        constexpr geometry streamed = streamed_geometry(&In::fields, &In::uses, Route);
        function = records_streamed<Operation, Route>;
        shape = streamed;
    } else {
        function = records_shared<Operation, Route>;
        shape = SharedLaunch<Operation, Route>::shape;
    }
    return {reinterpret_cast<const void *>(function), shape};
}
