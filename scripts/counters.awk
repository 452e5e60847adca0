# Joins ncu's CSV with coalesce-bench's: the k-th launch is the k-th verified row.
function percent_off(predicted, measured) { return measured ? 100 * (predicted / measured - 1) : 0 }
function larger(a, b) { b = b < 0 ? -b : b; return a > b ? a : b }

BEGIN {
    metric_count = split(metrics, metric, ",")
    kept = "experiment,workload,variant,record_bytes,touched_bytes,offset_bytes,n"
    kept_count = split(kept, kept_name, ",")
}

FILENAME == ARGV[1] {
    if (!/^"/) next
    cell_count = split(substr($0, 2, length($0) - 2), cell, "\",\"")
    if (cell[1] == "ID") for (c = 1; c <= cell_count; c++) place[cell[c]] = c
    if (cell[1] !~ /^[0-9]+$/) next
    launches++
    for (m = 1; m <= metric_count; m++) {
        gsub(",", "", cell[place[metric[m]]])
        measured[launches, m] = cell[place[metric[m]]] + 0
    }
    next
}

{ cell_count = split($0, cell, ",") }

FNR == 1 {
    for (c = 1; c <= cell_count; c++) column[cell[c]] = c
    print kept ",model_load_requests,load_requests,model_load_sectors,load_sectors," \
          "model_store_sectors,store_sectors,model_dram_bytes,dram_read_bytes,dram_write_bytes," \
          "load_error_percent,store_error_percent,dram_error_percent,device,commit"
    next
}

cell[column["note"]] ~ /^verified/ {
    k = ++rows
    if (cell[column["model_dram_bytes"]] == "") next
    for (c = 1; c <= kept_count; c++) printf "%s,", cell[column[kept_name[c]]]
    loads = percent_off(cell[column["model_load_sectors"]], measured[k, 2])
    stores = percent_off(cell[column["model_store_sectors"]], measured[k, 3])
    dram = percent_off(cell[column["model_dram_bytes"]], measured[k, 4] + measured[k, 5])
    printf "%s,%.0f,%s,%.0f,%s,%.0f,%s,%.0f,%.0f,%.2f,%.2f,%.1f,%s,%s\n",
        cell[column["model_load_requests"]], measured[k, 1],
        cell[column["model_load_sectors"]], measured[k, 2],
        cell[column["model_store_sectors"]], measured[k, 3],
        cell[column["model_dram_bytes"]], measured[k, 4], measured[k, 5],
        loads, stores, dram, cell[column["device"]], cell[column["commit"]]
    cases++
    worst_sectors = larger(larger(worst_sectors, loads), stores)
    if (cell[column["workload"]] != "random") worst_dram = larger(worst_dram, dram)
}

END {
    if (rows != launches || !cases) {
        print "counters: ncu saw " launches + 0 " launches for " rows + 0 " cases" > "/dev/stderr"
        exit 1
    }
    printf "%d cases. The model is at most %.2f%% off in sectors, and %.1f%% in sequential DRAM bytes.\n",
        cases, worst_sectors, worst_dram > "/dev/stderr"
}
