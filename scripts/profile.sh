#!/usr/bin/env bash
# Prints, as CSV, the Nsight Compute counters behind the explanations in docs/findings.md.
set -euo pipefail
export LC_ALL=C
metrics=gpu__time_duration.sum,dram__bytes_read.sum,dram__bytes_write.sum
metrics+=,dram__throughput.avg.pct_of_peak_sustained_elapsed,l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum
metrics+=,l1tex__m_l1tex2xbar_write_bytes.sum,smsp__average_warps_issue_stalled_lg_throttle_per_issue_active.ratio

# profile EXPERIMENT/VARIANT WIDTH N: its launches, in the order of the experiment's rows.
profile() {
    ncu --clock-control none --kernel-name 'regex:^(records_|rows_|member_|index_|compute_)' --metrics "$metrics" --csv --print-units base \
        "${BUILD:-build}/coalesce-bench" "${1%/*}" --filter "$1\$" --width "$2" --n "$3" --check |
        awk -F'","' -v case="$1,$2,$3" '/^"[0-9]/ { gsub(/[",]/, "", $NF); print case "," substr($1, 2) "," $(NF - 2) "," $NF; found = 1 }
            END { exit !found }'
}

echo variant,record_bytes,n,launch,metric,value
profile intensity/aos-plain 64 2^24
profile stride/aos-tuned 256 2^24
profile stride/aosoa-tuned 256 2^24
profile width/soa-tuned 256 2^23
profile gather/aos-tuned 8 2^24
profile gather/aos-tuned 236 2^24
