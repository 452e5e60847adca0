#!/usr/bin/env bats
# A user's own file on a real GPU.
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

# The tests share one folder and cache, so that the file is compiled once.
own() (cd "$BATS_FILE_TMPDIR" && XDG_CACHE_HOME=$PWD coalesce-bench "$root/tests/gpu/programs/own_variants.cu" -o "$scratch/run.csv" --force "$@")

# row VARIANT: its row in run.csv.
row() { grep -F -e ",$1," -e ",\"$1\"," run.csv; }

@test "each kind of wrong variant is a failed row with no time" {
    exits 1 '2 ok, 0 skipped, 7 failed' own wrong --n 5000
    [[ $(row 'with<off>') == *failed*'element 617 of output 1 is '*' where with<none> has '*'(4383 of 5000 are wrong)'*,,,,,* ]]
    [[ $(row 'with<unwritten>') == *'element 617 of output 1 was not written'* ]]
    [[ $(row 'with<overrun>') == *'to element 5000 of array 2'* ]]
    [[ $(row 'with<none,2048>') == *'failed,invalid '* ]]
    [[ $(row 'in_own_memory<true>') == *,ok,* ]]
    [[ $(row 'in_own_memory<false>') == *'element 0 of output 1 was not written'* ]]
    [[ $(row 'in_own_memory<true,overrun>') == *'to byte 20000 of array 2'* ]]
    [[ $(row throws) == *'it threw an exception'* ]]
    exits 1 'element 617' own wrong --n 5000 --filter off
}

@test "one variant is timed and says that nothing was compared" {
    exits 0 'nothing was compared' own alone --n 5000
    grep -q ',ok,"nothing was compared' run.csv
}

@test "thrust and cub get their input back and work that waits is timed on the host" {
    exits 0 '4 ok' own sorts --n 1000,1M
    [ "$(column timing run.csv | xargs)" = 'host device host device' ]
}

@test "work on a stream that does not block is timed" {
    exits 0 '2 ok' own streams --n 2^26
    [ "$(column timing run.csv | xargs)" = 'host host' ]
    lacks below-resolution run.csv
}

@test "a setting is varied and the options apply" {
    exits 0 'Page: ' own blocks --quick --label mine --seed 5 --cache warm
    [ "$(column workload run.csv | uniq | xargs)" = 'threads=32 threads=128 threads=1024' ]
    [ -s run-plots/index.html ]
    exits 0 'the gate passes' coalesce-report compare run.csv run.csv --fail-if-slower 5
    exits 0 '6 of 6 cases verified' own blocks --n 77 --check
    exits 0 '0 ok, 6 skipped' own blocks --n 2^40
}

@test "a crash an interrupt and a fault keep the finished rows" {
    exits 139 'crashed in crash at' own crash --n 99,9999
    [ "$(column status run.csv | xargs)" = 'ok ok' ]
    exits 130 'interrupted after 2 rows' own interrupt --n 99,9999
    [ "$(column status run.csv | xargs)" = 'ok ok' ]
    exits 1 'illegal memory access' own illegal --n 99,9999,99999
    [ "$(cut -d, -f 16,17 run.csv | grep -owE 'ok|skipped|failed' | xargs)" = 'ok ok skipped failed' ]
}

@test "the examples are verified" {
    export XDG_CACHE_HOME=$PWD
    exits 0 ' 6 of 6 cases verified' coalesce-bench "$root/examples/own_pair.cu" --n 1,1000,70001 --check
    exits 0 ' 4 of 4 cases verified' coalesce-bench "$root/tests/gpu/programs/own_rotation.cu" --n 1,70001 --check
    advise_in_c "$root/examples/gaussian.h" --struct gaussian --layout soa --emit gaussian_layout.h
    exits 0 ' 2 of 2 cases verified' coalesce-bench "$root/examples/splat.cu" --n 70001 --check -- -I.
}
