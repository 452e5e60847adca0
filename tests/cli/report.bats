#!/usr/bin/env bats
# coalesce-report, built with sanitizers, on the reference files and on runs made here.
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

h100=$root/results/reference/h100.csv
h200=$root/results/reference/h200.csv

# scaled FACTOR: another run of the CSV on standard input, in which soa-plain takes that long.
scaled() {
    awk -F, -v OFS=, -v factor="$1" 'NR == 1 { for (c = 1; c <= NF; c++) at[$c] = c }
        NR > 1 { $at["run_id"] = "r" factor }
        $at["variant"] == "soa-plain" { $at["median_ms"] *= factor; $at["low_ms"] *= factor; $at["high_ms"] *= factor } 1'
}

@test "summary is what the benchmark printed" {
    coalesce-bench --device cpu --n 999,5000 --label mine -o cpu.csv >printed
    diff <(report summary cpu.csv) <(grep -v '^Results' printed)
}

# fits_a_screen FILE...: `said` has at most 50 lines of 100 columns, and none of the files' variant codes.
fits_a_screen() {
    [ "$(wc -l <said)" -le 50 ]
    [ "$(LC_ALL=C.UTF-8 wc -L <said)" -le 100 ]
    for file in "$@"; do column variant "$file"; done | grep -e - | sort -u >codes
    lacks -wFf codes said
}

@test "the reference files open whole and fit a screen" {
    for file in "$h100" "$h200"; do
        exits 0 "$(($(wc -l <"$file") - 1)) ok, 0 skipped, 0 failed" report summary "$file"
        fits_a_screen "$file"
        grep -qE 'updates one field of a 64-byte struct +SoA 1[0-9]× faster' said
        grep -qE 'up to n = 2\^1[468] +thrust::sort on a zip [0-9.–]+× faster' said
    done
}

@test "two gpus compare in either order and in every format" {
    exits 0 'Fastest overall: H200' report compare "$h100" "$h200"
    grep -qE '^H200 +1\.[12]' said
    exits 0 'Fastest overall: H200' report compare "$h200" "$h100"
    grep -qE '^H100 +0\.[789]' said
    exits 0 '|---|' report compare "$h100" "$h200" --format markdown
    [ "$(report compare "$h100" "$h200" --format csv | wc -l)" = "$((2 * $(wc -l <"$h200") - 1))" ]
    [ "$(report compare "$h100" "$h200" --all | wc -l)" -gt "$(wc -l <"$h200")" ]
}

@test "a table has each variant of an experiment" {
    exits 0 'alignas(16) AoS, plain' report table "$h100" "$h200" --experiment width
    exits 0 'AoSoA, tuned, H200' report table "$h100" "$h200" --experiment width --sweep --format markdown
    exits 2 widht report table "$h100" --experiment widht
}

# sensible FILE ON_SCREEN ON_PAGE
sensible() {
    exits 0 "$2" report summary "$1"
    [ "$(wc -l <said)" -le 50 ]
    [ "$(LC_ALL=C.UTF-8 wc -L <said)" -le 100 ]
    report html "$1" -o page.html
    grep -qF -- "$3" page.html
    grep -q '<figure' page.html
    sed '/^<script/,$d' page.html >page.txt
    lacks -wiE 'nan|inf|null' said page.txt
}

@test "every kind of file has a sensible screen and page" {
    sensible "$data/released/h100-1.0.csv" 'runs stride (4 of 64 B)' 'What does swap show?'
    sensible "$data/quick.csv" 'updates all of a 64-byte struct' 'Which layout wins?'
    sensible "$data/advisor.csv" 'stands in for shade' 'Which layout suits these kernels?'
    coalesce-bench --device cpu --n 999,5000 -o cpu.csv
    sensible cpu.csv 'rotates float3 points' 'Which layout rotates float3 points'
    only ',stride,' "$h100" | cut -d, -f 1-44 | sed 's/,stride,/,novel,/' >novel.csv
    sensible novel.csv 'runs novel (4 of 64 B)' 'What does novel show?'
}

# Every time t becomes 1/t, so every winner becomes the loser.
inverted() {
    awk -F, -v OFS=, 'NR == 1 { for (c = 1; c <= NF; c++) at[$c] = c }
        NR > 1 { low = $at["low_ms"]; $at["low_ms"] = 1 / $at["high_ms"]; $at["high_ms"] = 1 / low
                 $at["median_ms"] = 1 / $at["median_ms"] } 1'
}

