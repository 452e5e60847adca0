// known_accesses [N]: kernels whose accesses are known, for coalesce-trace to find. It prints each
// one's time between events. With "long" it launches for 10 s; with "crash" it aborts at its end;
// with "gate" a kernel waits for the host; with "event" it aborts once an event has passed;
// with "failing" a launch is refused and another faults, and it checks neither.
#include <atomic>
#include <chrono>
#include <cstring>
#include <thread>

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>

#include "tests/gpu/programs/checked.cuh"

struct molecule {
    float position[3], velocity[3];
    float mass;
    int hits;
    float unused[4];
};

struct alignas(16) vectors {
    float4 first, second, third;
};

typedef struct { // NOLINT(modernize-use-using): as C names one
    float depth, others[11];
} well;

struct dossier {
    float score, notes[999];
};

struct tile {
    float fields[6][32];
};

// The drop-in pointer as a kernel's symbol shows it, in any layout.
namespace coalesce {
template <class Record>
struct ptr {
    char *memory;
};
} // namespace coalesce

constexpr unsigned threads = 256, row_floats = 1024;

__device__ unsigned thread_index() {
    return blockIdx.x * threads + threadIdx.x;
}

__device__ unsigned mixed(unsigned i) {
    i = (i ^ i >> 7) * 2654435761U;
    return (i ^ i >> 15) * 2246822519U >> 4;
}

__global__ void structs_in_order(molecule *m) {
    m[thread_index()].position[0] += m[thread_index()].velocity[0] * m[thread_index()].mass;
}

__global__ void columns_in_one_allocation(float *columns, unsigned n) {
    columns[thread_index()] = columns[2 * n + thread_index()] + columns[5 * n + thread_index()];
}

__global__ void tiles(tile *t) {
    const unsigned i = thread_index();
    t[i / 32].fields[1][i % 32] = t[i / 32].fields[4][i % 32];
}

__global__ void inside_a_pool(molecule *m) {
    m[thread_index()].mass = m[thread_index()].velocity[2];
}

__global__ void down_the_columns(float *matrix, unsigned rows) {
    matrix[thread_index() % rows * row_floats + thread_index() / rows] += 1;
}

__global__ void at_random(const molecule *m, float *out, unsigned n) {
    out[thread_index()] = m[mixed(thread_index()) % n].mass;
}

__global__ void nearby(const molecule *m, float *out) {
    out[thread_index()] = m[thread_index() / 512 * 512 + mixed(thread_index()) % 512].position[1];
}

__global__ void vector_loads(vectors *v) {
    const float4 second = v[thread_index()].second;
    v[thread_index()].third = {second.w, second.z, second.y, second.x};
}

__global__ void atomics(molecule *m) {
    atomicAdd(&m[thread_index()].hits, 1);
}

__global__ void long_loop_then_a_store(molecule *m, unsigned n) {
    float sum = 0;
    for (unsigned k = 0; k < 200; k++)
        sum += m[(thread_index() + k * threads) % n].mass;
    m[thread_index()].unused[3] = sum;
}

__global__ void three_lanes_a_struct(molecule *m) {
    m[thread_index() / 3].velocity[thread_index() % 3] = 0;
}

__global__ void unrolled_column(float *column) {
    for (unsigned k = 0; k < 4; k++)
        column[(blockIdx.x * 4 + k) * threads + threadIdx.x] += 1;
}

__global__ void on_another_thread(float *column) {
    column[thread_index()] += 1;
}

__global__ void in_a_graph(float *column) {
    column[thread_index()] += 2;
}

__global__ void also_in_a_graph(const molecule *from, molecule *to) {
    to[thread_index()].position[2] = from[thread_index()].mass;
}

__global__ void launched_with_attributes(molecule *m) {
    m[thread_index()].velocity[1] += m[thread_index()].mass;
}

__global__ void start_unknown(char *pool, size_t offset) {
    reinterpret_cast<molecule *>(pool + offset)[thread_index()].mass += 1;
}

__global__ void pitched(char *rows, size_t pitch) {
    const unsigned x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    reinterpret_cast<molecule *>(rows + y * pitch)[x].hits += 1;
}

__global__ void stencil(const float *in, float *out, unsigned width) {
    const unsigned i =
        (blockIdx.y * 16 + threadIdx.y + 1) * width + blockIdx.x * 16 + threadIdx.x + 1;
    out[i] = in[i - width] + in[i - 1] + in[i + 1] + in[i + width];
}

