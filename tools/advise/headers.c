#include "tools/advise/headers.h"

#include "lib/base/embed.h"
#include "lib/base/text.h"

/* Each comes after those that it includes. */
#define HEADERS(X)                                                                                 \
    X(address, "include/", "coalesce/core/address.h", IN_C)                                        \
    X(bit_fields, "include/", "coalesce/core/bit_fields.h", IN_C)                                  \
    X(hardware, "include/", "coalesce/core/hardware.h", IN_THE_POINTER)                            \
    X(bytes, "include/", "coalesce/core/bytes.cuh", IN_THE_POINTER)                                \
    X(span_copy, "include/", "coalesce/core/span_copy.cuh", IN_THE_POINTER)                        \
    X(staged, "include/", "coalesce/core/staged.cuh", IN_THE_POINTER)                              \
    X(layout, "include/", "coalesce/core/layout.cuh", IN_THE_POINTER)                              \
    X(convert, "include/", "coalesce/core/convert.cuh", IN_THE_POINTER)                            \
    X(members, "include/", "coalesce/core/members.cuh", IN_THE_POINTER)                            \
    X(methods, "include/", "coalesce/core/methods.cuh", IN_THE_POINTER)                            \
    X(proxy, "include/", "coalesce/core/proxy.cuh", IN_THE_POINTER)                                \
    X(element, "include/", "coalesce/core/element.cuh", IN_THE_POINTER)                            \
    X(ptr, "include/", "coalesce/core/ptr.cuh", IN_THE_POINTER)                                    \
    X(runtime, "include/", "coalesce/core/runtime.cuh", IN_THE_POINTER)                            \
    X(iterator, "include/", "coalesce/core/iterator.cuh", IN_THE_POINTER)                          \
    X(algorithms, "include/", "coalesce/core/algorithms.cuh", IN_THE_POINTER)                      \
    X(array, "include/", "coalesce/core/array.cuh", IN_THE_POINTER)                                \
    X(pointer, "include/", "coalesce/pointer.cuh", IN_THE_POINTER)                                 \
    X(tuning, "include/", "coalesce/detail/tuning.h", IN_KERNELS)                                  \
    X(geometry, "include/", "coalesce/detail/geometry.h", IN_KERNELS)                              \
    X(basics, "include/", "coalesce/detail/basics.cuh", IN_KERNELS)                                \
    X(warp_rows, "include/", "coalesce/detail/warp_rows.cuh", IN_KERNELS)                          \
    X(in_order, "include/", "coalesce/detail/in_order.cuh", IN_KERNELS)                            \
    X(tile, "include/", "coalesce/tile.cuh", IN_KERNELS)                                           \
    X(suite_layout, "", "lib/model/layout.h", IN_KERNELS)                                          \
    X(suite_pieces, "", "lib/model/pieces.h", IN_KERNELS)                                          \
    X(suite_job, "", "kernels/records/job.h", IN_KERNELS)                                          \
    X(suite_methods, "", "kernels/records/methods.h", IN_KERNELS)                                  \
    X(suite_record, "", "kernels/records/record.cuh", IN_KERNELS)                                  \
    X(suite_operations, "", "kernels/records/operations.cuh", IN_KERNELS)                          \
    X(suite_per_thread, "", "kernels/records/per_thread.cuh", IN_KERNELS)                          \
    X(suite_by_library, "", "kernels/records/by_library.cuh", IN_KERNELS)                          \
    X(suite_streamed, "", "kernels/records/streamed.cuh", IN_KERNELS)                              \
    X(suite_shared, "", "kernels/records/shared.cuh", IN_KERNELS)

#define EMBED_HEADER(name, folder, path, use) EMBED(name##_text, folder path);
#define TEXT_OF(name, folder, path, use) name##_text,
#define PATH_OF(name, folder, path, use) path,
#define USE_OF(name, folder, path, use) use,
HEADERS(EMBED_HEADER)
const char *const header_texts[] = {HEADERS(TEXT_OF)};
const char *const header_names[] = {HEADERS(PATH_OF)};
const int header_count = COUNT_OF(header_names);

char *joined_headers(enum header_use use) {
    static const enum header_use uses[] = {HEADERS(USE_OF)};
    char *text = text_of("%s", "");
    for (int h = 0; h < header_count; h++) {
        if (uses[h] != use)
            continue;
        extend(&text, "\n/* ---- %s ---- */\n", header_names[h]);
        for (const char *line = header_texts[h], *end; (end = strchr(line, '\n')); line = end + 1)
            if (!starts_with(line, "#include \"coalesce/"))
                extend(&text, "%.*s\n", (int)(end - line), line);
    }
    return text;
}
