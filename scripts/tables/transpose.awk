# examples/transpose_speed.cu
{
    height = cell("rows"); width = cell("columns")
    shape = height == width ? "square" : width < height ? width " columns" : height " rows"
    if ((height > width ? height : width) % 2) shape = shape ", odd length"
    put(shape, cell("element_bytes") " B", sprintf("%.2f", cell("coalesce_of_a_copy")))
    if (cell("cublas_of_a_copy") != "") put(shape, "cuBLAS, 4 B", sprintf("%.2f", cell("cublas_of_a_copy")))
}
END { print_grid("Of a copy") }
