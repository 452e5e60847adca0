// Swaps one Thrust call for the library's, on the same array of structs, and compares the two.
#include <coalesce/bench.h>
#include <coalesce/for_each.cuh>

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>

struct particle {
    float position[3], velocity[3], force[3], previous[3];
    float mass, charge, age, lifetime;
};

struct step {
    float dt;

    __device__ void operator()(particle &p) const {
        for (int axis = 0; axis < 3; axis++) {
            p.previous[axis] = p.position[axis];
            p.velocity[axis] += p.force[axis] / p.mass * dt;
            p.position[axis] += p.velocity[axis] * dt;
            p.force[axis] = -p.charge * p.position[axis];
        }
        p.age += dt;
    }
};

static void with_thrust(coalesce_trial *t) {
    particle *const particles = coalesce_input<particle, float>(t, t->n);
    while (coalesce_timed(t))
        thrust::for_each(thrust::cuda::par_nosync, particles, particles + t->n, step{0.01F});
    coalesce_output<float>(t, particles, t->n);
}

static void with_coalesce(coalesce_trial *t) {
    particle *const particles = coalesce_input<particle, float>(t, t->n);
    while (coalesce_timed(t))
        coalesce_require(t, coalesce::for_each(particles, t->n, step{0.01F}));
    coalesce_output<float>(t, particles, t->n);
}

COALESCE_EXPERIMENT(swap, "What does swapping the call gain?", 100, with_thrust, with_coalesce);
