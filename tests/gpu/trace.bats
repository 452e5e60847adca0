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
    exits 0 'different 80-byte structs (particle)' coalesce-trace --header "${particle[@]}" -o trace.csv -- ./particles
    grep -q ',drift,particle,"position, velocity",position,' trace.csv
}

@test "known accesses are traced in a child that crashes" {
    ulimit -c 0
    exits 1 'exited with status 134' timeout 60 coalesce-trace --filter . -o trace.csv -- sh -c "'$bin/tests/known_accesses' crash; exit"
    lacks 'not traced' said
    has_the_known_accesses trace.csv
    has_the_known_names trace.csv
}

@test "a trace ends though a kernel waits for the host" {
    exits 0 'not traced: the work before it waits' timeout 60 coalesce-trace -- "$bin/tests/known_accesses" gate
}

@test "a trace survives an abort after an event" {
    ulimit -c 0
    exits 1 'whose atomics here take 32 sectors' timeout 60 coalesce-trace -- "$bin/tests/known_accesses" event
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

@test "each fault is found at its line and no clean line is blamed" {
    exits 0 'known_lines.cu:' coalesce-trace -o trace.csv -- "$bin/tests/known_lines"
    has_the_known_lines trace.csv
}

# shellcheck disable=SC2086 # the flags are words
@test "lines are found in debug builds and with relocatable code and in shared objects" {
    local source=$root/tests/gpu/programs/known_lines.cu marked
    marked=$(grep -n 's.light /= 2' "$source" | cut -d: -f1)
    for flags in -G '-lineinfo -rdc=true' '-lineinfo -shared -Xcompiler -fPIC -Dmain=run'; do
        compile_cuda -std=c++17 -arch=native -I"$root" $flags "$source" -o lines
        if [[ $flags = *-shared* ]]; then
            mv lines liblines.so
            "$host_cxx" -x c++ - -L. -llines -Wl,-rpath,"$PWD" -o lines <<<'int run(int, char **); int main() { return run(1, 0); }'
        fi
        exits 0 "known_lines.cu:$marked: " coalesce-trace --filter inlined -- ./lines
    done
}

@test "without lines the report is by kernel and names the flag" {
    compile_cuda -std=c++17 -arch=native -I"$root" "$root/tests/gpu/programs/known_lines.cu" -o lines
    exits 0 'compile them with -lineinfo' coalesce-trace -- ./lines
    grep -q 'is in column_store, whose stores take 32 sectors per request where 4 would do' said
}

@test "ten runs pass the gate and a swapped index fails it" {
    coalesce-trace -o baseline.csv -- "$bin/tests/known_lines"
    for _ in $(seq 10); do exits 0 'the gate passes' coalesce-trace --baseline baseline.csv -- "$bin/tests/known_lines"; done
    exits 1 'the gate fails for 1 kernel' coalesce-trace --baseline baseline.csv -- "$bin/tests/known_lines" swapped
    grep -qF 'matrix[is_swapped ?' said
}

@test "a traced program runs once with its own input" {
    echo 10 | coalesce-trace -- sh -c "cat >>inputs; '$bin/tests/known_lines'"
    [ "$(<inputs)" = 10 ]
}
