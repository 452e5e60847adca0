#!/usr/bin/env bats
# Tests that take all the GPU's memory, or its counters, so that nothing may run beside them.
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

@test "the policy works with no memory to spare" {
    "$bin/tests/policy" starved
}

@test "sectors and bank conflicts are those that Nsight Compute counts" {
    local global=l1tex__t_sectors_pipe_lsu_mem_global_op shared=smsp__sass_l1tex_data_pipe_lsu_wavefronts_mem_shared_op
    command -v ncu || skip 'there is no ncu'
    ncu --clock-control none --csv --launch-count 18 --metrics "${global}_ld.sum,${global}_st.sum,${shared}_ld.sum,${shared}_st.sum" \
        "$bin/tests/known_lines" >counted || skip 'this GPU forbids counters'
    coalesce-trace -o trace.csv -- "$bin/tests/known_lines"
    column kernel,status,load_sectors,store_sectors,traffic trace.csv >traced
    column 'Kernel Name,Metric Name,Metric Value' <(grep '^"' counted) | awk -F'\t' '
        function agrees(what, ours, theirs) {
            print what, ours, theirs; compared++
            if (ours < 0.95 * theirs || ours > 1.05 * theirs) failed = 1
        }
        NR == FNR { if ($2 == "traced") { sectors[$1] += $3 + $4; traffic[$1] = $5 }; next }
        { sub(/^void /, "", $1); sub(/\(.*/, "", $1); gsub(",", "", $3); if ($2 ~ /global/) global[$1] += $3; else shared[$1] += $3 }
        END {
            for (k in global) {
                if (!(k in sectors) || global[k] == 0) continue
                agrees(k " sectors", sectors[k], global[k])
                if (shared[k] > 0) agrees(k " passes", traffic[k] - sectors[k], shared[k])
            }
            exit failed || compared < 15
        }' traced - >&3
}
