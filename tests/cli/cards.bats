#!/usr/bin/env bats
# The whole suite on a mock of the CUDA runtime, with the limits of cards that we do not have.
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

# on_card SM SMS THREADS_PER_SM SHARED_KIB L2_MIB MEMORY_GB
on_card() {
    MOCK_CARD=$* exits 0 'cases verified' "$bin/tests/bench_on_a_mock" --check -o run.csv
    column experiment,workload,n,note,headline,working_set_bytes,kind run.csv >rows
    awk -F'\t' -v warps=$(($3 / 32)) -v l2=$(($5 << 20)) '
        { has_run = $4 ~ /^verified/; ran[$1] += has_run }
        $1 == "occupancy" && has_run != (substr($2, 7) + 0 <= warps) { print "wrong for this card:", $0; failed = 1 }
        $5 != "" && $4 !~ /does not hold/ && $6 != "" && $7 !~ /cached|link/ && $1 != "transfer" { beyond[$1 ": " $5] += has_run && $6 >= 4 * l2 }
        END {
            for (name in ran) if (!ran[name]) { print "nothing ran of", name; failed = 1 }
            for (name in beyond) if (!beyond[name]) { print "always cache-sized:", name; failed = 1 }
            exit failed
        }' rows
}

@test "sm_75: a GTX 1650" { on_card 75 14 1024 64 1 4; }
@test "sm_75: a T4" { on_card 75 40 1024 64 4 16; }
@test "sm_80: an A100" { on_card 80 108 2048 163 40 40; }
@test "sm_89: an RTX 4060" { on_card 89 24 1536 99 24 8; }
@test "sm_89: an RTX 4090" { on_card 89 128 1536 99 72 24; }
@test "sm_100: a B200" { on_card 100 148 2048 227 126 180; }
@test "sm_120: an RTX 5090" { on_card 120 170 1536 99 96 32; }

@test "the mock refuses a launch that does not fit" {
    MOCK_CARD='75 14 1024 8 1 4' exits 2 refused "$bin/tests/bench_on_a_mock" --check
}
