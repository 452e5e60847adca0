#!/usr/bin/env bats
# coalesce-bench, on the CPU.
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

bench() { coalesce-bench --device cpu "$@"; }
small() { bench rotate --n 1000 --filter plain "$@"; }

@test "any size is verified and timed" {
    exits 0 '21 ok, 0 skipped, 0 failed' bench --n 1,1000,100003 -o run.csv
    grep -q 'need a GPU.*stride.*comparator' said
    [ "$(column api run.csv | sort -u | xargs)" = "openmp thrust" ]
    column device run.csv >devices
    lacks -v '^CPU' devices
    [ "$(column samples run.csv | sort -n | sed -n 1p)" -ge 6 ]
}

@test "the default file names the device and is never reused" {
    exits 0 'Results: results/cpu-' small
    exits 0 'Results: results/cpu-' small
    [ "$(find results -name 'cpu-*-*.csv' | wc -l)" = 2 ]
}

@test "without a driver auto says so" {
    hide_the_driver
    exits 0 'running on the CPU' coalesce-bench rotate --n 9 --check
}

@test "a missing device is an error" {
    exits 1 '' coalesce-bench --device cuda:99 -o never.csv
    [ ! -e never.csv ]
    exits 1 'needs a GPU' bench stride
}

@test "sizes have suffixes and ranges" {
    exits 0 verified bench rotate --filter aos-plain --check --n 3k,2^2..20,8 -o sizes.csv
    [ "$(column n sizes.csv | xargs)" = "3000 4 8 16" ]
    exits 0 '0 ok, 2 skipped' bench rotate --filter plain --n 2^44 -o huge.csv
    grep -q 'needs 211106232537088 bytes' huge.csv
}

@test "bad usage names the cause" {
    for size in 0 -1 1.5 1e6 2^ 6X '' '1,' 2^3M; do exits 2 'not a size' bench --n "$size"; done
    for size in 2^64 2^49 99999999999999999999 18446744073709551G; do exits 2 overflow bench --n $size; done
    exits 2 backwards bench --n 8..4
    exits 2 'rotate, sort' bench rotat
    exits 2 'regular expression' bench --filter '('
    exits 2 'no case matches' bench --filter nothing
    exits 2 'cold or warm' bench --cache hot
    exits 2 cuda:K bench --device gpu
    exits 2 --seed bench --seed 4294967296
    exits 2 --label bench --label $'two\nlines'
    exits 2 --help bench --unknown
    [ ! -e results ]
}

@test "files are kept unless forced" {
    echo precious >old
    exits 2 --force small -o old
    exits 2 --force small -o new.csv --json old
    exits 2 'same file' small -o both --json both
    exits 2 'same file' small -o both --json ./both --force
    [ ! -e both ]
    [ "$(cat old)" = precious ]
    [ ! -e new.csv ]
    exits 0 '2 ok' small -o old --force
    exits 2 'the results in old' small -o other.csv --json old --force
    exits 1 'No space left' small -o /dev/full
    exits 1 'No space left' small -o new.csv --json /dev/full
}

@test "two runs cannot share a file" {
    coalesce-bench --device cpu -o shared.csv &
    local first=$!
    until [ -s shared.csv ]; do sleep 0.02; done
    kill -STOP $first
    exits 2 'still going' small -o shared.csv --force
    exits 2 'still going' coalesce-report html "$data/released/h100-1.0.csv" -o shared.csv
    kill $first
    kill -CONT $first
    wait $first || true
    [ "$(column run_id shared.csv | sort -u | wc -l)" -le 1 ]
}

@test "a thread limit is what the row records" {
    OMP_NUM_THREADS=4 OMP_THREAD_LIMIT=1 small -o run.csv
    [ "$(column sms run.csv | sort -u)" = 1 ]
}

@test "the header is the same in every run and locale" {
    I18NPATH=$root/.deps/apt/usr/share/i18n localedef -i de_DE -f UTF-8 "$PWD/de_DE.UTF-8"
    LOCPATH=$PWD LC_ALL=de_DE.UTF-8 small -o german.csv
    bench sort --n 5 --check -o other.csv
    [ "$(head -n 1 german.csv)" = "$(head -n 1 other.csv)" ]
    [ "$(awk -F, '{ print NF }' german.csv | sort -u | wc -l)" = 1 ]
    grep -q '\.' <(column median_ms german.csv)
}

@test "benchmark variables change nothing" {
    BENCHMARK_FILTER=none BENCHMARK_LIST_TESTS=true BENCHMARK_OUT=stray BENCHMARK_DRY_RUN=true \
        BENCHMARK_REPORT_AGGREGATES_ONLY=true exits 0 '2 ok' small -o run.csv
    [ ! -e stray ]
}

@test "json has every sample under one name" {
    small -o run.csv --json run.json
    [ "$(grep -c '"name": "rotate/sequential/aos-plain/' run.json)" = "$(column samples run.csv | sed -n 1p)" ]
    [ "$(grep '"name"' run.json | sort -u | wc -l)" = 2 ]
    for key in real_time cpu_time time_unit; do grep -q "\"$key\"" run.json; done
    [ "$(tail -n 1 run.json)" = "}" ]
}

@test "it needs neither nvml nor counters" {
    ldd "$bin/coalesce-bench" >libraries
    lacks -i -e nvidia-ml -e cupti libraries
    lacks -qa -e nvmlInit -e cuptiSubscribe "$bin/coalesce-bench"
}

@test "lists help and version" {
    exits 0 'sort-wide: Is it faster' coalesce-bench --list
    exits 0 'cpu ' coalesce-bench --list-devices
    for program in bench report advise; do
        exits 0 "Usage: coalesce-$program" coalesce-$program --help
        exits 0 "coalesce-$program $version " coalesce-$program --version
    done
}

@test "a stub of the driver is named and is no reason to run on the cpu" {
    mkdir stubs
    ln -s "$(cd "$root" && realpath "$(scripts/cuda.sh lib)")/stubs/libcuda.so" stubs/libcuda.so.1
    LD_LIBRARY_PATH=$PWD/stubs exits 1 "$PWD/stubs/libcuda.so.1 is the toolkit's stub" coalesce-bench rotate --n 99 -o run.csv
    [ ! -e run.csv ]
}
