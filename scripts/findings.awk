# Copies a Markdown page, and fills each block between one of these comments and <!-- end -->:
#
#   <!-- times EXPERIMENT WORKLOAD RECORD_BYTES LOG2_N VARIANT... -->  both cards' times and rates
#   <!-- ratio TEXT | EXPERIMENT WORKLOAD RECORD_BYTES LOG2_N VARIANT BASELINE; ... -->  a row each
#   <!-- summary EXPERIMENT VARIANT BASELINE; ... -->  those findings of the H100, with their reasons
#   <!-- tuned -->     every tuned variant beyond the cache, by its distance from the copy ceiling
#   <!-- machines -->  <!-- counters -->
function cell(name) { return field[column[name]] }
function three(x) { return sprintf(x >= 99.95 ? "%.0f" : x >= 9.995 ? "%.1f" : x >= 0.1 ? "%.2f" : "%.3f", x) }
function duration(ms) { return ms < 0.9995 ? three(ms * 1000) " µs" : three(ms) " ms" }
function missing(what) { print "findings: no " what > "/dev/stderr"; exit 1 }
function key_of(card, w, variant) {
    key = card SUBSEP w[1] SUBSEP w[2] SUBSEP w[3] SUBSEP sprintf("%.0f", 2 ^ w[4]) SUBSEP variant
    if (!(key in median)) missing("row for " w[1] "/" variant)
    return key
}

part != "summary" && part != "page" {
    count = split($0, field, ",")
    if (FNR == 1) {
        for (c = 1; c <= count; c++) column[field[c]] = c
        cards += part == "rows"
        next
    }
}

part == "summary" && FNR > 1 {
    if (/^[^ ]/) experiment = $1
    line = substr($0, 12)
    if (line ~ /^[^ ]/) {
        split(line, word, " ")
        pair = experiment " " word[1] " " word[3]
        if (pair in finding) pair = "a later workload"
        finding[pair] = line
    } else finding[pair] = finding[pair] "\n" line
}

part == "rows" && cell("offset_bytes") == 0 {
    key = cards SUBSEP cell("experiment") SUBSEP cell("workload") SUBSEP cell("record_bytes") SUBSEP cell("n") SUBSEP cell("variant")
    median[key] = cell("median_ms")
    rate[key] = cell("gb_per_s")
    ceiling[cards] = cell("copy_gb_per_s")
    machine[cards] = sprintf("| %s | %.0f GB/s | %.0f%% | %s, CCCL %s, driver %s | `%s` |", cell("device"), ceiling[cards],
        100 * ceiling[cards] / cell("peak_gb_per_s"), cell("compiler"), cell("cccl"), cell("driver"), substr(cell("commit"), 2))
    if (cell("tuning") == "tuned" && cell("experiment") != "sort-wide") note_tuned()
}

# A later row of the same record has a larger n, and replaces the earlier one.
function note_tuned(    name, shape) {
    name = cell("experiment") (cell("workload") == "sequential" ? "" : " " cell("workload")) " | `" cell("variant") "`"
    shape = cell("experiment") == "fields" ? cell("touched_bytes") : cell("record_bytes")
    if (!(name in shapes)) names[++name_count] = name
    if (!index(shapes[name] " ", " " shape " ")) shapes[name] = shapes[name] " " shape
    share[name, cards, shape] = cell("gb_per_s") / ceiling[cards]
}

part == "counters" {
    group = cell("workload") == "random" ? "random " cell("experiment") : "sequential"
    if (!(group in cases)) groups[++group_count] = group
    cases[group]++
    widen(group, "sectors", cell("load_error_percent"))
    widen(group, "sectors", cell("store_error_percent"))
    widen(group, "dram", cell("dram_error_percent"))
}

function widen(group, what, value) {
    if (!((group, what) in low) || value + 0 < low[group, what]) low[group, what] = value + 0
    if (!((group, what) in high) || value + 0 > high[group, what]) high[group, what] = value + 0
}