__global__ void of_the_same_size(well *w) {
    w[thread_index()].depth *= 2;
}

__global__ void every_second(molecule *m) {
    m[2 * thread_index() + 1].mass *= 2;
}

__global__ void four_in_a_row(coalesce::ptr<molecule> m) {
    for (unsigned k = 0; k < 4; k++)
        reinterpret_cast<molecule *>(m.memory)[4 * thread_index() + k].mass += 1;
}

__global__ void lanes_apart_in_a_struct(molecule *m) {
    m[thread_index() / 2].position[thread_index() % 2 * 2] += 1;
}

// A layout has put these members into a group of their own.
__global__ void taken_apart(coalesce::ptr<molecule> m) {
    reinterpret_cast<float *>(m.memory)[6 * thread_index() + 1] += 1;
}

__global__ void stores_again(volatile molecule *m) {
    for (unsigned k = 0; k < 8; k++)
        m[thread_index()].hits = static_cast<int>(k);
}

__global__ void small_blocks(float *column) {
    column[blockIdx.x * blockDim.x + threadIdx.x] = 0;
}

__global__ void very_wide(dossier *d) {
    d[thread_index()].score += d[thread_index()].notes[700];
}

__global__ void in_chunks(const float *in, float *out, unsigned items) {
    float sum = 0;
#pragma unroll 1
    for (unsigned k = 0; k < items; k++)
        sum += in[thread_index() * items + k];
    out[thread_index()] = sum;
}

__global__ void narrow(unsigned char *bytes) {
    bytes[thread_index()] += 1;
}

__global__ void contended(float *bins) {
    atomicAdd(&bins[mixed(thread_index()) % 8], 1.0F);
}

// A block of 1024 threads has room for 64 registers per thread.
__global__ void hungry(volatile float *values) {
    constexpr unsigned count = 100;
    float held[count];
#pragma unroll
    for (unsigned k = 0; k < count; k++)
        held[k] = values[k];
#pragma unroll
    for (unsigned k = 0; k < count; k++)
        values[k] = held[count - 1 - k];
}

struct slow_down {
    __device__ void operator()(molecule &m) const { m.velocity[0] /= 2; }
};

template <class... Parameters, class... Arguments>
void timed(const char *name, void (*kernel)(Parameters...), unsigned n, Arguments... arguments) {
    constexpr int launches = 5;
    cudaEvent_t start;
    cudaEvent_t stop;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&stop));
    float ms = 0;
    for (int launch = 0; launch < launches; launch++) {
        check(cudaEventRecord(start));
        kernel<<<n / threads, threads>>>(arguments...);
        check(cudaEventRecord(stop));
        check(cudaEventSynchronize(stop));
        check(cudaEventElapsedTime(&ms, start, stop));
    }
    printf("%s %.4f\n", name, ms);
}
#define TIMED(kernel, ...) timed(#kernel, kernel, n, __VA_ARGS__)

static void launch_otherwise(float *column, molecule *molecules, unsigned n) {
    cudaStream_t stream;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    std::thread([&] { on_another_thread<<<n / threads, threads, 0, stream>>>(column); }).join();
    const cudaLaunchConfig_t config{n / threads, threads, 0, stream, nullptr, 0};
    check(cudaLaunchKernelEx(&config, launched_with_attributes, molecules));
    molecule *const others = device_array<molecule>(n);
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    in_a_graph<<<n / threads, threads, 0, stream>>>(column);
    also_in_a_graph<<<n / threads, threads, 0, stream>>>(molecules, others);
    check(cudaStreamEndCapture(stream, &graph));
    check(cudaGraphInstantiate(&runnable, graph, 0));
    for (int launch = 0; launch < 3; launch++)
        check(cudaGraphLaunch(runnable, stream));
    check(cudaStreamSynchronize(stream));
}

static void launch_in_two_dimensions() {
    constexpr unsigned side = 2048;
    constexpr size_t pitch = side * sizeof(molecule) + 512;
    const dim3 grid(side / 16, side / 16), block(16, 16);
    pitched<<<grid, block>>>(device_array<char>(side * pitch), pitch);
    stencil<<<grid, block>>>(device_array<float>(size_t{side + 2} * (side + 2)),
                             device_array<float>(size_t{side + 2} * (side + 2)), side + 2);
}

