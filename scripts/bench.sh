#!/usr/bin/env bash
# bench.sh [ARGUMENTS OF coalesce-bench...]: measures, and then draws if this machine can.
set -uo pipefail
build=${BUILD:-build}
printed=$(mktemp)
trap 'rm -f "$printed"' EXIT

"$build/coalesce-bench" "$@" | tee -i "$printed"
status=$?
csv=$(sed -n 's/^Results: //p' "$printed")
[ -f "$csv" ] || exit "$status"
# A user's own file has drawn its page itself.
if grep -q '^Page: ' "$printed"; then exit "$status"; fi

if ! { [ -x "$build/coalesce-report" ] && "$(dirname "$0")/plot.sh" "$csv"; }; then
    printf 'No plots were drawn. Copy the file to a machine with gnuplot, libcsv and Jansson, and run:\n  make plots CSV=%q\n' "$csv"
fi
exit "$status"
