/* Rotates points of three floats in place. */
#ifndef COALESCE_KERNELS_ROTATE_H
#define COALESCE_KERNELS_ROTATE_H

#include "harness/c_api.h"
#include "lib/model/record_spec.h"

C_API rotate_plain(enum layout_kind layout, float *points, size_t n);
C_API rotate_tuned(enum layout_kind layout, float *points, size_t n);
C_API rotate_thrust(enum layout_kind layout, float *points, size_t n);

/* The same on the CPU, for AoS and SoA. */
C_API host_rotate_plain(enum layout_kind layout, float *points, size_t n);
C_API host_rotate_thrust(enum layout_kind layout, float *points, size_t n);

#endif
