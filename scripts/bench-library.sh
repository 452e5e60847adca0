#!/usr/bin/env bash
# bench-library.sh [ARGUMENTS OF coalesce-bench...]: measures the library, and prints its tables.
set -uo pipefail
build=${BUILD:-build}
printed=$(mktemp)
trap 'rm -f "$printed"' EXIT

# Tables take the place of its first screen and its figures, which would be of 50 experiments.
COALESCE_REPORT=true "$build/library-benchmarks" "$@" >"$printed"
status=$?
csv=$(sed -n 's/^Results: //p' "$printed")
[ -f "$csv" ] || { cat "$printed" && exit "$status"; }

sed -n 1p "$printed"
for pair in by_coalesce,by_thrust by_coalesce,by_thrust_aligned by_coalesce_aligned,by_thrust_aligned \
    coalesce_par,thrust_device coalesce_par,thrust_with_storage by_coalesce,by_{a_tile,cublas,cudax} \
    {aos_pointer\,aos,members_pointer\,members,soa_pointer\,soa}_by_hand; do
    # ARGS may have left a pair out.
    "$build/coalesce-report" table "$csv" --pair "$pair" 2>/dev/null
done
echo "Results: $csv"
exit "$status"
