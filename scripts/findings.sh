#!/usr/bin/env bash
# Rewrites the generated blocks of README.md and docs/, and their figures, from results/reference.
# With --check it writes nothing, and fails if a block is out of date.
#
# A block runs from <!-- coalesce-report ARGUMENTS --> or <!-- counters --> to <!-- end -->.
set -euo pipefail
export LC_ALL=C
cd "$(dirname "$0")/.."
report=$(realpath "${BUILD:-build}/coalesce-report")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

report() (cd results/reference && "$report" "$@")

# Of a summary, only the tables.
up_to_the_questions() { sed '/^| Experiment | Which/,$ { /^$/Q; }'; }

# The range of the model's errors, for each kind of order.
counters() {
    printf '| Order | Cases | Error in DRAM bytes |\n|---|--:|--:|\n'
    awk -F, 'NR == 1 { for (c = 1; c <= NF; c++) at[$c] = c; next }
        { kind = $at["workload"] == "random" ? "random " $at["experiment"] : "in order"
          error = $at["dram_error_percent"] + 0
          if (!cases[kind]++) low[kind] = high[kind] = error
          if (error < low[kind]) low[kind] = error
          if (error > high[kind]) high[kind] = error }
        END { for (kind in cases) printf "| %s | %d | %+.1f to %+.1f%% |\n", kind, cases[kind], low[kind], high[kind] }' \
        results/reference/counters/h100.csv | sort
}

regenerate() {
    local line words in_block=''
    while IFS= read -r line; do
        [ "$line" != '<!-- end -->' ] || in_block=''
        [ -n "$in_block" ] || printf '%s\n' "$line"
        read -ra words <<<"$line"
        case $line in
        '<!-- coalesce-report '*' -->') report "${words[@]:2:${#words[@]}-3}" --format markdown | up_to_the_questions ;;
        '<!-- counters -->') counters ;;
        *) continue ;;
        esac
        in_block=yes
    done
}

for page in README.md docs/*.md; do
    regenerate <"$page" >"$scratch/page"
    if [ "${1:-}" = --check ]; then diff -u "$page" "$scratch/page"; else cp "$scratch/page" "$page"; fi
done
[ "${1:-}" != --check ] || exit 0

report plot h100.csv -o "$scratch/h100" >/dev/null
report plot h100.csv h200.csv -o "$scratch/both" >/dev/null
rm -rf docs/figures
grep -oh 'figures/[a-z0-9]*/[a-z0-9-]*\.svg' README.md docs/*.md | sort -u | while read -r figure; do
    install -D -m 644 "$scratch/${figure#figures/}" "docs/$figure"
done
