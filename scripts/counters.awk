# Joins ncu's CSV with coalesce-bench's: the k-th launch is the k-th verified row.
# A counter that this GPU lacks is an empty cell, and so is all that follows from it.
function percent_off(predicted, measured, format) {
    if (measured == "" || (measured + 0 == 0 && predicted + 0 != 0)) return ""
    return sprintf(format, measured + 0 ? 100 * (predicted / measured - 1) : 0)
}
function larger(worst, error) {
    if (error == "") return worst
    error = error + 0 < 0 ? -error : error + 0
    return worst != "" && worst > error ? worst : error
}
function at_most(worst, format) { return worst == "" ? "not checked" : sprintf("at most " format "%% off", worst) }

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
        value = metric[m] in place ? cell[place[metric[m]]] : ""
        gsub(",", "", value)
        measured[launches, m] = value ~ /^[0-9]/ ? sprintf("%.0f", value) : ""
        if (measured[launches, m] == "") lacking[m] = 1
    }
    next
}

{ cell_count = split($0, cell, ",") }

FNR == 1 {
    for (c = 1; c <= cell_count; c++) column[cell[c]] = c
    print kept ",model_load_requests,load_requests,model_load_sectors,load_sectors," \
          "model_store_sectors,store_sectors,model_dram_bytes,dram_read_bytes,dram_write_bytes," \
          "load_error_percent,store_error_percent,dram_error_percent,device,commit,model_bank_conflicts,bank_conflicts"
    next
}

cell[column["note"]] ~ /^verified/ {
    k = ++rows
    if (cell[column["model_load_sectors"]] == "") next
    for (c = 1; c <= kept_count; c++) printf "%s,", cell[column[kept_name[c]]]
    loads = percent_off(cell[column["model_load_sectors"]], measured[k, 2], "%.2f")
    stores = percent_off(cell[column["model_store_sectors"]], measured[k, 3], "%.2f")
    moved = measured[k, 4] == "" || measured[k, 5] == "" ? "" : measured[k, 4] + measured[k, 5]
    dram = cell[column["model_dram_bytes"]] == "" ? "" : percent_off(cell[column["model_dram_bytes"]], moved, "%.1f")
    printf "%s,%s,%s,%s,%s,%s,%s,%s,%s,%s,%s,%s,%s,%s,%s,%s\n",
        cell[column["model_load_requests"]], measured[k, 1],
        cell[column["model_load_sectors"]], measured[k, 2],
        cell[column["model_store_sectors"]], measured[k, 3],
        cell[column["model_dram_bytes"]], measured[k, 4], measured[k, 5],
        loads, stores, dram, cell[column["device"]], cell[column["commit"]],
        "model_bank_conflicts" in column ? cell[column["model_bank_conflicts"]] : "", measured[k, 6]
    cases++
    worst_sectors = larger(larger(worst_sectors, loads), stores)
    # For access patterns the model gives only the least that DRAM can move, and what fits L2 stays there.
    outgrows_cache = !("l2_bytes" in column) || cell[column["working_set_bytes"]] >= 4 * cell[column["l2_bytes"]]
    is_of_layouts = cell[column["experiment"]] ~ /^(rotate|stride|fields|width|gather|scatter|convert|pixels)$/
    if (is_of_layouts && outgrows_cache && cell[column["workload"]] != "random") worst_dram = larger(worst_dram, dram)
}

END {
    if (rows != launches || !cases) {
        print "counters: ncu saw " launches + 0 " launches for " rows + 0 " cases" > "/dev/stderr"
        exit 1
    }
    for (m = 1; m <= metric_count; m++)
        if (m in lacking) print "counters: this GPU gave no " metric[m] ", so its cells are empty" > "/dev/stderr"
    if (worst_sectors == "" && worst_dram == "") exit 1
    printf "%d cases. The model is %s in sectors, and %s in sequential DRAM bytes.\n",
        cases, at_most(worst_sectors, "%.2f"), at_most(worst_dram, "%.1f") > "/dev/stderr"
}
