#!/usr/bin/env bash
# Rewrites the generated blocks of README.md and docs/, and their figures, from results/reference.
# With --check it writes nothing, and fails if a block is out of date.
set -euo pipefail
export LC_ALL=C
cd "$(dirname "$0")/.."
report=${BUILD:-build}/coalesce-report
reference=results/reference
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$report" summary --all $reference/h100.csv >"$scratch/summary"
for page in README.md docs/*.md; do
    awk -f scripts/findings.awk part=summary "$scratch/summary" \
        part=rows $reference/h100.csv $reference/h200.csv \
        part=counters $reference/counters/h100.csv part=page "$page" >"$scratch/page"
    if [ "${1:-}" = --check ]; then diff -u "$page" "$scratch/page"; else cp "$scratch/page" "$page"; fi
done
[ "${1:-}" != --check ] || exit 0

# The README has room for one card, and the findings show both.
"$report" plot $reference/h100.csv -o "$scratch/h100" >/dev/null
"$report" plot $reference/h100.csv $reference/h200.csv -o "$scratch/both" >/dev/null
rm -rf docs/figures
grep -oh 'figures/[a-z0-9]*/[a-z0-9-]*\.svg' README.md docs/*.md | sort -u | while read -r figure; do
    install -D -m 644 "$scratch/${figure#figures/}" "docs/$figure"
done
