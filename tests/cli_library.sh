#!/usr/bin/env bash
# What can be seen of the library with no GPU. tests/library.cu runs it.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

compile() { compile_cuda -I"$root/include" "$@"; }

test_before_cxx_17_the_error_is_one_sentence() {
    for header in "$root"/include/coalesce/*.cuh; do
        if [[ $header = */pointer.cuh ]]; then # emitted headers hold it, and need only C++11
            compile -std=c++14 -c -x cu "$header"
        else
            exits 1 'Coalesce needs C++17' compile -std=c++14 -c -x cu "$header"
            [ "$(grep -c error: said)" = 1 ]
        fi
    done
}

test_a_shared_object_exports_nothing_of_it() {
    skip_unless_thorough
    compile -std=c++17 -shared -Xcompiler -fPIC -DPLUGIN=plugin "$root/tests/data/plugin.cu" -o plugin.so
    nm -DC --defined-only plugin.so >exported
    grep -q 'plugin()' exported
    lacks -E '^[0-9a-f]+ . ([^ <]+ )?coalesce::' exported
}

test_a_tile_fences_before_it_loads() {
    cat >own.cu <<'END'
#include <coalesce/tile.cuh>
__global__ void own(float3 *points) {
    __shared__ coalesce::tile_memory<float3, 64> memory;
    coalesce::tile<float3>(memory, points, 64).load();
}
END
    compile -std=c++17 -arch=sm_90 -ptx own.cu
    [[ $(<own.ptx) == *fence.proxy.async\;*bar.sync*cp.async.bulk* ]]
}

test_a_literal_0_is_still_the_stream_of_a_scatter() {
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
    compile -std=c++17 zero.cu -o zero
    ./zero
}

run_tests "$*"
