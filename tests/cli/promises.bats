#!/usr/bin/env bats
# What was written against a release, or by it, still works. Add to this file; never loosen it.
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

released=$data/released/h100-1.0.csv

@test "its csv opens whole and its columns keep their places" {
    exits 0 "$(($(wc -l <"$released") - 1)) ok" coalesce-report summary "$released"
    coalesce-bench --device cpu rotate --n 1024 -o new.csv
    [[ $(head -n 1 new.csv | tr -d '\r') == "$(head -n 1 "$released" | tr -d '\r')",* ]]
    [ "$(coalesce-report compare "$released" new.csv --format csv | sed -n '1s/\r*$//p')" = \
        experiment,workload,variant,record_bytes,touched_bytes,offset_bytes,n,cache,run,median_ms,gb_per_s,share_of_ceiling,speedup,speedup_low,speedup_high ]
}

@test "its command lines keep their exit statuses" {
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

@test "its variants keep their names" {
    coalesce-bench --list >listed
    paste -d/ <(column experiment "$released") <(column variant "$released") | sort -u |
        while read -r variant; do grep -q " $variant " listed; done
}

frozen=$data/released

@test "the results of 1 1 open whole" {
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

@test "the results of 1 2 open whole" {
    for card in h100 h200; do
        xz -dc "$frozen/$card-1.2.csv.xz" >$card.csv
        exits 0 '2064 ok' coalesce-report summary $card.csv
    done
    coalesce-report compare h100.csv h200.csv --require-all
    coalesce-bench --list >listed
    column experiment,variant h100.csv | tr '\t' / | sort -u | while read -r variant; do grep -q " $variant " listed; done
}

@test "the tracers flags still work and its files of 1 1 and 1 2 open" {
    replay_the_recording
    echo '[{"directory": ".", "file": "molecule.h", "command": "cc -c molecule.h"}]' >commands.json
    coalesce-trace -o new.csv --force --header molecule.h --struct molecule -I . -D UNUSED --compile-commands commands.json \
        --filter . -- replay
    for release in 1.1 1.2; do
        exits 0 'molecule: 48 bytes' advise_in_c molecule.h --struct molecule --trace "$frozen/trace-$release.csv"
    done
    exits 0 'the gate passes' coalesce-trace --baseline "$frozen/trace-1.2.csv" -- replay
    exits 1 '' coalesce-trace -- true
    exits 2 '' coalesce-trace
}
