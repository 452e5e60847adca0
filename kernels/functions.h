/* The variants that are written against <coalesce/bench.h>. Each group is in kernels/NAME.cu, and
 * `host` in mapped.cu. */
#ifndef COALESCE_KERNELS_FUNCTIONS_H
#define COALESCE_KERNELS_FUNCTIONS_H

#include "coalesce/bench.h"
#include "harness/c_api.h"

#define VARIANT_FUNCTION(name) C_LINKAGE void name(coalesce_trial *trial)

/* The setting is the working set in KiB, and n the number of words that are loaded. */
VARIANT_FUNCTION(cache_strided);
VARIANT_FUNCTION(cache_coalesced);
VARIANT_FUNCTION(cache_structs);
VARIANT_FUNCTION(cache_columns);
VARIANT_FUNCTION(cache_one_chain);
VARIANT_FUNCTION(cache_four_chains);

/* The setting is the bytes of a row, and n the 16-byte vectors of the table. */
VARIANT_FUNCTION(rows_by_threads);
VARIANT_FUNCTION(rows_by_warps);
VARIANT_FUNCTION(rows_by_lanes);
VARIANT_FUNCTION(rows_by_library);
VARIANT_FUNCTION(rows_tokens_outermost);
VARIANT_FUNCTION(rows_heads_outermost);

/* The setting is the warps on an SM, and n the 16-byte vectors that are moved. */
VARIANT_FUNCTION(loads_by_registers);
VARIANT_FUNCTION(loads_by_registers_checked);
VARIANT_FUNCTION(loads_asynchronously);
VARIANT_FUNCTION(loads_asynchronously_checked);
VARIANT_FUNCTION(loads_in_bulk);
VARIANT_FUNCTION(loads_in_bulk_checked);
VARIANT_FUNCTION(loads_tuned);

/* The setting is the stride in words, and n the words that are used. */
VARIANT_FUNCTION(host_reads_strided);
VARIANT_FUNCTION(host_reads_coalesced);
VARIANT_FUNCTION(host_copies_to_the_device);
VARIANT_FUNCTION(host_writes_strided);
VARIANT_FUNCTION(host_writes_coalesced);
VARIANT_FUNCTION(host_copies_to_the_host);

/* The setting is the bits of an element, and n the elements of the matrix. */
VARIANT_FUNCTION(product_rows_by_threads);
VARIANT_FUNCTION(product_columns_by_threads);
VARIANT_FUNCTION(product_rows_by_warps);
VARIANT_FUNCTION(product_rows_tuned);
VARIANT_FUNCTION(product_columns_tuned);
VARIANT_FUNCTION(product_scales_inside);
VARIANT_FUNCTION(product_scales_apart);

/* Each struct has a kernel use MIXED_USED_BYTES of it, of which it writes MIXED_WRITTEN_BYTES. */
enum { MIXED_DECLARED_BYTES = 112, MIXED_USED_BYTES = 21, MIXED_WRITTEN_BYTES = 12 };
VARIANT_FUNCTION(mixed_as_declared);
VARIANT_FUNCTION(mixed_by_alignment);
VARIANT_FUNCTION(mixed_used_together);
VARIANT_FUNCTION(mixed_as_columns);

#endif
