#!/usr/bin/env bash
# Every variant on a real GPU.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

# all_verified COMMAND...: it ran every case, except those that this toolkit or GPU lacks.
all_verified() {
    exits 0 verified "$@" --device cuda:0 --check -o checked.csv --force
    column note checked.csv >notes
    lacks -v -e '^verified' -e 'needs CCCL' -e 'needs sm_90' notes
}

test_checks_reject_planted_faults() { "$bin/tests/planted" gpu; }

test_the_library_agrees_with_thrust() {
    "$bin/tests/library" | tee said
    lacks -q SKIPPED said || skip "the rest passed, but not $(grep SKIPPED said)"
}

test_the_policy_agrees_with_thrust() {
    "$bin/tests/policy"
    need_sanitizer
    compute-sanitizer --error-exitcode 9 "$bin/tests/policy" small
}

test_the_library_takes_eigens_members() {
    link_libraries
    compile_cuda -std=c++17 -arch=native --expt-relaxed-constexpr -w -I"$root/include" -isystem libraries "$root/tests/data/grains.cu" -o grains
    ./grains
}

test_the_library_works_from_two_shared_objects() {
    for plugin in first second; do
        compile_cuda -std=c++17 -arch=native -shared -Xcompiler -fPIC -I"$root/include" -DPLUGIN=$plugin "$root/tests/data/plugin.cu" -o $plugin.so
    done
    echo 'int first(); int second(); int main() { return first() || second(); }' >main.cc
    "$host_cxx" main.cc ./first.so ./second.so -o both
    ./both
}

test_every_variant_at_awkward_sizes() {
    all_verified coalesce-bench --n 1,2,31,33,255,256,257,1023,1025,4097,65537,1000003
    all_verified coalesce-bench --n 777,2^15,2^16,70001,77824 --seed 4294967295
    all_verified coalesce-bench stencil scatter --width 8,12,76 --n 2162688,5000011
}

test_timing_finishes_however_modules_load() {
    for loading in LAZY EAGER; do
        exits 0 ' 0 failed' env CUDA_MODULE_LOADING=$loading timeout 300 \
            coalesce-bench --device cuda:0 --n 4099 --width 4,8,12,64 -o $loading.csv
    done
}

test_both_cache_modes_run() {
    for cache in cold warm; do
        exits 0 '1 ok' coalesce-bench --device cuda:0 rotate --filter /aos-plain --n 2^17 --cache $cache -o $cache.csv
        [ "$(column cache $cache.csv)" = $cache ]
    done
}

test_a_size_beyond_the_memory_is_skipped() {
    exits 0 '0 ok, 9 skipped' coalesce-bench --device cuda:0 rotate --n 2^40 -o huge.csv
}

test_the_run_records_its_card_and_target() {
    exits 0 ignoring env CUDA_LAUNCH_BLOCKING=1 timeout 20 coalesce-bench rotate --n 4099 -o run.csv
    grep -qx 'GPU-[0-9a-f]\{8\}' <(column card run.csv)
    [ "$(column target run.csv | sort -u)" = "$(tail -n 1 "$bin/nvcc.stamp" | grep -o 'sm_[0-9]*')" ]
    CUDA_FORCE_PTX_JIT=1 CUDA_CACHE_DISABLE=1 coalesce-bench rotate --filter /aos-plain --n 99 --check -o ptx.csv
    grep -q from-ptx <(column build_flags ptx.csv)
}

need_sanitizer() { command -v compute-sanitizer >/dev/null || skip "compute-sanitizer is not installed"; }

test_memcheck() {
    need_sanitizer
    all_verified compute-sanitizer --error-exitcode 9 coalesce-bench --n 1,1283
}

test_memcheck_of_the_library() {
    need_sanitizer
    compute-sanitizer --error-exitcode 9 "$bin/tests/library" small
}

test_racecheck() {
    need_sanitizer
    all_verified compute-sanitizer --tool racecheck --error-exitcode 9 \
        --kernel-name-exclude kns=walk_on_gpu coalesce-bench --n 1283
}

test_racecheck_of_the_library() {
    need_sanitizer
    # It does not follow a barrier that is initialised again, as a tile's is in a loop.
    compute-sanitizer --tool racecheck --error-exitcode 9 --kernel-name-exclude kns=stir_in_a_loop \
        "$bin/tests/library" small
}

need_measuring_advisor() {
    grep -qE 'release (12\.[89]|1[3-9])' <("$NVCC" --version) || skip "the advisor measures from CUDA 12.8 on"
}

test_run_time_kernels_with_every_size_of_field() {
    need_measuring_advisor
    exits 0 Recommendation coalesce-advise "$root/tests/data/awkward.cuh" --struct Packed --n 70001 \
        --kernel 'a:read=all;write=value,tag' --kernel 'b:read=pair[1];write=count;order=random' --kernel c:read=tag \
        --kernel 'd:read=all;write=tag;order=near:100;fma=7'
    exits 0 Recommendation coalesce-advise "$root/tests/data/awkward.cuh" --struct 'shapes::Derived<double>' \
        --n 70001 --current aosoa8 --kernel 'a:read=lanes,weight;write=live' --kernel 'b:read=all;write=all'
}

test_the_drop_in_pointer_on_the_device() {
    build_drop_in soa -arch=native
    ./drop_in gpu
}

ported_to() { build_port "$1" -arch=native; ./port gpu; }
test_a_port_as_structs() { ported_to aos; }
test_a_port_as_members() { ported_to members; compute-sanitizer --error-exitcode 9 --report-api-errors no ./port gpu; }
test_a_port_as_columns() { ported_to soa; }
test_a_port_as_tiles() { ported_to split-tiled; }

test_programs_of_1_1_still_run() {
    compile_cuda -std=c++17 -arch=native --extended-lambda -I"$root/include" "$root/tests/data/released/library-1.1.cu" -o library
    ./library gpu
    build_released_pointer -arch=native
    ./pointer gpu
}

test_the_particle_example_is_traced_and_right_in_another_layout() {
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

test_known_accesses_are_traced_in_a_child_that_crashes() {
    ulimit -c 0
    exits 1 'exited with status 134' timeout 60 coalesce-trace --filter . -o trace.csv -- sh -c "'$bin/tests/known_accesses' crash; exit"
    lacks -B1 'not traced' said
    has_the_known_accesses trace.csv
    has_the_known_names trace.csv
}

test_a_trace_ends_though_a_kernel_waits_for_the_host() {
    exits 1 'not traced: the work before it on its stream waits' timeout 60 coalesce-trace -- "$bin/tests/known_accesses" gate
}

test_a_trace_survives_an_abort_after_an_event() {
    ulimit -c 0
    exits 1 'has atomics on hits' timeout 60 coalesce-trace -- "$bin/tests/known_accesses" event
}

test_a_trace_names_the_failures_that_the_program_ignores() {
    exits 0 'hungry did not launch, as it needs too many registers' \
        timeout 60 coalesce-trace --filter hungry -- "$bin/tests/known_accesses" failing
    grep -q 'a kernel failed with CUDA error 700' said
}

test_a_trace_has_the_sectors_of_the_model() {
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

run_tests "$*"
status=$?
[ $status = 0 ] || exit $status
[ $# -gt 0 ] || "$bin/tests/policy" starved # alone, as it takes all the memory
