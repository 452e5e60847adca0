// Each cell pulls one density from each of its neighbours. stencil_tuned.cu has the faster kernels.
#include "kernels/lattice.cuh"
#include "kernels/status.cuh"

namespace {

struct Cell {
    float density[directions];
};

struct CellTile {
    float density[directions][32];
};

// A warp's request for one direction touches 32 sectors.
__global__ void stencil_aos_plain(const Cell *__restrict__ before, Cell *__restrict__ after,
                                  const Lattice lattice) {
    if (const unsigned i = thread_index(); i < lattice.n) {
        float f[directions];
#pragma unroll
        for (unsigned q = 0; q < directions; q++)
            f[q] = before[lattice.source(i, q)].density[q];
        collide(f);
#pragma unroll
        for (unsigned q = 0; q < directions; q++)
            after[i].density[q] = f[q];
    }
}

// It touches 4, or 5 where the neighbours are shifted by one.
__global__ void stencil_soa_plain(const float *__restrict__ before, float *__restrict__ after,
                                  const Lattice lattice) {
    if (const unsigned i = thread_index(); i < lattice.n) {
        float f[directions];
#pragma unroll
        for (unsigned q = 0; q < directions; q++)
            f[q] = before[q * coalesce_capacity(lattice.n) + lattice.source(i, q)];
        collide(f);
#pragma unroll
        for (unsigned q = 0; q < directions; q++)
            after[q * coalesce_capacity(lattice.n) + i] = f[q];
    }
}

// The same, from one tile or two.
__global__ void stencil_aosoa_plain(const CellTile *__restrict__ before,
                                    CellTile *__restrict__ after, const Lattice lattice) {
    if (const unsigned i = thread_index(); i < lattice.n) {
        float f[directions];
#pragma unroll
        for (unsigned q = 0; q < directions; q++)
            f[q] = before[lattice.source(i, q) / 32].density[q][lattice.source(i, q) % 32];
        collide(f);
#pragma unroll
        for (unsigned q = 0; q < directions; q++)
            after[i / 32].density[q][i % 32] = f[q];
    }
}

} // namespace

C_API step_plain(layout_kind layout, const float *before, float *after, size_t n) {
    const auto run = [&](auto kernel) {
        return launch_threads(kernel, n, static_cast<const void *>(before),
                              static_cast<void *>(after), Lattice(n));
    };
    return layout == LAYOUT_AOS   ? run(stencil_aos_plain)
           : layout == LAYOUT_SOA ? run(stencil_soa_plain)
                                  : run(stencil_aosoa_plain);
}
