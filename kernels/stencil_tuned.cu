// The stencil with its cells staged through shared memory.
#include "kernels/lattice.cuh"
#include "kernels/library_parts.cuh"
#include "kernels/status.cuh"

namespace {

using namespace library;

struct Step : Lattice {
    const float *__restrict__ before;
    float *__restrict__ after;

    Step(const float *from, float *to, size_t cells) : Lattice(cells), before(from), after(to) {}

    template <layout_kind Layout>
    DEVICE size_t at(size_t i, unsigned q) const {
        if (Layout == LAYOUT_SOA)
            return q * coalesce_capacity(n) + i;
        constexpr unsigned tile = Layout == LAYOUT_AOSOA ? WARP_LANES : 1;
        return coalesce_offset_in_group(i, directions, tile, q, 1);
    }

    template <layout_kind Layout>
    DEVICE void step(unsigned i, float (&f)[directions]) const {
#pragma unroll
        for (unsigned q = 0; q < directions; q++)
            f[q] = __ldg(before + at<Layout>(source(i, q), q));
        collide(f);
    }

    template <layout_kind Layout>
    DEVICE void step_and_store(unsigned i) const {
        float f[directions];
        step<Layout>(i, f);
#pragma unroll
        for (unsigned q = 0; q < directions; q++)
            after[at<Layout>(i, q)] = f[q];
    }
};

// A warp loads as in the plain kernels. The block's new cells then leave shared memory as whole
// spans.
template <layout_kind Layout, unsigned Cells>
__global__ void __launch_bounds__(Cells) step_by_blocks(const Step lattice) {
    const unsigned first = blockIdx.x * Cells, i = first + threadIdx.x;
    if (first + Cells > lattice.n) {
        if (i < lattice.n)
            lattice.step_and_store<Layout>(i);
        return;
    }
    float f[directions], *const staged = reinterpret_cast<float *>(block_memory);
    lattice.step<Layout>(i, f);
#pragma unroll
    for (unsigned q = 0; q < directions; q++)
        staged[Layout == LAYOUT_SOA ? q * Cells + threadIdx.x
                                    : lattice.at<Layout>(threadIdx.x, q)] = f[q];
    constexpr unsigned spans = Layout == LAYOUT_SOA ? directions : 1;
    copy_spans_out([&](auto copy) {
#pragma unroll
        for (unsigned q = 0; q < spans; q++)
            copy(lattice.after + lattice.at<Layout>(first, q), staged + q * Cells,
                 Cells * cell_bytes / spans);
    });
}

// A block's part of a plane of structs, and the rim of cells around it.
template <unsigned Width, unsigned Height>
struct Patch {
    static constexpr unsigned cells = Width * Height;
    static constexpr unsigned rim = round_up(cell_bytes, VECTOR_BYTES), row = Width * cell_bytes;
    static constexpr unsigned pitch = round_up(row + 2 * rim, LINE_BYTES);
    static constexpr unsigned in_bytes = (Height + 2) * pitch + LINE_BYTES;
    static constexpr unsigned shared_bytes = in_bytes + Height * row;

    const Step &lattice;

    // Rows start on a line, as they do in global memory.
    DEVICE static unsigned char *loaded_row(unsigned y) {
        return block_memory + LINE_BYTES + y * pitch;
    }

    DEVICE void load(unsigned corner) const {
        const auto *const cells = reinterpret_cast<const unsigned char *>(lattice.before);
        const auto cell = [&](unsigned i) { return cells + size_t{i} * cell_bytes; };
        copy_spans_in((Height + 2) * (row + 2 * rim), [&](auto copy) {
            unsigned first = lattice.wrapped(corner + lattice.n - lattice.side);
            for (unsigned y = 0; y < Height + 2;
                 y++, first = lattice.wrapped(first + lattice.side)) {
                if (first > 0 && first + Width < lattice.n) {
                    copy(loaded_row(y) - rim, cell(first) - rim, row + 2 * rim);
                    continue;
                }
                copy(loaded_row(y) - rim, cell(first ? first : lattice.n) - rim, rim);
                copy(loaded_row(y), cell(first), row);
                copy(loaded_row(y) + row, cell(lattice.wrapped(first + Width)), rim);
            }
        });
    }

