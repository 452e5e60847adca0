#!/usr/bin/env bats
# The advisor and the drop-in pointer on a real GPU.
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

ported_to() {
    build_port "$1" -arch=native
    ./port gpu
}

@test "run time kernels with every size of field" {
    exits 0 Recommendation coalesce-advise "$data/awkward.cuh" --struct Packed --n 70001 \
        --kernel 'a:read=all;write=value,tag' --kernel 'b:read=pair[1];write=count;order=random' --kernel c:read=tag \
        --kernel 'd:read=all;write=tag;order=near:100;fma=7'
    exits 0 Recommendation coalesce-advise "$data/awkward.cuh" --struct 'shapes::Derived<double>' \
        --n 70001 --current aosoa8 --kernel 'a:read=lanes,weight;write=live' --kernel 'b:read=all;write=all'
}

@test "the drop in pointer on the device" {
    build_drop_in soa -arch=native
    ./drop_in gpu
}

@test "a port as structs" {
    ported_to aos
}

@test "a port as members" {
    ported_to members
    compute-sanitizer --error-exitcode 9 --report-api-errors no ./port gpu
}

@test "a port as columns" {
    ported_to soa
}

@test "a port as tiles" {
    ported_to split-tiled
}