# The winners that the table, the sentences and the titles name, in their order.
winners() {
    report plot "$1" --all -o "$1-plots" >/dev/null
    { report summary "$1" | sed 's/faster  .*/faster/'; cat "$1"-plots/{stride-record,width-record,fields-touched,stencil-d3q19-n}.gp; } |
        grep -oE '(AoS|SoA)( [0-9.]+× faster| wins| beats)' | cut -c 1-3
}

# titled PATTERN SCRIPT and says PATTERN CSV: wherever the lines break.
titled() { grep -q "$1" <(sed -n 's/\\0012/ /g; /^heading = /p' "$2"); }
says() { grep -q "$1" <(report summary "$2" | tr -s ' \n' ' '); }

@test "every sentence and title turns with the times" {
    only ',\(stride\|width\|fields\|stencil\|intensity\|compact\|deposit\|comparator\|reduce\),' "$h100" >before.csv
    inverted <before.csv >after.csv
    winners before.csv >expected
    [ "$(wc -l <expected)" -ge 10 ]
    diff <(sed 's/AoS/X/; s/SoA/AoS/; s/X/SoA/' expected) <(winners after.csv)
    titled 'table behind a pointer beats a __constant__' before.csv-plots/comparator-n.gp
    titled '__constant__ table beats' after.csv-plots/comparator-n.gp
    titled 'and SoA is .* faster' before.csv-plots/sectors-that-a-warp-fetches.gp
    titled 'and AoS is .* faster' after.csv-plots/sectors-that-a-warp-fetches.gp
    says 'CUB, reusing its memory [0-9.]*× CUB, allocating' before.csv
    says 'CUB, allocating each time [0-9.]*× CUB, reusing' after.csv
    # The model favours SoA here, so it explains SoA's wins and none of its losses.
    grep -q 'by the model, AoS' <(report summary --all before.csv | grep -A 1 'soa-plain vs aos-plain .* faster')
    report summary --all after.csv | grep -A 1 'soa-plain vs aos-plain .* slower' >losses
    lacks 'by the model' losses
}

@test "a subset joins and the rest is counted" {
    only ',swap,' "$h200" >swap.csv
    only ',rotate,' "$h200" >rotate.csv
    exits 0 "  $(($(wc -l <"$h100") - $(wc -l <swap.csv)))" report compare "$h100" swap.csv
    exits 2 'no timed case in common' report compare rotate.csv swap.csv
    exits 0 'Plots:' report plot "$h100" swap.csv -o plots
}

@test "a cpu run joins a gpu run with warnings" {
    coalesce-bench --device cpu --n 2^12,2^14 --seed 5 -o cpu.csv
    exits 0 'the seed differs' report compare "$h100" cpu.csv
    grep -q 'there is no ranking' said
    exits 0 'Plots:' report plot cpu.csv "$h100" -o plots
    sed 's/,cold,/,warm,/' cpu.csv >warm.csv
    exits 2 'the cache mode differs' report compare cpu.csv warm.csv
}

@test "a slowdown fails only beyond the threshold" {
    only ',rotate,.*,536870912,cold' "$h100" | sed '1s/planned_rows/unknown/' >before.csv
    scaled 1.2 <before.csv >after.csv
    exits 1 'slower by 20.0% in NVIDIA H100 80GB HBM3 (after.csv): rotate/soa-plain' report compare before.csv after.csv --fail-if-slower 10
    exits 0 '' report compare before.csv after.csv --fail-if-slower 25
    exits 0 '' report compare after.csv before.csv --fail-if-slower 0
    scaled 1.00001 <before.csv >within.csv
    exits 0 '' report compare before.csv within.csv --fail-if-slower 0
    scaled 0.5 <before.csv >faster.csv
    exits 0 'Where the winner changes' report compare after.csv faster.csv
    exits 0 CHANGES report compare after.csv faster.csv --all
}

