#!/usr/bin/env bats
# Several runs at once: the ranking, and that each number is that of the row which its label names.
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

h100=$root/results/reference/h100.csv
h200=$root/results/reference/h200.csv

# as_card DEVICE FACTOR [PATTERN]: the H100's run, with the times of matching rows multiplied. It is test data.
as_card() {
    awk -F, -v OFS=, -v CONVFMT=%.9g -v device="$1" -v factor="$2" -v pattern="${3:-.}" '
        NR == 1 { for (c = 1; c <= NF; c++) at[$c] = c; print; next }
        $0 ~ pattern { $at["median_ms"] *= factor; $at["low_ms"] *= factor; $at["high_ms"] *= factor }
        { $at["device"] = device; $at["run_id"] = "rtest"; print }' "$h100"
}

scores_of() { column run,kind,score "$2" | awk -F'\t' -v run="$1" '$1 == run { printf "%s %.2f\n", $2, $3 }' | xargs; }

@test "doubled times score a half in every kind" {
    as_card Slow 2 >slow.csv
    report rank "$h100" slow.csv --format csv >ranked.csv
    [ "$(head -n 1 ranked.csv)" = run,kind,score ]
    [ "$(scores_of Slow ranked.csv)" = 'all 0.50 streaming 0.50 strided 0.50 random 0.50 atomics 0.50 sorting 0.50 cached 0.50' ]
}

@test "dropping the smaller sizes changes no score" {
    awk -F, '!($3 ~ /^(rotate|sort|width|reduce)$/ && $9 < 2 ^ 25)' "$h200" >fewer.csv
    [ "$(wc -l <fewer.csv)" -lt $(($(wc -l <"$h200") - 300)) ]
    diff <(report rank "$h100" "$h200" --format csv) <(report rank "$h100" fewer.csv --format csv)
}

@test "an experiment weighs the same however many rows it has and the link has no say" {
    for experiment in sort sort-wide; do
        as_card Other 8 "^[^,]*,[^,]*,$experiment," >other.csv
        report rank "$h100" other.csv --format csv >ranked.csv
        [ "$(scores_of Other ranked.csv)" = 'all 0.89 streaming 1.00 strided 1.00 random 1.00 atomics 1.00 sorting 0.50 cached 1.00' ]
    done
    as_card Other 8 ',(transfer|host),' >other.csv
    exits 0 'Fastest overall: all alike' report rank "$h100" other.csv
}

@test "what some run lacks is left out and named" {
    as_card Small 1 | sed '/,stencil,/s/,ok,/,skipped,/' >small.csv
    exits 0 'Fastest overall: all alike' report rank "$h100" small.csv
    grep -q 'among them all of stencil' <(tr -s ' \n' ' ' <said)
}

@test "prices give speed for the money" {
    as_card Slow 2 >slow.csv
    exits 0 'for the money' report rank "$h100" slow.csv --price H100=4 --price Slow=1
    grep -qE '^Slow .* 2.00$' said
    exits 2 "no run is called 'A100'" report rank "$h100" slow.csv --price A100=1
    exits 2 'a number above 0' report rank "$h100" slow.csv --price Slow=free
}

@test "a single run is ranked beside the reference cards" {
    as_card Mine 4 >mine.csv
    exits 0 'Fastest overall: H200 (reference)' report rank mine.csv
    grep -qE '^H100 \(reference\) +4.00 ' said
}

@test "a dozen cards with names that differ only at their ends fit 100 columns" {
    for number in $(seq 11); do as_card "NVIDIA GeForce RTX 4070 Ti SUPER $number" "$number" >"card-$number.csv"; done
    as_card 'NVIDIA GeForce RTX 4070 Ti' 0.5 >card-0.csv
    for count in 2 6 12; do
        report compare $(seq -f card-%g.csv 0 $((count - 1))) >said
        [ "$(LC_ALL=C.UTF-8 wc -L <said)" -le 100 ]
        grep -q '^Fastest overall: RTX 4070 Ti\.' said
        [ "$(grep -c '^RTX 4070 Ti SUPER [0-9]* ' said)" = $((count - 1)) ]
    done
}

@test "a strided kernel is compared and not its coalesced control" {
    for card in h100 h200; do xz -dc "$data/released/$card-1.2.csv.xz" >$card.csv; done
    exits 0 '' report compare h100.csv h200.csv
    grep -qE 'loads every 32nd word +1.33×$' said
    report plot h100.csv h200.csv -o plots
    sed -n 's/^text_[0-9]* = "\(.*\)"/\1/p' plots/gpus.gp | xargs -d '\n' >texts
    grep -qE 'loads every 32nd word \([^)]*\) H100: 786 µs H200: 591 µs, 1.33×' texts
    grep -qE 'has 8 active lanes per warp \([^)]*\) H100: 341 µs H200: 326 µs, 1.05×' texts
}

@test "every time and ratio is that of the row which its label names" {
    python3 "$programs/labels.py" "$bin/coalesce-report" "$h100" "$h200"
}
