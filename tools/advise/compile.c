#include "tools/advise/compile.h"

#include <cuda_runtime_api.h>
#include <nvrtc.h>
#include <stdlib.h>

#include "lib/base/embed.h"
#include "lib/base/text.h"
#include "tools/advise/headers.h"

EMBED(runtime_source, "kernels/records/runtime.cuh");

static void require(nvrtcResult result) {
    if (result != NVRTC_SUCCESS)
        die(EXIT_FAILED, "NVRTC failed: %s; check the CUDA Toolkit", nvrtcGetErrorString(result));
}

struct usage usage_of_all(const struct layout *layout, unsigned use) {
    struct usage usage = {0};
    memset(usage.fields, (int)use, layout->field_count);
    return usage;
}

static char *layout_initialiser(const struct layout *layout) {
    char *text = text_of("{%u,%u,{", layout->field_count, layout->group_count);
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

static char *usage_initialiser(const struct layout *layout, const struct usage *usage) {
    char *text = text_of("{{");
    for (unsigned f = 0; f < layout->field_count; f++)
        extend(&text, "%u,", usage->fields[f]);
    extend(&text, "},false,0,%u,%u}", usage->load_width, usage->store_width);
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

/* The expression that names the kernel, and the source that has it. */
static char *source_of(const struct compiled *compiled, struct phrase *instance) {
    static const char *const templates[] = {"records_plain", "records_streamed", "records_shared",
                                            "records_by_library"};
    if (compiled->layout_type) {
        *instance = phrase("coalesce::v2::convert_kernel<%s, coalesce::v2::converted>",
                           compiled->to_structs ? "false" : "true");
        return text_of("#include \"coalesce/core/convert.cuh\"\nnamespace coalesce::v2 { using "
                       "converted = %s; }\n",
                       compiled->layout_type);
    }
    *instance = phrase("%s<Update<Table, %s>, route(%d)>", templates[compiled->method],
                       compiled->usage->multiply_adds ? "true" : "false", compiled->route);
    char *const layout = layout_initialiser(compiled->layout), *const usage = usage_initialiser(
                                                                   compiled->layout,
                                                                   compiled->usage);
    char *const source = text_of("#define TABLE_LAYOUT %s\n#define TABLE_USAGE %s\n%s", layout,
                                 usage, runtime_source);
    free(layout);
    free(usage);
    return source;
}

void compile_kernel(struct compiled *compiled, int capability) {
    struct phrase instance;
    char *const source = source_of(compiled, &instance);
    const int target = best_target(capability);
    const bool is_native = target == capability; /* or else the driver finishes the PTX */
    char *const options[] = {
        text_of("-arch=%s_%d", is_native ? "sm" : "compute", target), text_of("-std=c++17"),
        text_of("-default-device"),
        text_of("-DCOALESCE_ARCH=%d", COALESCE_ARCH), /* by which the launch is sized */
    };

    nvrtcProgram program;
    require(nvrtcCreateProgram(&program, source, "runtime.cuh", header_count, header_texts,
                               header_names));
    free(source);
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
    if (!compiled->layout_type)
        compiled->kernel.shape =
            method_geometry(compiled->method, compiled->layout, compiled->usage, compiled->route);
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
