#!/usr/bin/env bash
# counters.sh [OUT.csv [ARGUMENTS OF coalesce-bench...]]
# Launches each chosen plain kernel once under Nsight Compute, and writes measured beside predicted.
set -euo pipefail
export LC_ALL=C
out=${1:-results/counters/counters-$(date -u +%Y%m%d-%H%M%S).csv}
[ $# -gt 1 ] || set -- "$out" rotate stride fields width gather scatter convert \
    matrix row-sum transpose chunk access occupancy pixels banks --width 3,4,12,28,64 --n 2^26
shift

fail() {
    echo "counters: $2" >&2
    exit "$1"
}

[ ! -e "$out" ] || fail 2 "$out exists: choose another name"
ncu=$(command -v ncu || command -v "${CUDA_HOME:-/usr/local/cuda}/bin/ncu") ||
    fail 1 "Nsight Compute (ncu) is missing. It comes with the CUDA Toolkit; nothing else needs it."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

l1=l1tex__t_sectors_pipe_lsu_mem_global_op
metrics=l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum,${l1}_ld.sum,${l1}_st.sum
# GeForce cards from the RTX 50 on have another name for DRAM's counters.
dram=dram__bytes
"$ncu" --query-metrics >"$scratch/known" 2>&1 || true
grep -qw dram__bytes_read "$scratch/known" || ! grep -qw dram__bytes_op_read "$scratch/known" || dram+=_op
metrics+=,${dram}_read.sum,${dram}_write.sum,l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum
if ! "$ncu" --clock-control none --kernel-name regex:_plain --metrics "$metrics" --csv --page raw \
    --print-units base --log-file "$scratch/measured" "${BUILD:-build}/coalesce-bench" \
    --device cuda:0 "$@" --check --filter '-plain$' -o "$scratch/predicted" >/dev/null; then
    if grep -qs ERR_NVGPUCTRPERM "$scratch/measured"; then
        fail 1 "no permission to read counters. Run as root, or have an administrator load the driver with NVreg_RestrictProfilingToAdminUsers=0."
    fi
    grep -s '^==ERROR' "$scratch/measured" >&2 || true
    fail 1 "the run under ncu failed"
fi

awk -v metrics="$metrics" -f "$(dirname "$0")/counters.awk" "$scratch/measured" "$scratch/predicted" \
    >"$scratch/joined"
mkdir -p -- "$(dirname -- "$out")"
(set -o noclobber && cat "$scratch/joined" >"$out") || fail 1 "could not write $out"
echo "Counters: $out"
