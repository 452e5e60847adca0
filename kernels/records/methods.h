/* Which kernel suits a layout and its use, and how it is launched. The templates evaluate this at
 * compile time, and the advisor at run time. */
#ifndef COALESCE_KERNELS_RECORDS_METHODS_H
#define COALESCE_KERNELS_RECORDS_METHODS_H

#include "kernels/records/job.h"
#include "lib/model/pieces.h"

#ifdef __cplusplus
using library::granule_of, library::resident_blocks, library::struct_geometry,
    library::tile_geometry;
using library::MANY_SPANS, library::SHARING_THREADS, library::SPAN_RECORDS, library::WIDE_ROW_BYTES,
    library::WIDEST_STREAMED_BYTES;
using library::STATIC_SHARED_BYTES;
#endif

LAYOUT_FN struct geometry plain_geometry(void) {
    const struct geometry geometry = {BLOCK_THREADS, BLOCK_THREADS, 0, 0};
    return geometry;
}

/* Tuned kernels move a struct in chunks, the widest that its stride keeps aligned. */
LAYOUT_FN bool chunk_is_used(const struct byte_map *map, struct layout_group group,
                             unsigned chunk) {
    const unsigned size = widest_access(group.stride), granule = granule_of(group.stride);
    return count_used(map, group.before + chunk * size / granule * granule, granule) > 0;
}

LAYOUT_FN unsigned used_chunks(const struct byte_map *map, struct layout_group group) {
    unsigned count = 0;
    for (unsigned chunk = 0; chunk < group.stride / widest_access(group.stride); chunk++)
        count += chunk_is_used(map, group, chunk) ? 1 : 0;
    return count;
}

LAYOUT_FN bool group_is_used(const struct byte_map *map, struct layout_group group) {
    return count_used(map, group.before, group.stride) > 0;
}

/* The bytes per record of the used groups among the first `groups`. */
LAYOUT_FN unsigned streamed_bytes(const struct layout *layout, const struct byte_map *map,
                                  unsigned groups) {
    unsigned bytes = 0;
    for (unsigned g = 0; g < groups; g++)
        bytes += group_is_used(map, layout->groups[g]) ? layout->groups[g].stride : 0;
    return bytes;
}

/* Whether moving whole groups costs no more sectors than moving the used fields. */
LAYOUT_FN bool uses_whole_groups(const struct layout *layout, const struct byte_map *map) {
    for (unsigned g = 0; g < layout->group_count; g++) {
        const struct layout_group group = layout->groups[g];
        const unsigned used = count_used(map, group.before, group.stride);
        const bool every_sector =
            group.tile == 1 &&
            (group.stride <= SECTOR_BYTES ||
             used_chunks(map, group) * widest_access(group.stride) == group.stride);
        if (used > 0 && used < group.stride && !every_sector)
            return false;
    }
    return true;
}

LAYOUT_FN unsigned spans_of(const struct layout *layout, const struct usage *usage) {
    const struct byte_map touched = used_bytes(layout, usage, USE_ANY);
    unsigned spans = 0;
    for (unsigned g = 0; g < layout->group_count; g++)
        spans += group_is_used(&touched, layout->groups[g]) ? 1 : 0;
    return spans;
}

/* The fewest records whose spans hold whole tiles, and are long enough for DRAM's pages. */
LAYOUT_FN unsigned fewest_streamed(const struct layout *layout, const struct usage *usage) {
    const struct byte_map touched = used_bytes(layout, usage, USE_ANY);
    const unsigned spans = spans_of(layout, usage);
    unsigned records =
        spans > 1 ? SPAN_RECORDS * (spans >= MANY_SPANS ? 2U : 1U) : (unsigned)VECTOR_BYTES;
    for (unsigned g = 0; g < layout->group_count; g++)
        if (group_is_used(&touched, layout->groups[g]))
            records = at_least(records, layout->groups[g].tile);
    return records;
}

