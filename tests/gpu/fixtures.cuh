// What the compiled GPU tests work with: guarded arrays, two ways to run a call, and odd records.
#pragma once

#include <csetjmp>
#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <random>
#include <string>
#include <vector>

extern "C" {
#include <cmocka.h>
}
#undef fail // the name of a method of the standard streams

// A failure ends its test only after the body has returned, as cmocka's jump would skip
// destructors.
#define TEST(name)                                                                                 \
    static void name##_body();                                                                     \
    void name(void **) {                                                                           \
        failures = 0;                                                                              \
        name##_body();                                                                             \
        assert_int_equal(failures, 0);                                                             \
    }                                                                                              \
    static void name##_body()

inline int failures;
inline std::string subject;
inline std::mt19937_64 dice(7); // NOLINT(bugprone-throwing-static-initialization)
inline cudaStream_t stream;
inline bool in_graph;
inline bool is_small; // Then no case is so large that the sanitizers cannot follow it.

inline void expect(bool holds, const char *what) {
    failures += !holds;
    if (!holds)
        printf("FAILED %s: %s\n", what, subject.c_str());
}

inline void require(cudaError_t status) {
    if (status != cudaSuccess) {
        printf("FAILED %s: %s\n", subject.c_str(), cudaGetErrorString(status));
        exit(1);
    }
}

// An array on the host and on the device, `shift` bytes past an aligned address, between guards.
template <class T>
struct Mirror {
    static constexpr size_t guard = 512;
    std::vector<unsigned char> storage;
    unsigned char *image, *memory = nullptr;
    size_t bytes;
    T *host, *device;

    Mirror(size_t n, size_t shift)
        : storage(n * sizeof(T) + shift + 3 * guard), bytes(storage.size() - guard) {
        for (size_t at = 0; at + 8 <= storage.size(); at += 8) {
            const auto random = dice();
            memcpy(&storage[at], &random, 8);
        }
        image = storage.data() + (0 - reinterpret_cast<size_t>(storage.data())) % guard;
        require(cudaMalloc(&memory, bytes));
        host = reinterpret_cast<T *>(image + guard + shift);
        device = reinterpret_cast<T *>(memory + guard + shift);
        upload();
    }
    Mirror(const Mirror &) = delete;
    ~Mirror() { require(cudaFree(memory)); }

    void upload() {
        require(cudaMemcpy(memory, image, bytes, cudaMemcpyHostToDevice));
        require(cudaDeviceSynchronize());
    }
    bool agrees() const {
        std::vector<unsigned char> found(bytes);
        require(cudaMemcpy(found.data(), memory, bytes, cudaMemcpyDeviceToHost));
        return memcmp(found.data(), image, bytes) == 0;
    }
};

template <class Call>
void run(Call call) {
    if (in_graph)
        require(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    require(call());
    if (in_graph) {
        cudaGraph_t graph;
        cudaGraphExec_t runnable;
        require(cudaStreamEndCapture(stream, &graph));
        require(cudaGraphInstantiate(&runnable, graph, 0));
        require(cudaGraphLaunch(runnable, stream));
        require(cudaStreamSynchronize(stream));
        require(cudaGraphExecDestroy(runnable));
        require(cudaGraphDestroy(graph));
    }
    require(cudaStreamSynchronize(stream));
}

// With exactly the storage that it asks for, at an odd address.
template <class Call>
void run_with_storage(Call call) {
    size_t bytes = 0;
    require(call(nullptr, bytes));
    unsigned char *temp = nullptr;
    require(cudaMalloc(&temp, bytes + 1));
    run([&] { return call(temp + 1, bytes); });
    require(cudaFree(temp));
}

template <class Item, size_t Count, size_t Align = alignof(Item)>
struct alignas(Align) Record {
    using item = Item;
    Item at[Count];
};

#pragma pack(push, 1)
struct Packed {
    using item = unsigned char;
    unsigned char at[1];
    unsigned long long wide;
    unsigned word;
};
#pragma pack(pop)

struct Stir {
    template <class T>
    __host__ __device__ void operator()(T &record) const {
        unsigned carry = 1;
        for (auto &item : record.at)
            item = carry = carry * 31 + item;
    }
};

struct StirAt {
    template <class T>
    __host__ __device__ void operator()(T &record, size_t i) const {
        record.at[0] += i;
    }
};

struct StirBy {
    template <class T>
    __host__ __device__ void operator()(T &record, unsigned step = 7) const {
        record.at[0] += step;
    }
};

template <class Out>
struct Generate {
    __host__ __device__ Out operator()(size_t i) const {
        Out record = {};
        record.at[0] = i * 2654435761U >> 7;
        Stir{}(record);
        return record;
    }
};

template <class Out>
struct Convert {
    template <class In>
    __host__ __device__ Out operator()(const In &record) const {
        size_t sum = 0;
        for (const auto item : record.at)
            sum = sum * 3 + item;
        return Generate<Out>{}(sum);
    }
};

struct FirstInto {
    unsigned *column;
    template <class T>
    __device__ void operator()(const T &record, size_t i) const {
        column[i] = record.at[0];
    }
};

// Few values, so that the order of ties shows.
struct Key {
    template <class T>
    __host__ __device__ float operator()(const T &record) const {
        return static_cast<float>(record.at[0] % 97) - 40;
    }
};

struct Keep {
    unsigned percent;
    template <class T>
    __host__ __device__ bool operator()(const T &record) const {
        return record.at[0] % 100 < percent;
    }
};

// Its copy operations matter: `own` has to point into the record itself.
template <size_t Count>
struct SelfPointing {
    using item = unsigned;
    unsigned at[Count];
    unsigned *own = at;

    SelfPointing() = default;
    __host__ __device__ SelfPointing(const SelfPointing &other) { *this = other; }
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it owns nothing
    __host__ __device__ SelfPointing &operator=(const SelfPointing &other) {
        for (size_t k = 0; k < Count; k++)
            at[k] = other.at[k];
        return *this;
    }
};

template <class T>
__global__ void point_to_themselves(T *records, size_t n) {
    if (const size_t i = blockIdx.x * size_t{256} + threadIdx.x; i < n)
        records[i].own = records[i].at;
}

template <class T>
__global__ void count_strays(const T *records, size_t n, unsigned *count) {
    if (const size_t i = blockIdx.x * size_t{256} + threadIdx.x;
        i < n && records[i].own != records[i].at)
        atomicAdd(count, 1);
}
