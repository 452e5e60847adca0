# Prints the range of the model's errors for each kind of case, from a file that scripts/counters.sh wrote.
function cell(name) { return $at[name] }

# A grid whose rows and columns stand in the order in which they first came.
function put(row, column, text) {
    if (!(row in has_row)) rows[has_row[row] = ++row_count] = row
    if (!(column in has_column)) columns[has_column[column] = ++column_count] = column
    cells[row, column] = text
}
function print_grid(corner,    r, c, rule) {
    printf "| %s |", corner
    for (c = 1; c <= column_count; c++) { printf " %s |", columns[c]; rule = rule "--:|" }
    print "\n|---|" rule
    for (r = 1; r <= row_count; r++) {
        printf "| %s |", rows[r]
        for (c = 1; c <= column_count; c++) printf " %s |", (rows[r], columns[c]) in cells ? cells[rows[r], columns[c]] : "-"
        print ""
    }
}

FNR == 1 { for (c = 1; c <= NF; c++) at[$c] = c; next }

function widen(kind, what, error) {
    if (error == "") return
    if (!((kind, what) in low) || error + 0 < low[kind, what]) low[kind, what] = error + 0
    if (!((kind, what) in high) || error + 0 > high[kind, what]) high[kind, what] = error + 0
    put(kind, what, sprintf("%+.1f to %+.1f%%", low[kind, what], high[kind, what]))
}
{
    name = cell("experiment")
    kind = name ~ /^(rotate|stride|fields|width|gather|scatter|convert)$/ ? \
        (cell("workload") == "random" ? "random " name : "records in order") : name
    put(kind, "Cases", ++cases[kind])
    widen(kind, "Sectors", cell("load_error_percent"))
    widen(kind, "Sectors", cell("store_error_percent"))
    widen(kind, "DRAM bytes", cell("dram_error_percent"))
    # As a share of the passes through shared memory, of which a free request takes one.
    if (name == "banks")
        widen(kind, "Bank conflicts", 100 * (cell("model_bank_conflicts") - cell("bank_conflicts")) / \
            (cell("bank_conflicts") + cell("n") * 512 / 32))
}
END { print_grid("The model's error") }