LAYOUT_FN struct geometry streamed_geometry(const struct layout *in, const struct layout *out,
                                            const struct usage *usage, enum route route) {
    const struct byte_map touched = used_bytes(in, usage, USE_ANY);
    const unsigned bytes = streamed_bytes(in, &touched, in->group_count);
    const unsigned spans = at_least(at_least(spans_of(in, usage), spans_of(out, usage)), 1);
    unsigned records = route == ROUTE_STRAIGHT ? 1U : (unsigned)ORDER_WINDOW;
    records = at_least(records, fewest_streamed(in, usage));
    records = at_least(records, fewest_streamed(out, usage));
    return tile_geometry(bytes, records, spans);
}

/* Whether a group's structs go in chunks: lanes then share one, or move more of it at a time. */
LAYOUT_FN bool group_is_shared(const struct byte_map *map, struct layout_group group) {
    const bool has_wider_chunks = widest_access(group.stride) > group.align;
    return group.tile == 1 && used_chunks(map, group) > (has_wider_chunks ? 0U : 1U);
}

LAYOUT_FN struct geometry shared_geometry(const struct layout *layout, const struct usage *usage,
                                          enum route route) {
    const struct byte_map touched = used_bytes(layout, usage, USE_ANY);
    unsigned row_bytes = 0;
    unsigned span = 0;
    for (unsigned g = 0; g < layout->group_count; g++) {
        const struct layout_group group = layout->groups[g];
        const unsigned padded = (used_chunks(&touched, group) | 1) * widest_access(group.stride);
        if (group_is_shared(&touched, group) && padded > row_bytes)
            row_bytes = padded;
        const unsigned used = count_used(&touched, group.before, group.stride);
        span += group.tile == 1 && used ? group.stride : used;
    }
    row_bytes = (unsigned)round_up(row_bytes, 4);
    const unsigned threads =
        row_bytes > WIDE_ROW_BYTES ? (unsigned)WARP_LANES : (unsigned)SHARING_THREADS;
    const unsigned records = threads * (row_bytes || span >= 32 ? 1 : 32 / (span < 4 ? 4 : span));
    const struct geometry geometry = {
        threads, records, threads * row_bytes,
        route == ROUTE_STRAIGHT ? resident_blocks(records * at_least(span, 1), 1) : 0};
    return geometry;
}

LAYOUT_FN enum method tuned_method(const struct layout *layout, const struct usage *usage,
                                   enum route route) {
    const struct byte_map touched = used_bytes(layout, usage, USE_ANY);
    const struct byte_map written = used_bytes(layout, usage, USE_WRITE);
    if (route == ROUTE_STRAIGHT && uses_whole_groups(layout, &touched) &&
        uses_whole_groups(layout, &written) &&
        streamed_bytes(layout, &touched, layout->group_count) <= WIDEST_STREAMED_BYTES)
        return layout->group_count == 1 && layout->groups[0].tile == 1 ? METHOD_LIBRARY
                                                                       : METHOD_STREAMED;
    /* A single load per record leaves lanes nothing to share. */
    const bool is_one_load = usage_bytes(layout, usage, USE_WRITE) == 0 &&
                             plain_pieces(layout, usage, USE_READ).count == 1;
    return is_one_load || shared_geometry(layout, usage, route).shared_bytes > STATIC_SHARED_BYTES
               ? METHOD_PLAIN
               : METHOD_SHARED;
}

LAYOUT_FN struct geometry method_geometry(enum method method, const struct layout *layout,
                                          const struct usage *usage, enum route route) {
    if (method == METHOD_PLAIN)
        return plain_geometry();
    if (method == METHOD_LIBRARY)
        return struct_geometry(layout->groups[0].stride);
    return method == METHOD_STREAMED ? streamed_geometry(layout, layout, usage, route)
                                     : shared_geometry(layout, usage, route);
}

#endif