function print_times(text,    w, count, v, card, key) {
    count = split(text, w, " ")
    printf "| %s, %d B, n = 2^%d | H100 | GB/s | H200 | GB/s |\n|---|--:|--:|--:|--:|\n", w[1], w[3], w[4]
    for (v = 5; v <= count; v++) {
        printf "| `%s` |", w[v]
        for (card = 1; card <= 2; card++) {
            key = key_of(card, w, w[v])
            printf rate[key] == "" ? " under resolution | |" : " " duration(median[key]) " | " three(rate[key]) " |"
        }
        print ""
    }
}

function print_ratios(text,    items, count, i, half, w, card, ratio) {
    print "| | H100 | H200 |\n|---|---|---|"
    count = split(text, items, "; ")
    for (i = 1; i <= count; i++) {
        split(items[i], half, " [|] ")
        split(half[2], w, " ")
        printf "| %s |", half[1]
        for (card = 1; card <= 2; card++) {
            ratio = median[key_of(card, w, w[6])] / median[key_of(card, w, w[5])]
            printf " %s |", (ratio >= 1.03 ? three(ratio) "× faster" : ratio <= 1 / 1.03 ? three(1 / ratio) "× slower" : "tie")
        }
        print ""
    }
}

function print_summary(text,    items, count, i) {
    print "```"
    count = split(text, items, "; ")
    for (i = 1; i <= count; i++)
        if (items[i] in finding) print finding[items[i]]; else missing("finding for " items[i])
    print "```"
}

function print_tuned(    i, j, card, list, count, s, value, least, most, at, text, order, best) {
    print "| Experiment | Variant | H100 | lowest at | H200 | lowest at |\n|---|---|--:|--:|--:|--:|"
    for (i = 1; i <= name_count; i++) {
        text[i] = "| " names[i] " |"
        count = split(shapes[names[i]], list, " ")
        for (card = 1; card <= 2; card++) {
            for (s = 1; s <= count; s++) {
                value = share[names[i], card, list[s]]
                if (s == 1 || value < least) { least = value; at = list[s] }
                if (s == 1 || value > most) most = value
            }
            text[i] = text[i] sprintf(count > 1 ? " %.3f–%.3f | " at " B |" : " %.3f | |", least, most)
            if (card == 1 || least < order[i]) order[i] = least
        }
    }
    for (i = 1; i <= name_count; i++) {
        best = 0
        for (j = 1; j <= name_count; j++) if (j in order && (!best || order[j] < order[best])) best = j
        print text[best]
        delete order[best]
    }
}

function print_counters(    g) {
    print "| H100 | Cases | Error in sectors | Error in DRAM bytes |\n|---|--:|--:|--:|"
    for (g = 1; g <= group_count; g++)
        printf "| %s | %d | %+.2f to %+.2f%% | %+.1f to %+.1f%% |\n", groups[g], cases[groups[g]], low[groups[g], "sectors"],
            high[groups[g], "sectors"], low[groups[g], "dram"], high[groups[g], "dram"]
}

part == "page" {
    if ($0 == "<!-- end -->") generated = 0
    if (!generated) print
    if (generated || !/^<!-- (times|ratio|summary|tuned|machines|counters) /) next
    request = $0
    while (request !~ /-->$/ && (getline more) > 0) {
        print more
        request = request " " more
    }
    generated = 1
    kind = $2
    sub(/^<!-- [a-z]* */, "", request)
    sub(/ *-->$/, "", request)
    gsub(/  +/, " ", request)
    if (kind == "times") print_times(request)
    if (kind == "ratio") print_ratios(request)
    if (kind == "summary") print_summary(request)
    if (kind == "tuned") print_tuned()
    if (kind == "counters") print_counters()
    if (kind == "machines")
        print "| GPU | Copy ceiling | Of peak | Built with | Commit |\n|---|--:|--:|---|---|\n" machine[1] "\n" machine[2]
}
