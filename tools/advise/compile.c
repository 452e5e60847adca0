#include "tools/advise/compile.h"

#include <cuda_runtime_api.h>
#include <nvrtc.h>
#include <stdlib.h>

#include "lib/base/embed.h"
#include "lib/base/text.h"
#include "tools/advise/table.h"

/* The kernel's source, and all that it includes. */
#define SOURCES(X)                                                                                 \
    X(kernel, "", "kernels/records/model_kernel.cuh")                                              \
    X(bits, "", "kernels/bits.cuh")                                                                \
    X(job, "", "kernels/records/job.h")                                                            \
    X(operations, "", "kernels/records/operations.cuh")                                            \
    X(per_thread, "", "kernels/records/per_thread.cuh")                                            \
    X(record, "", "kernels/records/record.cuh")                                                    \
    X(hardware, "", "lib/model/hardware.h")                                                        \
    X(layout, "", "lib/model/layout.h")                                                            \
    X(pieces, "", "lib/model/pieces.h")                                                            \
    X(layout_type, "include/", "coalesce/pointer/layout.h")

#define EMBED_SOURCE(name, folder, path) EMBED(name##_text, folder path);
#define TEXT_OF(name, folder, path) name##_text,
#define PATH_OF(name, folder, path) path,
SOURCES(EMBED_SOURCE)
static const char *const source_texts[] = {SOURCES(TEXT_OF)};
static const char *const source_paths[] = {SOURCES(PATH_OF)};

static void require(nvrtcResult result) {
    if (result != NVRTC_SUCCESS)
        die(EXIT_FAILED, "NVRTC failed: %s; check the CUDA Toolkit", nvrtcGetErrorString(result));
}

static char *usage_initialiser(const struct coalesce_layout *layout, const struct usage *usage) {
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

static char *source_of(const struct compiled *compiled) {
    char *const layout = layout_initialiser(compiled->layout, NULL);
    char *const usage = usage_initialiser(compiled->layout, compiled->usage);
    char *const source =
        text_of("#define TABLE_LAYOUT %s\n#define TABLE_USAGE %s\n"
                "#define COMPUTES %d\n#define ROUTE route(%d)\n%s",
                layout, usage, compiled->usage->multiply_adds > 0, compiled->route, kernel_text);
    free(layout);
    free(usage);
    return source;
}

void compile_kernel(struct compiled *compiled, int capability) {
    const int target = best_target(capability);
    const bool is_native = target == capability; /* or else the driver finishes the PTX */
    const struct phrase architecture = phrase("-arch=%s_%d", is_native ? "sm" : "compute", target);
    const char *const options[] = {architecture.text, "-std=c++17", "-default-device"};

    char *const source = source_of(compiled);
    nvrtcProgram program;
    require(nvrtcCreateProgram(&program, source, "model.cu", COUNT_OF(source_paths), source_texts,
                               source_paths));
    free(source);
    if (nvrtcCompileProgram(program, COUNT_OF(options), options) != NVRTC_SUCCESS)
        die_with_log(program);
    size_t size = 0;
    require((is_native ? nvrtcGetCUBINSize : nvrtcGetPTXSize)(program, &size));
    compiled->image = allocate(size, 1);
    require((is_native ? nvrtcGetCUBIN : nvrtcGetPTX)(program, compiled->image));
    require(nvrtcDestroyProgram(&program));
}

void load_kernel(struct compiled *compiled) {
#if CUDART_VERSION >= 12080
    cudaLibrary_t library;
    cudaKernel_t kernel = NULL;
    cudaError_t status =
        cudaLibraryLoadData(&library, compiled->image, NULL, NULL, 0, NULL, NULL, 0);
    status =
        status != cudaSuccess ? status : cudaLibraryGetKernel(&kernel, library, "model_kernel");
    if (status != cudaSuccess)
        die(EXIT_FAILED, "cannot load a kernel: %s; update the driver", cudaGetErrorString(status));
    compiled->function = kernel;
#else
    (void)compiled;
    die(EXIT_FAILED, "measuring a struct needs CUDA 12.8 or later: build with a newer toolkit");
#endif
}

struct error launch_kernel(const struct compiled *compiled, struct record_job job) {
    const dim3 blocks = {(unsigned)(round_up(job.n, BLOCK_THREADS) / BLOCK_THREADS), 1, 1};
    const dim3 threads = {BLOCK_THREADS, 1, 1};
    void *arguments[] = {&job};
    const cudaError_t status =
        cudaLaunchKernel(compiled->function, blocks, threads, arguments, 0, NULL);
    return (struct error){status == cudaSuccess ? NULL : cudaGetErrorString(status)};
}
