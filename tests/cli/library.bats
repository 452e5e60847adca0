#!/usr/bin/env bats
# What can be seen of the library with no GPU. tests/gpu/library.bats runs it.
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

@test "before cxx 17 the error is one sentence" {
    for header in "$root"/include/coalesce/*.cuh; do
        exits 1 'Coalesce needs C++17' compile_cuda -std=c++14 -c -x cu "$header"
        [ "$(grep -c error: said)" = 1 ]
    done
}

@test "a tile fences before it loads" {
    cat >own.cu <<'END'
#include <coalesce/tile.cuh>
__global__ void own(float3 *points) {
    __shared__ coalesce::tile_memory<float3, 64> memory;
    coalesce::tile<float3>(memory, points, 64).load();
}
END
    compile_cuda -std=c++17 -arch=sm_90 -ptx own.cu
    [[ $(<own.ptx) == *fence.proxy.async\;*bar.sync*cp.async.bulk* ]]
}

@test "a record that nearly fits the registers is not all spilled" {
    cat >wide.cu <<'END'
#include <coalesce/for_each.cuh>
#include "bench/library/records.cuh"
cudaError_t relax_all(const record<1000> *in, record<1000> *out, size_t n) {
    return coalesce::transform(in, out, n, changed_by<relax<1>, record<1000>>{});
}
END
    exits 0 transform_kernel compile_cuda -std=c++17 -arch=sm_90 -I"$root" -Xptxas -v -cubin wide.cu
    spilled=$(grep -A1 'properties for .*transform_kernel' said | sed -n 's/.* \([0-9]*\) bytes spill stores.*/\1/p')
    [ "$spilled" -lt 250 ]
}

@test "a literal 0 is still the stream of a scatter" {
    cat >zero.cu <<'END'
#include <coalesce/scatter.cuh>
int main() {
    const size_t n = 1 << 24;
    size_t plain = 0, with_stream = 0, counted = 0;
    float3 *const none = nullptr;
    const int *const map = nullptr;
    return coalesce::scatter(nullptr, plain, none, map, none, n) ||
           coalesce::scatter(nullptr, with_stream, none, map, none, n, 0) ||
           coalesce::scatter(nullptr, counted, none, map, none, n, 1 << 24) ||
           plain < n || with_stream != plain || counted != plain;
}
END
    compile_cuda -std=c++17 zero.cu -o zero
    ./zero
}

@test "no name in the headers is one that programs give their macros" {
    cat "$root"/include/coalesce/{.,*,detail/*}/*.{cuh,h} 2>/dev/null | "$host_cxx" -fpreprocessed -dD -E -P -w -x c++ - >code || true
    sed 's/"[^"]*"//g' code | grep -owE '[A-Z][A-Z0-9_]*' | sort -u >capitals
    grep -qx COALESCE_TRY capitals
    lacks -vE '^(COALESCE_.*|T|(INT|UINT|SIZE)_MAX|CHAR_BIT|NULL|(CUB|THRUST)_N.*|CUB_VERSION|CUDART_VERSION|CCCL_.*|GCC)$' capitals
}

@test "what compiles with thrust compiles with the policy" {
    compile_cuda -std=c++17 -arch=sm_90 -DQ=19 -DCUB_WRAPPED_NAMESPACE=mine -Werror all-warnings -ptx "$programs/like_thrust.cu"
    grep -q st.global <(sed -n '/entry _Z21reverse_on_the_device/,/^}/p' like_thrust.ptx)
}
