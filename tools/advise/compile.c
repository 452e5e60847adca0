#include "tools/advise/compile.h"

#include <cuda_runtime_api.h>
#include <nvrtc.h>
#include <stdlib.h>

#include "lib/base/embed.h"
#include "lib/base/text.h"

#define HEADERS(X)                                                                                 \
    X(layout_source, "lib/model/layout.h", "")                                                     \
    X(pieces_source, "lib/model/pieces.h", "")                                                     \
    X(job_source, "kernels/records/job.h", "")                                                     \
    X(tuning_source, "kernels/records/tuning.h", "")                                               \
    X(record_source, "kernels/records/record.cuh", "")                                             \
    X(operations_source, "kernels/records/operations.cuh", "")                                     \
    X(plain_source, "kernels/records/plain.cuh", "")                                               \
    X(rules_source, "coalesce/detail/tuning.h", "include/")                                        \
    X(basics_source, "coalesce/detail/basics.cuh", "include/")                                     \
    X(span_copy_source, "coalesce/detail/span_copy.cuh", "include/")                               \
    X(rows_source, "coalesce/detail/rows.cuh", "include/")                                         \
    X(in_order_source, "coalesce/detail/in_order.cuh", "include/")                                 \
    X(tile_source, "coalesce/tile.cuh", "include/")                                                \
    X(by_library_source, "kernels/records/by_library.cuh", "")                                     \
    X(streamed_source, "kernels/records/streamed.cuh", "")                                         \
    X(shared_source, "kernels/records/shared.cuh", "")

#define EMBED_HEADER(symbol, path, folder) EMBED(symbol, folder path);
#define TEXT_OF_HEADER(symbol, path, folder) symbol,
#define NAME_OF_HEADER(symbol, path, folder) path,
HEADERS(EMBED_HEADER)
EMBED(runtime_source, "kernels/records/runtime.cuh");
static const char *const header_texts[] = {HEADERS(TEXT_OF_HEADER)};
static const char *const header_names[] = {HEADERS(NAME_OF_HEADER)};

static void require(nvrtcResult result) {
    if (result != NVRTC_SUCCESS)
        die(EXIT_FAILED, "NVRTC failed: %s; check the CUDA Toolkit", nvrtcGetErrorString(result));
}

struct usage usage_of_all(const struct layout *layout, unsigned use) {
    struct usage usage = {0};
    memset(usage.fields, (int)use, layout->field_count);
    return usage;
}

static char *layout_option(const char *macro, const struct layout *layout) {
    char *text = text_of("-D%s={%u,%u,{", macro, layout->field_count, layout->group_count);
    for (const struct layout_field *at = layout->fields; at < layout->fields + layout->field_count;
         at++)
        extend(&text, "{%u,%u,%u},", at->size, at->group, at->offset);
    extend(&text, "},{");
    for (const struct layout_group *at = layout->groups; at < layout->groups + layout->group_count;
         at++)
        extend(&text, "{%u,%u,%u,%u},", at->stride, at->tile, at->align, at->before);
    extend(&text, "}}");
    return text;
}

static char *usage_option(const char *macro, const struct layout *layout, struct usage usage) {
    char *text = text_of("-D%s={{", macro);
    for (unsigned f = 0; f < layout->field_count; f++)
        extend(&text, "%u,", usage.fields[f]);
    extend(&text, "},false,0}");
    return text;
}

/* The newest target that this NVRTC has and the GPU can run. */
static int best_target(int capability) {
    int count = 0, best = 0;
    require(nvrtcGetNumSupportedArchs(&count));
    int *const targets = allocate((size_t)count, sizeof *targets);
    require(nvrtcGetSupportedArchs(targets));
    for (int i = 0; i < count; i++)
        best = targets[i] <= capability && targets[i] > best ? targets[i] : best;
    free(targets);
    return best;
}

static _Noreturn void die_with_log(nvrtcProgram program) {
    size_t size = 0;
    require(nvrtcGetProgramLogSize(program, &size));
    char *const log = allocate(size + 1, 1);
    require(nvrtcGetProgramLog(program, log));
    die(EXIT_FAILED,
        "a record kernel did not compile; please report this with the struct:\n%.4000s", log);
}

void compile_kernel(struct compiled *compiled, int capability) {
    static const char *const templates[] = {"records_plain", "records_streamed", "records_shared",
                                            "records_by_library"};
    const struct layout *const from = compiled->from, *const to =
                                                          compiled->to ? compiled->to : from;
    const struct usage reads = compiled->to ? usage_of_all(from, USE_READ) : *compiled->usage;
    const char *const update = reads.multiply_adds ? "Update<From, true>" : "Update<From>";
    const struct phrase instance =
        phrase("%s<%s, route(%d)>", templates[compiled->method],
               compiled->to ? "Copy<From, To>" : update, compiled->route);
    const int target = best_target(capability);
    const bool is_native = target == capability; /* or else the driver finishes the PTX */
    char *const options[] = {
        text_of("-arch=%s_%d", is_native ? "sm" : "compute", target),
        text_of("-std=c++17"),
        text_of("-default-device"),
        layout_option("FROM_LAYOUT", from),
        usage_option("FROM_USAGE", from, reads),
        layout_option("TO_LAYOUT", to),
        usage_option("TO_USAGE", to, usage_of_all(to, USE_WRITE)),
    };

    nvrtcProgram program;
    require(nvrtcCreateProgram(&program, runtime_source, "runtime.cuh", COUNT_OF(header_texts),
                               header_texts, header_names));
    require(nvrtcAddNameExpression(program, instance.text));
    if (nvrtcCompileProgram(program, COUNT_OF(options), (const char *const *)options) !=
        NVRTC_SUCCESS)
        die_with_log(program);
    const char *symbol = NULL;
    size_t size = 0;
    require(nvrtcGetLoweredName(program, instance.text, &symbol));
    require((is_native ? nvrtcGetCUBINSize : nvrtcGetPTXSize)(program, &size));
    compiled->symbol = text_of("%s", symbol);
    compiled->image = allocate(size, 1);
    require((is_native ? nvrtcGetCUBIN : nvrtcGetPTX)(program, compiled->image));
    compiled->kernel.shape = method_geometry(compiled->method, from, &reads, compiled->route);
    require(nvrtcDestroyProgram(&program));
    for (size_t i = 0; i < COUNT_OF(options); i++)
        free(options[i]);
}

void load_kernel(struct compiled *compiled) {
#if CUDART_VERSION >= 12080
    cudaLibrary_t library;
    cudaKernel_t kernel = NULL;
    cudaError_t status =
        cudaLibraryLoadData(&library, compiled->image, NULL, NULL, 0, NULL, NULL, 0);
    status =
        status != cudaSuccess ? status : cudaLibraryGetKernel(&kernel, library, compiled->symbol);
    if (status != cudaSuccess)
        die(EXIT_FAILED, "cannot load a kernel: %s; update the driver", cudaGetErrorString(status));
    compiled->kernel.function = kernel;
#else
    (void)compiled;
    die(EXIT_FAILED, "measuring a struct needs CUDA 12.8 or later: build with a newer toolkit");
#endif
}
