// Times kernels through the drop-in pointer beside the same kernels written by hand, and the
// conversions beside a copy. It prints a CSV. The layout is aos, members or soa, with the matching
// -D:
//
//   coalesce-advise examples/particle.h --struct particle --layout soa --emit particle_layout.h
//   nvcc -O3 -arch=native -I. -DLAYOUT=soa examples/pointer_speed.cu -o speed && ./speed
#include "particle_layout.h"
#include "timer.cuh"

constexpr size_t n = 1 << 24;
constexpr unsigned threads = 256, blocks = n / threads;
using pointer = coalesce::ptr<particle>;

__device__ size_t thread_index() {
    return blockIdx.x * size_t{threads} + threadIdx.x;
}

// The first of `count` records that is not younger than `age`.
template <class Pointer, class Age>
__device__ Pointer search(Pointer first, size_t count, float age, Age age_of) {
    while (count > 1) {
        const size_t half = count / 2;
        first = age_of(first + half) < age ? first + half : first;
        count -= half;
    }
    return first;
}

__device__ float wanted_age() {
    return static_cast<float>(thread_index() * 2654435761U % (n - 1));
}

// For a raw pointer, these are the kernels by hand.
template <class Pointer>
__global__ void three_statements(Pointer p, float dt) {
    const size_t i = thread_index();
    p[i].position.x += p[i].velocity.x * dt;
    p[i].position.y += p[i].velocity.y * dt;
    p[i].position.z += p[i].velocity.z * dt;
}

template <class Pointer>
__global__ void method(Pointer p, float dt) {
    p[thread_index()].drift(dt);
}

template <class Pointer>
__global__ void copy_then_use(Pointer p, float *out) {
    const particle copy = p[thread_index()];
    out[thread_index()] = copy.mass * copy.age;
}

template <class Pointer>
__global__ void look_up(Pointer p, float *out) {
    const Pointer low = search(p, n, wanted_age(), [](Pointer at) { return at->age; });
    out[thread_index()] = low->mass + (low + 1)->density;
}

// By hand, the columns can be declared __restrict__, which lets the loads overtake the stores.
__device__ void drift_by_hand(float3 *position, const float3 *velocity, size_t i, float dt) {
    position[i].x += velocity[i].x * dt;
    position[i].y += velocity[i].y * dt;
    position[i].z += velocity[i].z * dt;
}

__global__ void drift_members(float3 *__restrict__ position, const float3 *__restrict__ velocity,
                              float dt) {
    drift_by_hand(position, velocity, thread_index(), dt);
}

__global__ void drift_columns(float *__restrict__ x, float *__restrict__ y, float *__restrict__ z,
                              const float *__restrict__ velocity, float dt) {
    const size_t i = thread_index();
    x[i] += velocity[i] * dt;
    y[i] += velocity[n + i] * dt;
    z[i] += velocity[2 * n + i] * dt;
}

__global__ void drift_unrestricted(float3 *position, const float3 *velocity, float dt) {
    drift_by_hand(position, velocity, thread_index(), dt);
}

__global__ void use_columns(const float *__restrict__ mass, const float *__restrict__ age,
                            float *__restrict__ out) {
    out[thread_index()] = mass[thread_index()] * age[thread_index()];
}

__global__ void look_up_columns(const float *__restrict__ mass, const float *__restrict__ density,
                                const float *__restrict__ age, float *__restrict__ out) {
    const size_t low = search(size_t{0}, n, wanted_age(), [=](size_t at) { return age[at]; });
    out[thread_index()] = mass[low] + density[low + 1];
}

__global__ void number(particle *structs) {
    structs[thread_index()] = {};
    structs[thread_index()].velocity = {1, 2, 3}; // a method stores only what it has changed
    structs[thread_index()].age = static_cast<float>(thread_index());
}

template <class... Parameters, class... Arguments>
float ms_of(void (*kernel)(Parameters...), Arguments... arguments) {
    return median_ms([&] { kernel<<<blocks, threads>>>(arguments...); });
}

enum layout { aos, members, soa };
constexpr const char *layout_names[] = {"aos", "members", "soa"};

int main() {
    particle *const structs = device_array<particle>(n);
    float *const out = device_array<float>(n), *const words = device_array<float>(
                                                   pointer::bytes(n) / sizeof(float));
    const particle_view view = particle_make_view(words, n);
    const pointer p(words, n);
    number<<<blocks, threads>>>(structs);

    const float copy = median_ms([&] {
        check(cudaMemcpyAsync(words, structs, n * sizeof(particle), cudaMemcpyDeviceToDevice));
    });
    const float in =
        median_ms([&] { check(particle_from_structs_on_device(view, structs, nullptr)); });
    const float back =
        median_ms([&] { check(particle_to_structs_on_device(view, structs, nullptr)); });

    particle *const raw = reinterpret_cast<particle *>(words);
    float3 *const vectors = reinterpret_cast<float3 *>(words);
    const float *const mass = words + 9 * n, *const density = mass + n, *const age = density + n;
    const float dt = 0.5F;
    const auto drifting = [&](auto on_structs) {
        return LAYOUT == aos ? ms_of(on_structs, raw, dt)
               : LAYOUT == members
                   ? ms_of(drift_members, vectors, vectors + n, dt)
                   : ms_of(drift_columns, words, words + n, words + 2 * n, words + 3 * n, dt);
    };
    const auto print = [](const char *kernel, float through, float by_hand) {
        printf("%s,%s,%.4f,%.4f\n", layout_names[LAYOUT], kernel, through, by_hand);
    };
    puts("layout,kernel,pointer_ms,by_hand_ms");
    print("three statements", ms_of(three_statements<pointer>, p, dt),
          drifting(three_statements<particle *>));
    if (LAYOUT == members)
        print("the same against columns that may overlap", ms_of(three_statements<pointer>, p, dt),
              ms_of(drift_unrestricted, vectors, vectors + n, dt));
    print("a method", ms_of(method<pointer>, p, dt), drifting(method<particle *>));
    print("a copy of which little is used", ms_of(copy_then_use<pointer>, p, out),
          LAYOUT == aos ? ms_of(copy_then_use<particle *>, raw, out)
                        : ms_of(use_columns, mass, age, out));
    print("a binary search", ms_of(look_up<pointer>, p, out),
          LAYOUT == aos ? ms_of(look_up<particle *>, raw, out)
                        : ms_of(look_up_columns, mass, density, age, out));
    print("converting from structs against a copy", in, copy);
    print("converting to structs against a copy", back, copy);
    return fflush(stdout) != 0;
}