// The gate opens only once the launch behind it has returned.
static void launch_behind_a_gate(float *column) {
    static std::atomic<bool> is_open;
    cudaStream_t stream;
    cudaFuncAttributes loaded;
    check(cudaStreamCreate(&stream));
    check(cudaFuncGetAttributes(&loaded, on_another_thread));
    const auto wait = [](void *) {
        while (!is_open)
            std::this_thread::yield();
    };
    check(cudaLaunchHostFunc(stream, wait, nullptr));
    on_another_thread<<<1, threads, 0, stream>>>(column);
    is_open = true;
    check(cudaDeviceSynchronize());
}

static void abort_after_an_event(molecule *molecules, unsigned n) {
    cudaEvent_t event;
    check(cudaEventCreate(&event));
    atomics<<<n / threads, threads>>>(molecules);
    check(cudaEventRecord(event));
    check(cudaEventSynchronize(event));
    abort();
}

static void fail_unchecked(float *column) {
    on_another_thread<<<1, threads>>>(column);
    check(cudaDeviceSynchronize());
    hungry<<<1, 1024>>>(column);
    on_another_thread<<<1, threads>>>(nullptr);
    cudaDeviceSynchronize();
}

int main(int argc, char **argv) { // NOLINT(bugprone-exception-escape): a crash fails the test
    const char *const mode = argc > 1 ? argv[1] : "";
    const unsigned n = strtoul(mode, nullptr, 10) ? strtoul(mode, nullptr, 10) : 1 << 22;
    molecule *const molecules = device_array<molecule>(n);
    float *const floats = device_array<float>(size_t{6} * n), *const out = device_array<float>(n);
    char *const pool = device_array<char>(size_t{256} * n);
    if (!strcmp(mode, "event"))
        abort_after_an_event(molecules, n);
    if (!strcmp(mode, "gate")) {
        launch_behind_a_gate(out);
        return 0;
    }
    if (!strcmp(mode, "failing")) {
        fail_unchecked(out);
        return 0;
    }
    TIMED(structs_in_order, molecules);
    TIMED(columns_in_one_allocation, floats, n);
    TIMED(tiles, device_array<tile>(n / 32));
    TIMED(inside_a_pool, reinterpret_cast<molecule *>(pool + size_t{512} * 77 + 16));
    TIMED(down_the_columns, device_array<float>(n), n / row_floats);
    TIMED(at_random, molecules, out, n);
    TIMED(nearby, molecules, out);
    TIMED(vector_loads, device_array<vectors>(n));
    TIMED(atomics, molecules);
    timed("long_loop_then_a_store", long_loop_then_a_store, n / 16, molecules, n);
    TIMED(three_lanes_a_struct, molecules);
    TIMED(unrolled_column, floats);
    TIMED(start_unknown, pool, size_t{100000});
    TIMED(of_the_same_size, device_array<well>(n));
    timed("every_second", every_second, n / 2, molecules);
    const coalesce::ptr<molecule> drop_in{reinterpret_cast<char *>(molecules)};
    timed("four_in_a_row", four_in_a_row, n / 4, drop_in);
    timed("lanes_apart_in_a_struct", lanes_apart_in_a_struct, 2 * n, molecules);
    TIMED(taken_apart, coalesce::ptr<molecule>{device_array<char>(size_t{32} * n)});
    TIMED(stores_again, molecules);
    small_blocks<<<6 * n / 32, 32>>>(floats);
    timed("very_wide", very_wide, n / 64, device_array<dossier>(n / 64));
    timed("in_chunks", in_chunks, n / 16, floats, out, 64U);
    TIMED(narrow, device_array<unsigned char>(n));
    TIMED(contended, device_array<float>(8));
    thrust::for_each(thrust::device, molecules, molecules + n, slow_down{});
    launch_in_two_dimensions();
    launch_otherwise(out, molecules, n);
    for (const auto start = std::chrono::steady_clock::now();
         !strcmp(mode, "long") &&
         std::chrono::steady_clock::now() - start < std::chrono::seconds(10);) {
        for (int launch = 0; launch < 10; launch++)
            at_random<<<n / threads, threads>>>(molecules, out, n);
        check(cudaDeviceSynchronize());
    }
    if (!strcmp(mode, "crash"))
        abort();
}
