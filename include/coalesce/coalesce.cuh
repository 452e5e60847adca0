// Coalesce: algorithms that keep an array of structs and still run at the speed of a copy.
//
// They take pointers to device memory, raw or a coalesce::ptr. Each returns a
// cudaError_t and takes a stream last. None allocates or waits, so each can be captured in a CUDA
// graph. A null pointer, ranges that overlap or too little temporary storage give
// cudaErrorInvalidValue, and nothing is written.
#pragma once

#include "coalesce/copy_if.cuh"
#include "coalesce/for_each.cuh"
#include "coalesce/for_each_member.cuh"
#include "coalesce/gather.cuh"
#include "coalesce/scatter.cuh"
#include "coalesce/sort.cuh"
#include "coalesce/tile.cuh"
#include "coalesce/traits.cuh"
#include "coalesce/transpose.cuh"
