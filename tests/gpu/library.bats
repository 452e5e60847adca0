#!/usr/bin/env bats
# The library and the policy on a real GPU.
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

@test "the library agrees with thrust" {
    "$bin/tests/library"
}

@test "the policy agrees with thrust" {
    "$bin/tests/policy"
    compute-sanitizer --error-exitcode 9 "$bin/tests/policy" small
}

@test "the library takes eigens members" {
    link_libraries
    compile_cuda -std=c++17 -arch=native --expt-relaxed-constexpr -w -isystem libraries "$root/tests/gpu/programs/grains.cu" -o grains
    ./grains
}

@test "the library works from two shared objects" {
    for plugin in first second; do
        compile_cuda -std=c++17 -arch=native -shared -Xcompiler -fPIC -DPLUGIN=$plugin "$root/tests/gpu/programs/plugin.cu" -o $plugin.so
    done
    echo 'int first(); int second(); int main() { return first() || second(); }' >main.cc
    "$host_cxx" main.cc ./first.so ./second.so -o both
    ./both
}

@test "a scatter built for an older target is right" {
    compile_cuda -std=c++17 -arch=sm_75 "$root/tests/gpu/programs/older_target.cu" -o older
    ./older
}

@test "memcheck of the library" {
    compute-sanitizer --error-exitcode 9 "$bin/tests/library" small
}

@test "racecheck of the library" {
    # It does not follow a barrier that is initialised again, as a tile's is in a loop.
    compute-sanitizer --tool racecheck --error-exitcode 9 --kernel-name-exclude kns=stir_in_a_loop \
        "$bin/tests/library" small
}
