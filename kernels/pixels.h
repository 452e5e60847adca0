/* Pixels of three 8-bit channels, interleaved as RGB or RGBA, or in planes. */
#ifndef COALESCE_KERNELS_PIXELS_H
#define COALESCE_KERNELS_PIXELS_H

#include "harness/c_api.h"
#include "lib/model/layout.h"

struct pixel_job {
    enum layout_kind layout;
    const unsigned char *in;
    unsigned char *out;
    size_t n;
};

/* Each takes the colours halfway to their grey, with one pixel per thread, with four, or tuned. */
C_API fade_plain(const struct pixel_job *job);
C_API fade_by_fours(const struct pixel_job *job);
C_API fade_tuned(const struct pixel_job *job);

/* From RGB to three planes of floats, as a neural network takes them. */
C_API to_floats_plain(const struct pixel_job *job);
C_API to_floats_tuned(const struct pixel_job *job);

#endif
