#!/usr/bin/env bash
# Rewrites the generated blocks of README.md and docs/, and their figures, from results/reference.
# With --check it writes nothing, and fails if a block is out of date.
#
# A block runs from one of these to <!-- end -->:
#   <!-- coalesce-report ARGUMENTS -->     its tables
#   <!-- case EXPERIMENT WORDS -->         the table of the headline case that starts with WORDS, on each card that has it
#   <!-- layouts REGEX -->                 those lines of the H100's summary
#   <!-- model errors -->                  how far the traffic model is from the H100's counters
set -euo pipefail
export LC_ALL=C
cd "$(dirname "$0")/.."
report=$(realpath "${BUILD:-build}/coalesce-report")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

report() (cd results/reference && "$report" "$@")

# Each fails if it finds nothing.
one_case() {
    local cards
    mapfile -t cards < <(cd results/reference && grep -l "^[^,]*,[^,]*,$1," h100.csv h200.csv)
    awk -v RS= -v words="| ${*:2}" 'index($0, words) == 1 { print "\n" $0; found = 1 } END { exit !found }' \
        <(report table "${cards[@]}" --experiment "$1" --format markdown)
}
layouts() {
    awk -v wanted="^[|] ($*)" '/^[|] Which layout/ { print "\n" $0; getline; print } $0 ~ wanted { print; found = 1 }
        END { exit !found }' <(report summary h100.csv --format markdown)
}

regenerate() {
    local line words in_block=''
    while IFS= read -r line; do
        [ "$line" != '<!-- end -->' ] || in_block=''
        [ -n "$in_block" ] || printf '%s\n' "$line"
        read -ra words <<<"${line% -->}"
        case $line in
        '<!-- coalesce-report '*)
            { echo && report "${words[@]:2}" --format markdown; } | cat -s
            ;;
        '<!-- case '*) one_case "${words[@]:2}" ;;
        '<!-- layouts '*) layouts "${words[@]:2}" ;;
        '<!-- model errors -->') echo && awk -F, -f scripts/model-errors.awk results/reference/counters/h100.csv ;;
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

report plot h100.csv --all -o "$scratch/h100" >/dev/null
report plot h100.csv h200.csv --all -o "$scratch/both" >/dev/null
rm -rf docs/figures
grep -oh 'figures/[a-z0-9]*/[a-z0-9-]*\.svg' README.md docs/*.md | sort -u | while read -r figure; do
    install -D -m 644 "$scratch/${figure#figures/}" "docs/$figure"
done
