# examples/pointer_speed.cu, a file for each layout.
{ put(cell("kernel"), "`" cell("layout") "`", sprintf("%.2f / %.2f", cell("pointer_ms"), cell("by_hand_ms"))) }
END { print_grid("Pointer / by hand") }
