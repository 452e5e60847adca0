// What a variant's function asks about the GPU that it runs on.
#pragma once

#include "kernels/functions.h"

inline unsigned card_has(coalesce_trial *trial, cudaDeviceAttr attribute) {
    int device = 0;
    int value = 0;
    coalesce_require(trial, cudaGetDevice(&device));
    coalesce_require(trial, cudaDeviceGetAttribute(&value, attribute, device));
    return static_cast<unsigned>(value);
}

// As 90 for sm_90. A build for an older target lacks a feature even on a card that has it.
inline int built_target(coalesce_trial *trial) {
    cudaFuncAttributes attributes;
    coalesce_require(trial, cudaFuncGetAttributes(&attributes, coalesce_empty_kernel));
    return attributes.ptxVersion;
}