@test "every experiment has figures that can be drawn again" {
    exits 0 'Plots:' report plot "$h100" "$h200" --all -o plots
    for experiment in $(column experiment "$h100" | uniq); do compgen -G "plots/$experiment-*.svg"; done
    for figure in which-layout-wins sectors-that-a-warp-fetches ranking gpus sort-by-key-against-a-zip width-tile fields-touched stride-offset gather-record-ratio; do
        rm plots/$figure.svg
        (cd plots && gnuplot $figure.gp)
        grep -qE 'H200|of 2 runs' plots/$figure.svg
    done
    cat plots/*.gp >scripts
    lacks -E 'no two times|18446744073709551615|\(null\)|\bnan\b' scripts
    awk '/^first_/ { first = $3 } /^last_/ && $3 - first >= 6 { exit 1 }' plots/*.gp
}

@test "the default figures are the twenty that teach and can be chosen and styled" {
    exits 0 'Plots: 20 ' report plot "$h100" -o plots
    report plot "$h100" "$h200" --experiment gather --size 1600x900 --style dark -o slides
    grep -q 'viewBox="0 0 1600 900"' slides/random-reads-by-record-size.svg
    [ "$(grep -c '^line_[0-9]* = "H200"' slides/random-reads-by-record-size.gp)" = 4 ]
    [ -z "$(find slides -name 'stride*')" ]
    exits 2 1600x900 report plot "$h100" --size large -o slides
}

@test "a case without a time leaves a marked gap" {
    only ',width,.*,33554432,cold' "$h100" >whole.csv
    sed '/,soa-plain,32,/s/,ok,/,failed,/' whole.csv >failed.csv
    sed '/,soa-plain,32,/d' whole.csv >missing.csv
    for file in failed missing; do
        report plot $file.csv -o $file
        grep -q '^32 nan' $file/width-record.dat
        grep -q 'a case that failed' $file/width-record.svg
        [ -s $file/which-layout-wins.svg ]
    done
    grep -q '>failed<' failed/which-layout-wins.svg
    report plot whole.csv -o whole
    lacks 'a case that failed' whole/width-record.svg
}

@test "a plot takes the size at which every width fitted" {
    only ',width,.*,33554432,cold' "$h100" >full.csv
    sed '/,256,256,/s/,ok,/,skipped,/' full.csv >short.csv
    sed '1d; s/,33554432,cold/,4194304,cold/' full.csv >>short.csv
    report plot short.csv -o plots
    grep -qF 'n = 2^22' plots/width-record.gp
}

@test "the figures in the manual are those of the reference files" {
    BUILD=$bin "$root/scripts/findings.sh" --check
}

@test "odd files still get a plot" {
    head -n 2 "$h100" | sed 's/,rotate,/,unheard of,/' >one.csv
    for format in svg png pdf; do
        exits 0 'Plots: 1 ' report plot one.csv -o plots --format $format
        [ -s plots/unheard-of-sequential.$format ]
    done
    only ',rotate,' "$h100" | sed '/,1048576,cold/s/,ok,/,skipped,/' >gap.csv
    report plot gap.csv -o plots
    grep -q '^1048576 nan' plots/rotate-n.dat
    sed 's/,ok,/,skipped,/' gap.csv >none.csv
    exits 0 'Plots: 1 ' report plot none.csv -o plots
}

# shellcheck disable=SC2016 # none of these may expand
@test "names stay text" {
    local label='=1+1 `touch pwned` "q" '\''<script>alert(1)</script> $(touch pwned) @x_y &#x ]]> \ |'
    coalesce-bench --device cpu rotate --n 1000,2000 --label "$label" -o '<touch pwned.csv'
    grep -qF "\"'=1+1" '<touch pwned.csv'
    sed -i 's/,rotate,/,`touch pwned`<b>,/; s/aos-plain/`touch${IFS}pwned`/g' '<touch pwned.csv'
    exits 0 "$label" report summary --all '<touch pwned.csv'
    report plot '<touch pwned.csv' '<touch pwned.csv' -o '<`touch pwned`'
    report html '<touch pwned.csv' -o page.html
    [ -z "$(find . -name 'pwned*')" ]
    lacks -e '<script>' -e '<b>' page.html ./*/*.svg
    grep -qF '&#60;script&#62;alert(1)' page.html
    report compare '<touch pwned.csv' '<touch pwned.csv' --format markdown >compared.md
    lacks -F '<script>' compared.md
}

@test "the page is self contained and in order" {
    exits 0 'Page:' report html "$h100" "$h200" -o deep/page.html
    [ "$(wc -c <deep/page.html)" -lt 2000000 ]
    [ "$(grep -o '<section id=[a-z]*' deep/page.html | cut -d= -f2 | xargs)" = "ranking pairs map contents rows provenance" ]
    lacks -oE '<(img|link|script)[^>]* (src|href)="?[^"d]' deep/page.html
}

@test "bad usage names the cause" {
    exits 2 'name a command' report
    exits 2 'summary, rank, compare, table, plot or html' report draw "$h100"
    exits 2 'needs -o' report plot "$h100"
    exits 2 'svg, png or pdf' report plot "$h100" -o plots --format gif
    exits 2 'two runs' report compare "$h100"
    exits 2 percentage report compare "$h100" "$h200" --fail-if-slower soon
    exits 2 'cannot read missing.csv' report summary missing.csv
    cp "$h100" mine.csv
    exits 2 overwrite report html mine.csv -o ./mine.csv
    PATH=/nowhere ASAN_OPTIONS=detect_leaks=0 "$bin/sanitized/coalesce-report" plot mine.csv -o plots 2>said || true
    grep -q gnuplot-nox said
}
