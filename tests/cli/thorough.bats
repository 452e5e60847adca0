#!/usr/bin/env bats
# Tests that are slow to compile. CI runs them, and so does THOROUGH=1 make test.
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

# HOST_COMPILERS lists further C++ compilers to try.
@test "a header compiles with every host compiler" {
    printf '#pragma once\nstruct dot { float x, y; };\n' >dot.h
    printf '#include "emitted.h"\nint main(void) { return dot_bytes(1) != 2048; }\n' | tee use.c use.cc >use.cu
    for compiler in "$host_cxx" ${HOST_COMPILERS:-}; do
        CXX=$compiler advise_in_c dot.h --struct dot --emit emitted.h --layout soa
        "$compiler" -x c -std=c11 -I"$root/include" -Wall -Wextra -Werror -c use.c
        "$compiler" -std=c++17 -I"$root/include" -Wall -Wextra -Werror -c use.cc
        host_cxx=$compiler compile_cuda -std=c++17 -Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror -c use.cu
        CXX=$compiler coalesce-advise "$data/awkward.cuh" --struct 'shapes::Derived<double>' --emit emitted.h --layout soa
    done
    CXX=/no/such/c++ exits 1 'name a C++ compiler in CXX' coalesce-advise dot.h --struct dot --describe
}

@test "the lines of a port compile" {
    for layout in aos soa; do
        build_port "$layout"
        ./port
    done
}

@test "methods algorithms and two headers in one file" {
    build_drop_in soa
    ./drop_in
}

@test "a shared object exports nothing of it" {
    compile_cuda -std=c++17 -shared -Xcompiler -fPIC -DPLUGIN=plugin "$root/tests/gpu/programs/plugin.cu" -o plugin.so
    nm -DC --defined-only plugin.so >exported
    grep -q 'plugin()' exported
    lacks -E '^[0-9a-f]+ . ([^ <]+ )?coalesce::' exported
}

@test "the policy links in a debug build with relocatable code and under a wrapped namespace" {
    compile_cuda -std=c++17 -arch=sm_90 -G -rdc=true "$programs/like_thrust.cu"
    sed 's/thrust::/mine::thrust::/' "$programs/like_thrust.cu" >wrapped.cu
    compile_cuda -std=c++17 -DTHRUST_CUB_WRAPPED_NAMESPACE=mine -include coalesce/coalesce.cuh -c wrapped.cu
}
