#!/usr/bin/env bash
# What was written against a release, or by it, still works. Add to this file; never loosen it.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

released=$root/tests/data/format-1.csv

test_its_csv_opens_whole_and_its_columns_keep_their_places() {
    exits 0 "$(($(wc -l <"$released") - 1)) ok" coalesce-report summary "$released"
    coalesce-bench --device cpu rotate --n 1024 -o new.csv
    [[ $(head -n 1 new.csv | tr -d '\r') == "$(head -n 1 "$released" | tr -d '\r')",* ]]
    [ "$(coalesce-report compare "$released" new.csv --format csv | sed -n '1s/\r*$//p')" = \
        experiment,workload,variant,record_bytes,touched_bytes,offset_bytes,n,cache,run,median_ms,gb_per_s,share_of_ceiling,speedup,speedup_low,speedup_high ]
}

test_its_command_lines_keep_their_exit_statuses() {
    coalesce-bench rotate sort --device cpu --n 1000,2^10..2^11 --width 8,12 --filter plain --quick --cache warm \
        --seed 3 --label old -o a.csv --json a.json --force
    coalesce-bench --device cpu --n 99 --check
    coalesce-bench --list-devices
    coalesce-report summary a.csv --all
    coalesce-report compare a.csv a.csv --all --format markdown --fail-if-slower 5
    coalesce-report plot a.csv -o plots --format png
    coalesce-report html a.csv -o page.html
    exits 2 '' coalesce-bench no-such-experiment
    exits 2 '' coalesce-report summary a.json
    make -C "$root" help >targets
    for target in all bench plots compare counters findings test test-gpu install uninstall dist clean; do
        grep -q "^make $target " targets
    done
}

test_its_variants_keep_their_names() {
    coalesce-bench --list >listed
    paste -d/ <(column experiment "$released") <(column variant "$released") | sort -u |
        while read -r variant; do grep -q " $variant " listed; done
}

test_a_program_against_its_emitted_header_builds_and_runs() {
    coalesce-advise "$root/examples/gaussian.h" --struct gaussian -I . -D UNUSED --n 6M --current aos --exhaustive \
        --kernel 'cull:read=position,opacity' --kernel 'shade:read=position,color;order=random;weight=0.3' \
        --emit gaussian_layout.h --layout split --force
    compile_c -x c "$root/tests/data/released/splats.cu" -o as_c
    compile_cuda -std=c++11 -Werror all-warnings -I. "$root/tests/data/released/splats.cu" -o as_cuda
    ./as_c
    ./as_cuda
}

frozen=$root/tests/data/released

test_the_results_of_1_1_open_whole() {
    xz -dc "$frozen/h200-1.1.csv.xz" >old.csv
    exits 0 '1848 ok' coalesce-report summary old.csv
    coalesce-bench --device cpu rotate --n 1024 -o new.csv
    [[ $(head -n 1 new.csv | tr -d '\r'), == "$(head -n 1 old.csv | tr -d '\r')",* ]]
    coalesce-report table old.csv --experiment width --sweep --format markdown
    coalesce-report compare old.csv old.csv --require-all
    coalesce-bench --list >listed
    paste -d/ <(column experiment old.csv) <(column variant old.csv) | sort -u |
        while read -r variant; do grep -q " $variant " listed; done
}

test_a_program_on_the_library_of_1_1() {
    compile_cuda -std=c++17 --extended-lambda -I"$root/include" "$frozen/library-1.1.cu" -o library
    ./library
}

test_a_program_on_the_pointer_of_1_1() {
    build_released_pointer -O0
    ./pointer
}

test_the_tracers_flags_and_its_file_of_1_1() {
    replay_the_recording
    echo '[{"directory": ".", "file": "molecule.h", "command": "cc -c molecule.h"}]' >commands.json
    coalesce-trace -o new.csv --force --header molecule.h --struct molecule -I . -D UNUSED --compile-commands commands.json \
        --filter . -- replay
    [[ $(head -n 1 new.csv | tr -d '\r'), == "$(head -n 1 "$frozen/trace-1.1.csv" | tr -d '\r')",* ]]
    exits 0 'molecule: 48 bytes' advise_in_c molecule.h --struct molecule --trace "$frozen/trace-1.1.csv"
    exits 1 '' coalesce-trace -- true
    exits 2 '' coalesce-trace
}

run_tests "$*"
