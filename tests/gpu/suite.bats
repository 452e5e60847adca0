#!/usr/bin/env bats
# Every variant on a real GPU.
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

# all_verified COMMAND...: it ran every case, except those that this toolkit or GPU lacks.
all_verified() {
    exits 0 verified "$@" --device cuda:0 --check -o checked.csv --force
    column note checked.csv >notes
    lacks -v -e '^verified' -e 'needs CCCL' -e 'needs sm_[89]0' -e 'n loads do not cover' -e 'n dependent loads' -e 'does not hold that many' notes
}

@test "checks reject planted faults" {
    "$bin/tests/unit/planted" gpu
}

@test "every variant at awkward sizes" {
    all_verified coalesce-bench --n 1,2,31,33,255,256,257,1023,1025,4097,65537,1000003
    all_verified coalesce-bench --n 777,2^15,2^16,70001,77824 --seed 4294967295
    all_verified coalesce-bench cache --n 2^27
    all_verified coalesce-bench stencil scatter --width 8,12,76 --n 2162688,5000011
}

@test "timing finishes however modules load" {
    for loading in LAZY EAGER; do
        exits 0 ' 0 failed' env CUDA_MODULE_LOADING=$loading timeout 300 \
            coalesce-bench --device cuda:0 --n 4099 --width 4,8,12,64 -o $loading.csv
    done
}

@test "both cache modes run" {
    for cache in cold warm; do
        exits 0 '1 ok' coalesce-bench --device cuda:0 rotate --filter /aos-plain --n 2^17 --cache $cache -o $cache.csv
        [ "$(column cache $cache.csv)" = $cache ]
    done
}

@test "a size beyond the memory is skipped" {
    exits 0 '0 ok, 9 skipped' coalesce-bench --device cuda:0 rotate --n 2^40 -o huge.csv
}

@test "the run records its card and target" {
    exits 0 ignoring env CUDA_LAUNCH_BLOCKING=1 timeout 20 coalesce-bench rotate --n 4099 -o run.csv
    grep -qx 'GPU-[0-9a-f]\{8\}' <(column card run.csv)
    [ "$(column target run.csv | sort -u)" = "$(tail -n 1 "$bin/nvcc.stamp" | grep -o 'sm_[0-9]*')" ]
    CUDA_FORCE_PTX_JIT=1 CUDA_CACHE_DISABLE=1 coalesce-bench rotate --filter /aos-plain --n 99 --check -o ptx.csv
    grep -q from-ptx <(column build_flags ptx.csv)
}

@test "memcheck" {
    all_verified compute-sanitizer --error-exitcode 9 coalesce-bench --n 1,1283
}

@test "racecheck" {
    all_verified compute-sanitizer --tool racecheck --error-exitcode 9 \
        --kernel-name-exclude kns=walk_on_gpu coalesce-bench --n 1283
}
