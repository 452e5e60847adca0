#!/usr/bin/env bash
# run-gpu.sh [REGEX]: the tests that need a GPU, or those whose names match. AT_ONCE=8 runs the files
# side by side, and so many tests of each.
set -uo pipefail
cd "$(dirname "$0")/gpu" || exit 1
shopt -s extglob
options=(--filter "${*:-.}")
if [ "$(bats --count "${options[@]}" .)" = 0 ]; then
    echo "no GPU test has '$*' in its name" >&2
    exit 2
fi

status=0
if ((${AT_ONCE:-1} > 1)); then
    printf '%s\n' !(alone).bats |
        xargs -n 1 -P 0 bats --timing --jobs "$AT_ONCE" --no-parallelize-across-files "${options[@]}" || status=1
else
    bats "${options[@]}" !(alone).bats || status=1
fi
bats "${options[@]}" alone.bats || status=1
exit $status
