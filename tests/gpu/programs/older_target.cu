// Built for a target before sm_90, the passes of a scatter cannot wait for each other, so none may
// start early.
#include <coalesce/scatter.cuh>

#include <vector>

#include "checked.cuh"

int main() {
    constexpr unsigned n = 1 << 23;
    std::vector<unsigned> targets(n);
    for (unsigned i = 0; i < n; i++)
        targets[i] = i * 0x9E3779B1 % n;
    unsigned *const map = device_array<unsigned>(n);
    unsigned *const out = device_array<unsigned>(n);
    check(cudaMemcpy(map, targets.data(), n * sizeof *map, cudaMemcpyHostToDevice));
    size_t bytes = 0;
    check(coalesce::scatter(nullptr, bytes, map, map, out, n));
    check(coalesce::scatter(device_array<char>(bytes), bytes, map, map, out, n));
    check(cudaMemcpy(targets.data(), out, n * sizeof *out, cudaMemcpyDeviceToHost));
    for (unsigned i = 0; i < n; i++)
        if (targets[i] != i)
            return 1;
}
