#include "tools/report/page/sources.h"

#include <stdlib.h>

#include "lib/base/embed.h"
#include "lib/base/text.h"

EMBED(access_file, "kernels/access.cu");
EMBED(banks_file, "kernels/banks.cu");
EMBED(cache_file, "kernels/cache.cu");
EMBED(chunk_file, "kernels/chunk.cu");
EMBED(compact_file, "kernels/compact.cu");
EMBED(comparator_by_key_file, "kernels/comparator/by_key.cuh");
EMBED(convert_file, "kernels/convert.cu");
EMBED(deposit_file, "kernels/deposit.cu");
EMBED(intensity_file, "kernels/intensity.cu");
EMBED(loads_file, "kernels/loads.cu");
EMBED(mapped_file, "kernels/mapped.cu");
EMBED(matrix_file, "kernels/matrix.cu");
EMBED(mixed_file, "kernels/mixed.cu");
EMBED(neighbours_file, "kernels/neighbours.cu");
EMBED(occupancy_file, "kernels/occupancy.cu");
EMBED(permute_file, "kernels/permute.cu");
EMBED(pixels_file, "kernels/pixels.cu");
EMBED(product_file, "kernels/product.cu");
EMBED(reduce_file, "kernels/reduce.cu");
EMBED(rotate_file, "kernels/rotate.cu");
EMBED(row_sum_file, "kernels/row_sum.cu");
EMBED(rows_file, "kernels/rows.cu");
EMBED(sort_thrust_file, "kernels/sort/thrust.cu");
EMBED(sort_thrust_calls_file, "kernels/sort/thrust_calls.cuh");
EMBED(stencil_file, "kernels/stencil.cu");
EMBED(stride_file, "kernels/stride.cu");
EMBED(swap_file, "kernels/swap.cu");
EMBED(transfer_file, "kernels/transfer.cu");
EMBED(transpose_file, "kernels/transpose.cu");
EMBED(width_file, "kernels/width.cu");

/* The names are of functions and structs in the file. */
static const struct excerpt {
    const char *experiment;
    const char *file;
    const char *names[5];
} excerpts[] = {
    {"rotate", rotate_file, {"rotate_aos_plain", "rotate_soa_plain"}},
    {"sort", sort_thrust_calls_file, {"sort_zip", "sort_keyed", "sort_structs"}},
    {"stride", stride_file, {"Particle", "stride_aos_plain", "stride_soa_plain"}},
    {"fields", width_file, {"InPart", "fields_aos_plain", "width_soa_plain"}},
    {"width", width_file, {"width_aos_plain", "width_soa_plain"}},
    {"gather", permute_file, {"gather_aos_plain", "permute_soa_plain"}},
    {"scatter", permute_file, {"scatter_aos_plain", "permute_soa_plain"}},
    {"convert", convert_file, {"aos_to_soa_plain", "soa_to_aos_plain"}},
    {"stencil", stencil_file, {"stencil_aos_plain", "stencil_soa_plain"}},
    {"intensity", intensity_file, {"compute_aos_plain", "compute_soa_plain"}},
    {"neighbours", neighbours_file, {"InStructs", "InColumns", "sum_from_global"}},
    {"deposit", deposit_file, {"InStructs", "InColumns", "deposit_each"}},
    {"compact", compact_file, {"compact_aos_plain", "compact_soa_plain"}},
    {"transfer", transfer_file, {"upload_at_once", "FieldOnHost"}},
    {"sort-wide", sort_thrust_file, {"ByFirstWord", "thrust_sort_wide"}},
    {"reduce", reduce_file, {"reduce_thrust", "reduce_cub_on_device", "reduce_cub_allocating"}},
    {"swap", swap_file, {"swap_vectors", "swap_ranges", "swap_by_copies"}},
    {"comparator", comparator_by_key_file, {"ByTableKey", "merge_sort"}},
    {"matrix", matrix_file, {"copy_along_plain", "copy_down_plain", "five_point_plain"}},
    {"row-sum", row_sum_file, {"sum_by_threads_plain", "sum_by_warps_plain"}},
    {"transpose", transpose_file, {"loads_in_order_plain", "stores_in_order_plain", "tile_plain"}},
    {"chunk", chunk_file, {"blocked_plain", "striped_plain"}},
    {"access", access_file, {"copy_plain", "step_plain"}},
    {"occupancy", occupancy_file, {"occupy_plain"}},
    {"pixels", pixels_file, {"fade_rgb_plain", "fade_planes_plain"}},
    {"banks", banks_file, {"banks_plain", "banks_swizzled"}},
    {"cache", cache_file, {"sum_coalesced", "sum_strided", "sum_structs", "sum_columns"}},
    {"rows", rows_file, {"look_up_by_threads", "look_up_by_warps", "look_up_by_lanes"}},
    {"loads", loads_file, {"ThroughRegisters", "Asynchronously", "InBulk", "reverse_tiles"}},
    {"host", mapped_file, {"copy_words"}},
    {"product", product_file, {"rows_by_threads", "columns_by_threads", "rows_by_warps"}},
    {"mixed", mixed_file, {"Declared", "advance_structs", "advance_columns"}},
};

/* An empty line before one that is not indented separates two definitions, each with its comment.
 */
static const char *end_of_definition(const char *start) {
    const char *gap = strstr(start, "\n\n");
    while (gap && strchr(" #", gap[2]) && gap[2])
        gap = strstr(gap + 1, "\n\n");
    return gap ? gap + 1 : start + strlen(start);
}

static void add_definition(char **source, const char *file, const char *name) {
    const struct phrase pattern =
        phrase("(void|error|C_API|struct|Align\\)|\n   ) %s(\\(| \\{)", name);
    for (const char *start = file; *start;) {
        const char *const end = end_of_definition(start);
        char *const definition = text_of("%.*s", (int)(end - start), start);
        const bool is_found = matches(definition, pattern.text);
        if (is_found)
            extend(source, "%s%s", *source ? "\n" : "", definition);
        free(definition);
        if (is_found)
            return;
        start = end + (*end == '\n');
    }
    die(EXIT_FAILED, "the kernels' source has no %s; update tools/report/page/sources.c", name);
}

char *plain_source(const char *experiment) {
    char *source = NULL;
    for (const struct excerpt *at = excerpts; at < excerpts + COUNT_OF(excerpts); at++)
        for (const char *const *name = at->names; *name && same(at->experiment, experiment); name++)
            add_definition(&source, at->file, *name);
    return source;
}
