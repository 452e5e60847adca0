#!/usr/bin/env bats
# The gate of coalesce-report compare, and what no report may depend on or lose. The files in data/
# are H100 rows of release 1.0.0, some of them edited.
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

first=$data/released/h100-1.0.csv
gate() { report compare "$@" --fail-if-slower 5; }

# edited PATTERN AWK_ACTION: another run, from the CSV on standard input. cell(NAME) is a column's number.
edited() {
    awk -F, -v OFS=, -v CONVFMT=%.6g "function cell(name) { return at[name] }
        function scale(by) { \$at[\"median_ms\"] *= by; \$at[\"low_ms\"] *= by; \$at[\"high_ms\"] *= by }
        NR == 1 { for (c = 1; c <= NF; c++) at[\$c] = c; print; next }
        { \$at[\"run_id\"] = \"r2\" } /$1/ { $2 } 1"
}

@test "a file of the first release opens whole" {
    [ "$(sha256sum <"$first" | cut -c 1-16)" = db18745eb9cf64f0 ]
    exits 0 "$(($(wc -l <"$first") - 1)) ok, 0 skipped, 0 failed" report summary --all "$first"
}

@test "the same code on another card passes" {
    exits 0 '' gate "$first" "$data/second-run.csv" --require-all
    exits 0 '' gate "$data/second-run.csv" "$first" --require-all
}

@test "one long kernel that is 8 percent slower fails" {
    for variant in aos-tuned soa-thrust; do
        edited ",rotate,sequential,$variant,.*,536870912,cold" 'scale(1.08)' <"$data/second-run.csv" >slower.csv
        exits 1 "rotate/$variant at 12 B, n=2^29" gate "$first" slower.csv
        grep -q 'the gate fails: 1 slower$' said
    done
}

@test "the host has more slack than the device" {
    for timing in host device; do
        only ',reduce,sequential,cub-on-device,.*,268435456,cold' "$first" | sed "1s/\$/,timing/; 2s/\$/,$timing/" >$timing.csv
        edited . 'scale(1.08)' <$timing.csv >slower-$timing.csv
    done
    exits 0 '' gate host.csv slower-host.csv --same-card
    exits 1 'slower by 8.0%' gate device.csv slower-device.csv --same-card
}

# Two real runs of release 1.1 on two H200s.
unpack_two_cards() {
    xz -dc "$data/released/h200-1.1.csv.xz" >one.csv
    xz -dc "$data/h200-other-card.csv.xz" >other.csv
}

@test "two h200s pass both ways and the rule follows the table" {
    unpack_two_cards
    exits 0 'as two cards: ordered rows may be 5% slower and random ones 15%' gate other.csv one.csv --require-all
    exits 0 'not gated: slower by' gate one.csv other.csv --require-all
    lacks '.coalesce-report: ' said
    grep -q '^coalesce-report: the gate passes' <(tail -n 1 said)
    lacks -E '^(Best|Worst|Most|Least).*(transfer|swap)/' said
    exits 1 'as one card' gate one.csv other.csv --same-card
}

# slowed FILE FACTOR PATTERN: the exit status of the gate if those rows take that much longer.
slowed() {
    edited "$3" "scale($2)" <"$1" >slowed.csv
    local status=0
    gate one.csv slowed.csv >said 2>&1 || status=$?
    echo $status
}

@test "each kind of row has its limit on one card and on two" {
    local ordered=',rotate,sequential,aos-plain,.*,536870912,cold' random=',gather,random,aos-plain,64,.*,16777216,cold' \
        host=',transfer,.*,aos-[a-z-]*,64,64,'
    unpack_two_cards
    for file in one other; do only ',\(rotate\|gather\|transfer\),' $file.csv >part.csv && mv part.csv $file.csv; done
    [ "$(slowed one.csv 1.08 "$ordered")$(slowed other.csv 1.08 "$ordered")" = 11 ]
    [ "$(slowed one.csv 1.25 "$random")$(slowed other.csv 1.25 "$random")" = 11 ]
    [ "$(slowed one.csv 1.08 "$random")" = 1 ]
    [ "$(slowed one.csv 1.5 "$host")$(slowed other.csv 1.5 "$host")" = 10 ]
    sed -i 's/,GPU-[0-9a-f]*,/,GPU-another,/' other.csv
    sed 's/,GPU-[0-9a-f]*,/,GPU-another,/' one.csv >copy.csv
    [ "$(slowed copy.csv 1.08 "$random")" = 0 ]
}

@test "the host has no say in which gpu is faster" {
    unpack_two_cards
    edited ',host,GPU-' 'scale(3)' <one.csv >slow-host.csv
    exits 0 'Fastest overall: all alike' report compare one.csv slow-host.csv
    lacks '0\.33×' said
}

@test "a case that leaves the resolution fails" {
    exits 1 'from under resolution to 2.15 ms' gate "$data/swap-before.csv" "$data/swap-after.csv"
    exits 0 '' gate "$data/swap-after.csv" "$data/swap-before.csv"
}

@test "a failed row always fails and is named" {
    only ',swap,' "$first" >swap.csv
    sed '/,rotate,.*,aos-tuned,.*,1024,cold/s/,ok,/,failed,/' "$first" >one.csv
    sed 's/,ok,/,failed,/' swap.csv >all.csv
    exits 1 'rotate/aos-tuned at 12 B, n=2^10' gate "$first" one.csv
    exits 1 'rotate/aos-tuned at 12 B, n=2^10' gate swap.csv one.csv
    exits 1 'rotate/aos-tuned at 12 B, n=2^10' gate one.csv "$first"
    exits 1 'swap/three-copies at 4 B, n=2^28' gate swap.csv all.csv
    exits 0 '1 failed' report compare "$first" one.csv
}

@test "missing and skipped cases are listed and fail on request" {
    sed '/,rotate,.*,aos-tuned,.*,1024,cold/d; /,rotate,.*,soa-tuned,.*,1024,cold/s/,ok,/,skipped,/' "$first" >less.csv
    exits 0 '1 missing, 1 skipped' gate "$first" less.csv
    grep -q 'missing in .*rotate/aos-tuned' said
    grep -q 'skipped in .*rotate/soa-tuned' said
    exits 1 'the gate fails: 1 missing, 1 skipped' report compare "$first" less.csv --require-all
    exits 0 '' report compare less.csv "$first" --require-all
}

@test "different cards are named" {
    for card in a b; do sed "1s/\$/,card/; 2,\$s/\$/,GPU-$card/" "$data/swap-before.csv" >$card.csv; done
    exits 0 'different cards' report compare a.csv b.csv
    exits 0 '' report compare a.csv a.csv
    lacks 'different cards' said
}

@test "a caution on either side is shown" {
    exits 0 throttled report summary "$data/throttled-baseline.csv"
    sed '2s/,throttled,/,,/; 3s/,,268435456,/,throttled,268435456,/' "$data/throttled-baseline.csv" >other.csv
    exits 0 throttled report summary other.csv
    sed 's/,throttled,/,,/' other.csv >neither.csv
    exits 0 '' report summary neither.csv
    lacks throttled said
    exits 0 throttled report compare neither.csv "$data/throttled-baseline.csv"
}

everything_about() {
    report summary --all run.csv
    report compare run.csv "$data/second-run.csv" --all 2>&1
    report plot run.csv -o plots
    report html run.csv -o page.html
    cat plots/*.{gp,dat} page.html
}

@test "no output depends on the order of rows" {
    for source in "$first" "$root/results/reference/h100.csv"; do
        only ',\(rotate\|sort\|stride\|gather\),' "$source" >original.csv
        cp original.csv run.csv
        everything_about >expected
        for order in tac 'sort -t, -k23,23g'; do
            { head -n 1 original.csv && tail -n +2 original.csv | $order; } >run.csv
            cmp expected <(everything_about)
        done
    done
}

@test "rounded times are named and cause no false result" {
    for format in %.3f %.2g; do
        edited . "for (c = cell(\"median_ms\"); c <= cell(\"high_ms\"); c++) \$c = sprintf(\"$format\", \$c)" <"$first" >rounded.csv
        exits 0 'times have been rounded' gate "$first" rounded.csv
        exits 0 'times have been rounded' gate rounded.csv "$first"
    done
    exits 0 '' report compare "$data/swap-before.csv" "$first" "$data/throttled-baseline.csv"
    lacks rounded said
}

@test "no page or figure replaces results" {
    cp "$data/swap-before.csv" a.csv
    exits 2 'the results in a.csv' report html "$first" -o a.csv
    mkdir plots
    ln -s ../a.csv plots/swap-n.dat
    exits 2 'the results in' report plot "$data/swap-after.csv" -o plots
    cmp a.csv "$data/swap-before.csv"
}

with_file_limit() (ulimit -f "$1" && "${@:2}")

@test "a failed write leaves the earlier page and figures whole" {
    report html "$first" -o out/page.html
    report plot "$first" -o out
    cp -R out earlier
    exits 1 'cannot write' with_file_limit 50 report html "$first" -o out/page.html
    exits 1 'size limit' with_file_limit 16 report plot "$first" -o out
    diff -r out earlier
    ln -sf /dev/full out/rotation-in-aos-and-soa.svg
    exits 1 'No space left' report plot "$first" -o out
    grep -q 'next plot into this folder replaces' out/rotation-in-aos-and-soa.gp
}

unpack_release_1_2() { for card in h100 h200; do xz -dc "$data/released/$card-1.2.csv.xz" >$card.csv; done; }

@test "files of 1.1 and 1.2 open whole" {
    for file in "$data"/released/*.csv.xz; do
        xz -dc "$file" >run.csv
        exits 0 "$(grep -c ',ok,' run.csv) ok, $(grep -c ',skipped,' run.csv) skipped, 0 failed" report summary --all run.csv
    done
}

@test "the gate fails a run that ended early and passes one that was asked for less" {
    unpack_release_1_2
    head -n 5 h100.csv | edited . '' >four.csv
    for planned in 2064 4; do sed "1s/\$/,planned_rows/; 2,\$s/\$/,$planned/" four.csv >of-$planned.csv; done
    exits 1 'after 4 of' gate h100.csv of-2064.csv
    exits 1 'after 4 of' gate of-2064.csv h100.csv
    exits 0 'the gate passes' gate h100.csv of-4.csv
}

@test "runs with no case in common are refused with the cause alone" {
    only ,swap, "$first" >swap.csv
    only ,rotate, "$first" | edited . '' >rotate.csv
    exits 2 'no timed case in common' gate swap.csv rotate.csv
    [ "$(wc -l <said)" = 1 ]
}
