# What the tables share. Their files have no quoted cells.
function cell(name) { return $at[name] }
function ratio(x) { return sprintf(x < 1.995 ? "%.2f" : x < 9.95 ? "%.1f" : "%.0f", x) }
function count(n) { return n == 2 ^ int(log(n) / log(2) + 0.5) ? "2^" int(log(n) / log(2) + 0.5) : n }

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
