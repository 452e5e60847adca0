# examples/pointer_speed.cu, a file for each layout.
{
    kernel = cell("kernel")
    if (kernel ~ /^the same/) kernel = previous ", columns that may overlap"
    previous = cell("kernel")
    put(kernel, "`" cell("layout") "`", sprintf("%.2f / %.2f", cell("pointer_ms"), cell("by_hand_ms")))
}
END { print_grid("Pointer / by hand") }
