# examples/speed.cu at its largest n, which comes last.
{
    ms = cell("coalesce_ms")
    put("`" cell("call") "`, " cell("work"), cell("bytes") " bytes",
        ratio(cell("thrust_ms") / ms) " / " ratio(cell("aligned_ms") / ms))
    n = cell("n")
}
END { print_grid("n = " count(n)) }
