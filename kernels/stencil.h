/* One step of a D3Q19 lattice Boltzmann fluid: each cell pulls 19 densities from its neighbours,
 * and relaxes them towards their equilibrium (BGK, with a relaxation time of 0.8).
 *
 * A row and a plane have `side` and side^2 cells, for the least power of two whose cube holds n.
 * The boundaries are helical: cell i's neighbour is (i + x + side y + side^2 z) mod n, so that any
 * n is a lattice. The directions are in rising order of (z, y, x). */
#ifndef COALESCE_KERNELS_STENCIL_H
#define COALESCE_KERNELS_STENCIL_H

#include "harness/c_api.h"
#include "lib/model/layout.h"

enum { LATTICE_DIRECTIONS = 19 };

C_API step_plain(enum layout_kind layout, const float *before, float *after, size_t n);
C_API step_tuned(enum layout_kind layout, const float *before, float *after, size_t n);

#endif
