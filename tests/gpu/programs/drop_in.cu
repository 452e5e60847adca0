// Compiled with headers emitted for body and tracer. Runs the same code on a raw pointer and on the
// drop-in one: on the host, and with the argument "gpu" on the device too.
#include <algorithm>
#include <cstdio>
#include <vector>

#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/transform.h>

#include "body_layout.h"
#include "tracer_layout.h"

constexpr int n = 1003;
constexpr float two = 2; // which device code cannot refer to

template <class Reference>
BOTH void heat(Reference b) {
    b.mass += 1;
}

BOTH float mass_of(const body &b) {
    return b.mass;
}

template <class Reference, class ConstReference, class Pointer>
BOTH void exercise(Pointer p, int i) {
    p[i].position = p[i].position + make_float3(1, 2, 3);
    p[i].spin += p[i].spin * two;
    p[i].spin[i % 2] = p[i].spin.sum();
    p[i].history[i % 2][i % 3] += 4;
    p[i].cells[i % 2].y = p[i].cells[1 - i % 2][0];
    p[i].cells[0] = p[i].cells[1];
    p[i].bytes[i % 4] = 7;
    p[i].either.pair[i % 3] = static_cast<float>(p[i].whole % 9);
    p[i].kind += 30;
    p[i].charge = p[i].kind - 40;
    p[i].place = p[i].charge++ < -20;
    p[i].drift(two);
    float given = 0;
    p[i].give(given);
    p[i].mass += given;
    p[i].weight() += p[i].energy() + p[i].where().y + mass_of(p[i]);
    p[i].doubled();
    auto &b = p[i];
    heat<Reference>(b);
    ConstReference seen = p[i];
    body copy = seen;
    copy.mass = -1;
    (&b + 1 - 1)->mass += copy.mass + seen.energy(1);
}

template <class Reference, class ConstReference, class Pointer>
__global__ void exercise_each(Pointer p) {
    const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    if (i >= n)
        return;
    exercise<Reference, ConstReference>(p, i);
    atomicAdd(&p[i].mass, static_cast<float>(p[i].on_the_device()));
}

struct Heat {
    template <class Body>
    BOTH void operator()(Body &&b) const {
        b.mass += 3;
    }
};

struct Heavier {
    BOTH body operator()(body b) const { return b.mass += 5, b; }
};

template <class Pointer>
void through_thrust(Pointer p) {
    thrust::for_each(thrust::device, p, p + n, Heat{});
    thrust::transform(thrust::device, p + 1, p + n, p + 1, Heavier{});
}

template <class Pointer>
void through_the_host(Pointer p) {
    thrust::for_each(thrust::host, p, p + n, Heat{});
    std::transform(p + 1, p + n, p + 1, Heavier{});
    std::reverse(p + 10, p + 21);
}

static std::vector<body> start() {
    std::vector<body> bodies(n);
    for (int i = 0; i < n; i++) {
        bodies[i].spin = {static_cast<float>(i), 1};
        bodies[i].cells[0] = {i, 2 * i};
        bodies[i].cells[1] = {3, 4};
        bodies[i].whole = i * 1000;
        bodies[i].kind = i % 32;
        bodies[i].mass = 2;
    }
    return bodies;
}

static bool differ(const void *a, const void *b, size_t bytes) {
    return memcmp(a, b, bytes) != 0;
}

// Member by member, as a copy of a struct need not keep its padding.
static const char *first_difference(const body &a, const body &b) {
#define SAME_BYTES(member) differ(&a.member, &b.member, sizeof a.member) ? #member:
#define SAME_VALUE(member) a.member != b.member ? #member:
    return SAME_BYTES(position) SAME_BYTES(spin) SAME_BYTES(mass) SAME_BYTES(history)
        SAME_BYTES(cells) SAME_BYTES(whole) SAME_BYTES(either.pair) SAME_VALUE(kind)
            SAME_VALUE(charge) SAME_VALUE(place) SAME_VALUE(on_the_host()) nullptr;
}

static bool agree(const std::vector<body> &a, const std::vector<body> &b, const char *where) {
    for (int i = 0; i < n; i++)
        if (const char *const member = first_difference(a[i], b[i])) {
            printf("%s of record %d differs on the %s\n", member, i, where);
            return false;
        }
    return true;
}

static bool on_the_host() {
    std::vector<body> raw = start(), back(n);
    std::vector<uint4> memory(coalesce::ptr<body>::bytes(n) / sizeof(uint4));
    const coalesce::ptr<body> p(memory.data(), n);
    std::copy(raw.begin(), raw.end(), p);
    for (int i = 0; i < n; i++) {
        exercise<body &, const body &>(raw.data(), i);
        exercise<coalesce::ref<body>, coalesce::ref<const body>>(p, i);
    }
    through_the_host(raw.data());
    through_the_host(p);
    std::swap(raw[3], raw[700]);
    swap(p[3], p[700]);
    const coalesce::ptr<const body> constant = p;
    body_to_structs(body_make_view(memory.data(), n), back.data());
    return constant[5].on_the_host() == 1 && constant + n > p && agree(raw, back, "host");
}

static bool on_the_device() {
    std::vector<body> expected = start(), back(n);
    thrust::device_vector<body> raw = expected;
    coalesce::array<body> records(n);
    records.upload(expected.data());
    exercise_each<body &, const body &><<<n / 128 + 1, 128>>>(raw.data().get());
    exercise_each<coalesce::ref<body>, coalesce::ref<const body>>
        <<<n / 128 + 1, 128>>>(records.data());
    through_thrust(raw.data().get());
    through_thrust(records.data());
    records.download(back.data());
    thrust::copy(raw.begin(), raw.end(), expected.begin());

    std::vector<tracer> tracers(5'000'001, {0.5, 'a'}), again(tracers.size());
    tracers.back().age = 7;
    coalesce::array<tracer> many(tracers.size());
    many.upload(tracers.data());
    many.download(again.data());
    return again.back().age == 7 && again[4'500'000].colour == 'a' &&
           agree(expected, back, "device");
}

int main(int argc, char **) try {
    return on_the_host() && (argc == 1 || on_the_device()) ? 0 : 1;
} catch (const std::exception &error) {
    puts(error.what());
    return 1;
}
