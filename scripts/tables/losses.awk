# examples/speed.cu: where the library does worst against Thrust, at each n.
{
    n = count(cell("n")); ours = 1000 * cell("coalesce_ms"); theirs = 1000 * cell("thrust_ms")
    put(n, "Timings", ++timings[n])
    put(n, "Over 1.10× + 2 µs", over[n] += ours > 1.1 * theirs + 2)
    if (ours / theirs > worst[n]) {
        worst[n] = ours / theirs
        put(n, "Worst case", sprintf("`%s`, %s, %d bytes", cell("call"), cell("work"), cell("bytes")))
        put(n, "Thrust", sprintf("%.1f µs", theirs))
        put(n, "Library", sprintf("%.1f µs", ours))
    }
}
END { print_grid("n") }
