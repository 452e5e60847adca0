// Which tuned kernel suits a layout and its use, and how it is launched.
#pragma once

#include "kernels/library_parts.cuh"
#include "kernels/records/job.h"
#include "lib/model/pieces.h"

using library::geometry;

enum method { METHOD_STREAMED, METHOD_SHARED };

// Tuned kernels move a struct in chunks, the widest that its stride keeps aligned.
COALESCE_RULE bool chunk_is_used(const byte_map *map, coalesce_group group, unsigned chunk) {
    const unsigned size = widest_access(group.stride);
    const unsigned granule = library::granule_of(group.stride);
    return count_used(map, group.earlier_bytes + chunk * size / granule * granule, granule) > 0;
}

COALESCE_RULE unsigned used_chunks(const byte_map *map, coalesce_group group) {
    unsigned count = 0;
    for (unsigned chunk = 0; chunk < group.stride / widest_access(group.stride); chunk++)
        count += chunk_is_used(map, group, chunk) ? 1 : 0;
    return count;
}

COALESCE_RULE bool group_is_used(const byte_map *map, coalesce_group group) {
    return count_used(map, group.earlier_bytes, group.stride) > 0;
}

// The bytes per record of the used groups among the first `groups`.
COALESCE_RULE unsigned streamed_bytes(const coalesce_layout *layout, const byte_map *map,
                                      unsigned groups) {
    unsigned bytes = 0;
    for (unsigned g = 0; g < groups; g++)
        bytes += group_is_used(map, layout->groups[g]) ? layout->groups[g].stride : 0;
    return bytes;
}

// Whether moving whole groups costs no more sectors than moving the used fields.
COALESCE_RULE bool uses_whole_groups(const coalesce_layout *layout, const byte_map *map) {
    for (unsigned g = 0; g < layout->group_count; g++) {
        const coalesce_group group = layout->groups[g];
        const unsigned used = count_used(map, group.earlier_bytes, group.stride);
        const bool every_sector =
            group.tile == 1 &&
            (group.stride <= SECTOR_BYTES ||
             used_chunks(map, group) * widest_access(group.stride) == group.stride);
        if (used > 0 && used < group.stride && !every_sector)
            return false;
    }
    return true;
}

COALESCE_RULE unsigned spans_of(const coalesce_layout *layout, const struct usage *usage) {
    const byte_map touched = used_bytes(layout, usage, USE_ANY);
    unsigned spans = 0;
    for (unsigned g = 0; g < layout->group_count; g++)
        spans += group_is_used(&touched, layout->groups[g]) ? 1 : 0;
    return spans;
}

// The fewest records whose spans hold whole tiles, and are long enough for DRAM's pages.
COALESCE_RULE unsigned fewest_streamed(const coalesce_layout *layout, const struct usage *usage) {
    const byte_map touched = used_bytes(layout, usage, USE_ANY);
    const unsigned spans = spans_of(layout, usage);
    unsigned records =
        spans > 1 ? SPAN_RECORDS * (spans >= MANY_SPANS ? 2U : 1U) : unsigned{VECTOR_BYTES};
    for (unsigned g = 0; g < layout->group_count; g++)
        if (group_is_used(&touched, layout->groups[g]))
            records = at_least(records, layout->groups[g].tile);
    return records;
}

COALESCE_RULE geometry streamed_geometry(const coalesce_layout *layout, const usage *uses,
                                         route through) {
    const byte_map touched = used_bytes(layout, uses, USE_ANY);
    const unsigned bytes = streamed_bytes(layout, &touched, layout->group_count);
    const unsigned window = through == ROUTE_STRAIGHT ? 1U : unsigned{ORDER_WINDOW};
    const unsigned records = at_least(window, fewest_streamed(layout, uses));
    return library::tile_geometry(bytes, records, at_least(spans_of(layout, uses), 1));
}

// Whether a group's structs go in chunks: lanes then share one, or move more of it at a time.
COALESCE_RULE bool group_is_shared(const byte_map *map, coalesce_group group) {
    const bool has_wider_chunks = widest_access(group.stride) > group.align;
    return group.tile == 1 && used_chunks(map, group) > (has_wider_chunks ? 0U : 1U);
}

COALESCE_RULE geometry shared_geometry(const coalesce_layout *layout, const struct usage *usage,
                                       enum route route) {
    const byte_map touched = used_bytes(layout, usage, USE_ANY);
    unsigned row_bytes = 0;
    unsigned span = 0;
    for (unsigned g = 0; g < layout->group_count; g++) {
        const coalesce_group group = layout->groups[g];
        const unsigned padded = (used_chunks(&touched, group) | 1) * widest_access(group.stride);
        if (group_is_shared(&touched, group) && padded > row_bytes)
            row_bytes = padded;
        const unsigned used = count_used(&touched, group.earlier_bytes, group.stride);
        span += group.tile == 1 && used ? group.stride : used;
    }
    row_bytes = static_cast<unsigned>(round_up(row_bytes, 4));
    const unsigned threads =
        row_bytes > WIDE_ROW_BYTES ? unsigned{WARP_LANES} : unsigned{SHARING_THREADS};
    const unsigned records = threads * (row_bytes || span >= 32 ? 1 : 32 / (span < 4 ? 4 : span));
    geometry shape = {threads, records, threads * row_bytes};
    if (route == ROUTE_STRAIGHT)
        shape.resident.block_bytes = records * at_least(span, 1);
    return shape;
}

COALESCE_RULE method method_of_update(const coalesce_layout *layout, const usage *uses) {
    const byte_map touched = used_bytes(layout, uses, USE_ANY);
    const byte_map written = used_bytes(layout, uses, USE_WRITE);
    const bool streams =
        uses_whole_groups(layout, &touched) && uses_whole_groups(layout, &written) &&
        streamed_bytes(layout, &touched, layout->group_count) <= WIDEST_STREAMED_BYTES;
    return streams ? METHOD_STREAMED : METHOD_SHARED;
}
