# examples/policy_speed.cu
{
    ms = cell("coalesce_ms")
    put(cell("call"), "n = " count(cell("n")), ratio(cell("thrust_ms") / ms) " / " ratio(cell("pooled_ms") / ms))
}
END { print_grid("44-byte records") }