    // Sets the densities that leave the loaded plane with this z. Lanes are 19 banks apart.
    template <int Z>
    DEVICE static void pull(float (&f)[directions]) {
        const unsigned char *const own =
            loaded_row(threadIdx.x / Width + 1) + threadIdx.x % Width * cell_bytes;
        unrolled<directions>([&](auto q) {
            constexpr Direction c = direction(q.value);
            constexpr ptrdiff_t upstream = -c.y * ptrdiff_t{pitch} - c.x * ptrdiff_t{cell_bytes};
            if constexpr (c.z == Z)
                f[q.value] = reinterpret_cast<const float *>(own + upstream)[q.value];
        });
    }

    DEVICE static float *own_result() {
        return reinterpret_cast<float *>(block_memory + in_bytes) + threadIdx.x * directions;
    }

    DEVICE void store(unsigned corner) const {
        copy_spans_out([&](auto copy) {
            for (unsigned y = 0; y < Height; y++)
                copy(lattice.after + size_t{corner + y * lattice.side} * directions,
                     block_memory + in_bytes + y * row, row);
        });
    }
};

// No warp touches global memory. A block carries its patch through `depth` planes and loads each
// once, in bulk. A thread keeps in registers what its cells in the next two planes will need of it.
template <unsigned Width, unsigned Height>
__global__ void __launch_bounds__(Width *Height)
    step_by_planes(const Step lattice, unsigned depth) {
    const Patch<Width, Height> patch = {lattice};
    const unsigned plane = lattice.side * lattice.side, across = lattice.side / Width;
    const unsigned in_plane = blockIdx.x % (plane / patch.cells);
    const unsigned corner = blockIdx.x / (plane / patch.cells) * depth * plane +
                            in_plane / across * Height * lattice.side + in_plane % across * Width;
    float below[directions] = {}, here[directions] = {}, above[directions] = {};
    for (unsigned z = 0, at = lattice.wrapped(corner + lattice.n - plane); z < depth + 2;
         z++, at = lattice.wrapped(at + plane)) {
        patch.load(at);
        patch.template pull<-1>(below), patch.template pull<0>(here), patch.template pull<1>(above);
        if (z >= 2)
            collide(below);
#pragma unroll
        for (unsigned q = 0; q < directions; q++) {
            patch.own_result()[q] = below[q];
            below[q] = here[q], here[q] = above[q];
        }
        if (z >= 2)
            patch.store(corner + (z - 2) * plane);
        else
            __syncthreads();
    }
}

template <layout_kind Layout, unsigned Cells>
error launch_blocks(const Step &lattice) {
    return problem(launch(step_by_blocks<Layout, Cells>, {Cells, Cells, Cells * cell_bytes},
                          lattice.n, nullptr, lattice));
}

template <unsigned Width, unsigned Height>
error launch_planes(const Step &lattice) {
    using Shape = Patch<Width, Height>;
    unsigned depth = at_most(STENCIL_PLANES, lattice.side / 8); // a small lattice needs the blocks
    while (lattice.n / lattice.side / lattice.side % depth != 0)
        depth /= 2;
    return problem(launch(step_by_planes<Width, Height>,
                          {Shape::cells, Shape::cells * depth, Shape::shared_bytes}, lattice.n,
                          nullptr, lattice, depth));
}

// Long rows are long bursts for DRAM, where an SM has the shared memory for them.
error step_structs(const Step &lattice) {
    constexpr unsigned long_row = STENCIL_PATCH_WIDTH;
    if (lattice.side < WARP_LANES || lattice.n % (lattice.side * lattice.side) != 0)
        return launch_blocks<LAYOUT_AOS, 128>(lattice);
    int device, shared_bytes;
    TRY(cudaGetDevice(&device));
    TRY(cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
    if (lattice.side >= long_row && shared_bytes > int{Patch<long_row, 4>::shared_bytes})
        return launch_planes<long_row, 4>(lattice);
    return launch_planes<WARP_LANES, 8>(lattice);
}

} // namespace

C_API step_tuned(layout_kind layout, const float *before, float *after, size_t n) {
    const Step lattice(before, after, n);
    if (layout == LAYOUT_AOS)
        return step_structs(lattice);
    return layout == LAYOUT_SOA ? launch_blocks<LAYOUT_SOA, STENCIL_COLUMN_CELLS>(lattice)
                                : launch_blocks<LAYOUT_AOSOA, STENCIL_TILE_CELLS>(lattice);
}
