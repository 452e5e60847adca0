#!/usr/bin/env bash
# target.sh sm_XX: builds the suite for that target, and runs it on mocks of its cards. They refuse a
# launch whose registers or shared memory, as ptxas counts them, do not fit.
set -euo pipefail
cd "$(dirname "$0")/.."
target=${1:?name a target, as in: tests/target.sh sm_75}
export BUILD=build-$target
rm -rf "$BUILD"
mkdir "$BUILD"

# -O0 is for the host's code alone.
if ! make -j"$(scripts/jobs.sh)" --output-sync ARCH="$target" NVCCFLAGS="-O0 -Xptxas -v ${NVCCFLAGS:-}" \
    "$BUILD/tests/bench_on_a_mock" >"$BUILD/log" 2>&1; then
    grep -v '^ptxas info\|bytes stack frame' "$BUILD/log"
    exit 1
fi
awk -F"'" '/Compiling entry function/ { kernel = $2 }
    match($0, /Used [0-9]+/) {
        registers = substr($0, RSTART + 5, RLENGTH - 5)
        print kernel, registers, match($0, /[0-9]+ bytes smem/) ? substr($0, RSTART, RLENGTH) + 0 : 0
    }' "$BUILD/log" >"$BUILD/resources"
MOCK_KERNELS=$PWD/$BUILD/resources bats --filter "$target" tests/cli/cards.bats
