// Sets kernels through the drop-in pointer against the same kernels written by hand, in three
// layouts. By hand, columns are __restrict__, which lets the loads overtake the stores.
#include <coalesce/bench.h>

#include "particle_aos.h"
#include "particle_members.h"
#include "particle_soa.h"

namespace {

constexpr unsigned threads = 256;
constexpr float dt = 0.5F;

template <class... Parameters, class... Arguments>
void time_kernel(coalesce_trial *t, void (*kernel)(size_t, Parameters...), Arguments... arguments) {
    while (coalesce_timed(t))
        kernel<<<(t->n + threads - 1) / threads, threads>>>(t->n, arguments...);
}

__device__ size_t thread_index() {
    return blockIdx.x * size_t{threads} + threadIdx.x;
}

// The seeded particles in a layout. Those in `aos` are also an ordinary array.
template <class Particle>
struct particles {
    Particle *structs;
    coalesce::ptr<Particle> pointer;
    size_t pitch; // So many floats lie between two columns.

    explicit particles(coalesce_trial *t)
        : structs(coalesce_input<Particle, float>(t, t->n)),
          pointer(coalesce_array<char>(t, coalesce::ptr<Particle>::bytes(t->n)), t->n),
          pitch(coalesce_capacity(t->n)) {
        coalesce_require(t,
                         cudaMemcpy(pointer, structs, t->n * sizeof(Particle), cudaMemcpyDefault));
    }

    // This is where the member starts that has this offset in the struct.
    template <class Member>
    Member *column(size_t offset) const {
        return reinterpret_cast<Member *>(static_cast<char *>(pointer.memory()) + offset * pitch);
    }

    void output(coalesce_trial *t) const {
        coalesce_require(t,
                         cudaMemcpy(structs, pointer, t->n * sizeof(Particle), cudaMemcpyDefault));
        coalesce_output<float>(t, structs, t->n);
    }
};

// ---- Drifting. For a raw pointer, the first two are the kernels by hand.

template <class Pointer>
__global__ void three_statements(size_t n, Pointer p) {
    if (const size_t i = thread_index(); i < n) {
        p[i].position.x += p[i].velocity.x * dt;
        p[i].position.y += p[i].velocity.y * dt;
        p[i].position.z += p[i].velocity.z * dt;
    }
}

template <class Pointer>
__global__ void by_a_method(size_t n, Pointer p) {
    if (const size_t i = thread_index(); i < n)
        p[i].drift(dt);
}

__global__ void drift_members(size_t n, float3 *__restrict__ position,
                              const float3 *__restrict__ velocity) {
    if (const size_t i = thread_index(); i < n) {
        position[i].x += velocity[i].x * dt;
        position[i].y += velocity[i].y * dt;
        position[i].z += velocity[i].z * dt;
    }
}

__global__ void drift_columns(size_t n, float *__restrict__ x, float *__restrict__ y,
                              float *__restrict__ z, const float *__restrict__ velocity,
                              size_t pitch) {
    if (const size_t i = thread_index(); i < n) {
        x[i] += velocity[i] * dt;
        y[i] += velocity[pitch + i] * dt;
        z[i] += velocity[2 * pitch + i] * dt;
    }
}

template <bool UsesMethod>
struct drifting {
    template <class Pointer>
    static void time(coalesce_trial *t, Pointer p) {
        time_kernel(t, UsesMethod ? by_a_method<Pointer> : three_statements<Pointer>, p);
    }

    template <class Particle>
    static void by_pointer(coalesce_trial *t) {
        const particles<Particle> all(t);
        time(t, all.pointer);
        all.output(t);
    }

    template <class Particle>
    static void by_hand(coalesce_trial *t) {
        const particles<Particle> all(t);
        float *const x = all.template column<float>(offsetof(particle, position));
        float *const velocity = all.template column<float>(offsetof(particle, velocity));
        if constexpr (std::is_same_v<Particle, particle_aos>)
            time(t, reinterpret_cast<particle *>(x));
        else if constexpr (std::is_same_v<Particle, particle_members>)
            time_kernel(t, drift_members, reinterpret_cast<float3 *>(x),
                        reinterpret_cast<float3 *>(velocity));
        else
            time_kernel(t, drift_columns, x, x + all.pitch, x + 2 * all.pitch, velocity, all.pitch);
        all.output(t);
    }
};

// ---- Reading.

template <class Pointer>
__global__ void copy_then_use(size_t n, Pointer p, float *out) {
    if (const size_t i = thread_index(); i < n) {
        const typename std::iterator_traits<Pointer>::value_type copy = p[i];
        out[i] = copy.mass * copy.age;
    }
}

__global__ void use_columns(size_t n, const float *__restrict__ mass, const float *__restrict__ age,
                            float *__restrict__ out) {
    if (const size_t i = thread_index(); i < n)
        out[i] = mass[i] * age[i];
}

// Each thread bisects for an age of its own. The ages are not in order, so each takes a random
// path.
template <class Position, class AgeAt>
__device__ Position bisect(Position first, size_t count, AgeAt age_at) {
    const auto wanted = static_cast<unsigned>(thread_index()) * 2654435761U;
    for (unsigned bit = 1U << 31; count > 1; bit /= 2) {
        const size_t half = count / 2;
        const bool is_later = (age_at(first + half) < 0.5F) == ((wanted & bit) != 0);
        first = is_later ? first + half : first;
        count -= half;
    }
    return first;
}

template <class Pointer>
__global__ void look_up(size_t n, Pointer p, float *out) {
    if (const size_t i = thread_index(); i < n)
        out[i] = bisect(p, n, [](Pointer at) { return at->age; })->mass;
}

__global__ void look_up_columns(size_t n, const float *__restrict__ mass,
                                const float *__restrict__ age, float *__restrict__ out) {
    if (const size_t i = thread_index(); i < n)
        out[i] = mass[bisect(size_t{0}, n, [=](size_t at) { return age[at]; })];
}

template <bool Searches>
struct reading {
    template <class Pointer>
    static void time(coalesce_trial *t, Pointer p, float *out) {
        time_kernel(t, Searches ? look_up<Pointer> : copy_then_use<Pointer>, p, out);
    }

