#!/usr/bin/env bats
# The tracer on a real GPU.
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

@test "the particle example is traced and right in another layout" {
    local particle=("$root/examples/particle.h" --struct particle)
    for layout in aosoa32 aos; do
        coalesce-advise "${particle[@]}" --layout $layout --emit particle_layout.h
        compile_cuda -O3 -arch=native -I. "$root/examples/particles.cu" -o particles
        exits 0 'The result is right' ./particles
    done
    # Other tests may share the GPU, so this asks nothing that depends on times.
    exits 0 '336 MB of 80-byte structs (particle), in order' coalesce-trace --header "${particle[@]}" -o trace.csv -- ./particles
    grep -q ',drift,particle,"position, velocity",position,' trace.csv
}

@test "known accesses are traced in a child that crashes" {
    ulimit -c 0
    exits 1 'exited with status 134' timeout 60 coalesce-trace --filter . -o trace.csv -- sh -c "'$bin/tests/known_accesses' crash; exit"
    lacks -B1 'not traced' said
    has_the_known_accesses trace.csv
    has_the_known_names trace.csv
}

@test "a trace ends though a kernel waits for the host" {
    exits 1 'not traced: the work before it on its stream waits' timeout 60 coalesce-trace -- "$bin/tests/known_accesses" gate
}

@test "a trace survives an abort after an event" {
    ulimit -c 0
    exits 1 'has atomics on hits' timeout 60 coalesce-trace -- "$bin/tests/known_accesses" event
}

@test "a trace names the failures that the program ignores" {
    exits 0 'hungry did not launch, as it needs too many registers' \
        timeout 60 coalesce-trace --filter hungry -- "$bin/tests/known_accesses" failing
    grep -q 'a kernel failed with CUDA error 700' said
}

@test "a trace has the sectors of the model" {
    for variant in aos-plain soa-plain aosoa-plain aos-padded-plain; do
        for experiment in width stride; do
            timeout 60 coalesce-trace -o trace.csv --force --filter _plain -- coalesce-bench $experiment \
                --width 28 --n 2^20 --filter "/$variant\$" --check -o model.csv --force
            for kind in load store; do
                column ${kind}_sectors trace.csv | awk -v model="$(column model_${kind}_sectors model.csv)" \
                    '{ sum += $1 } END { print sum, model; exit !(sum > 0.98 * model && sum < 1.02 * model) }'
            done
        done
    done
}