    template <class Particle>
    static void by_pointer(coalesce_trial *t) {
        const particles<Particle> all(t);
        float *const out = coalesce_array<float>(t, t->n);
        time(t, all.pointer, out);
        coalesce_output(t, out, t->n);
    }

    template <class Particle>
    static void by_hand(coalesce_trial *t) {
        const particles<Particle> all(t);
        float *const out = coalesce_array<float>(t, t->n);
        if constexpr (std::is_same_v<Particle, particle_aos>)
            time(t, all.template column<particle>(0), out);
        else
            time_kernel(t, Searches ? look_up_columns : use_columns,
                        all.template column<float>(offsetof(particle, mass)),
                        all.template column<float>(offsetof(particle, age)), out);
        coalesce_output(t, out, t->n);
    }
};

// ---- Converting. By hand stands for a plain copy of the same bytes.

template <bool FromStructs>
struct converting {
    template <class Particle>
    static void by_pointer(coalesce_trial *t) {
        const particles<Particle> all(t);
        const size_t bytes = t->n * sizeof(Particle);
        coalesce_require(t, FromStructs ? cudaMemset(all.pointer, 0, bytes) : cudaSuccess);
        particles<Particle> result = all;
        result.structs = coalesce_array<Particle>(t, t->n);
        while (coalesce_timed(t))
            coalesce_require(t, FromStructs ? from_structs(all, t->n) : to_structs(result, t->n));
        if (FromStructs)
            result.output(t);
        else
            coalesce_output<float>(t, result.structs, t->n);
    }

    template <class Particle>
    static void by_hand(coalesce_trial *t) {
        const particle *const in = coalesce_input<particle, float>(t, t->n);
        particle *const out = coalesce_array<particle>(t, t->n);
        while (coalesce_timed(t))
            coalesce_require(t,
                             cudaMemcpyAsync(out, in, t->n * sizeof *in, cudaMemcpyDeviceToDevice));
        coalesce_output<float>(t, out, t->n);
    }

  private:
    template <class Particle>
    static cudaError_t from_structs(const particles<Particle> &all, size_t n) {
        return coalesce::drop_in::from_structs(all.pointer.memory(), all.structs, n, nullptr);
    }
    template <class Particle>
    static cudaError_t to_structs(const particles<Particle> &all, size_t n) {
        return coalesce::drop_in::to_structs(all.pointer.memory(), all.structs, n, nullptr);
    }
};

} // namespace

#define LAYOUT_VARIANTS(layout, Work)                                                              \
    static void layout##_by_hand(coalesce_trial *t) {                                              \
        Work::by_hand<particle_##layout>(t);                                                       \
    }                                                                                              \
    static void layout##_pointer(coalesce_trial *t) {                                              \
        Work::by_pointer<particle_##layout>(t);                                                    \
    }

#define COMPARE_POINTER(name, question, useful_bytes, Work)                                        \
    namespace name##_variants {                                                                    \
        LAYOUT_VARIANTS(aos, Work)                                                                 \
        LAYOUT_VARIANTS(members, Work)                                                             \
        LAYOUT_VARIANTS(soa, Work)                                                                 \
        COALESCE_EXPERIMENT(name, question, useful_bytes, aos_by_hand, aos_pointer,                \
                            members_by_hand, members_pointer, soa_by_hand, soa_pointer);           \
        COALESCE_SIZES(name, 1 << 24, 1 << 24);                                                    \
    }                                                                                              \
    COALESCE_SEMICOLON

COMPARE_POINTER(pointer_statements, "What does the pointer cost in three statements?", 36,
                drifting<false>);
COMPARE_POINTER(pointer_method, "What does it cost in a method?", 36, drifting<true>);
COMPARE_POINTER(pointer_copy, "And in a copy of which little is used?", 12, reading<false>);
COMPARE_POINTER(pointer_search, "And in a binary search?", 8, reading<true>);
COMPARE_POINTER(pointer_from_structs, "How fast is converting from structs?", 160,
                converting<true>);
COMPARE_POINTER(pointer_to_structs, "How fast is converting to structs?", 160, converting<false>);
