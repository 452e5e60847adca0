# Which layout wins. The data has a block for each panel: column, row, number of the cell.
# Each run has two panels, for plain and for tuned kernels, and they stand side by side.
runs = panels; panels = 2 * runs; across = 2; down = runs
longest = 8
do for [r = 1:patterns] { longest = larger(longest, strlen(item("pattern", r))) }
margin_left = 20 + 7 * longest; margin_right = 10
cell_width = margin_left + larger(62 * widths, 330); cell_height = 42 * patterns + 92
width = across * cell_width; height = down * cell_height + 34
eval open_figure

set xlabel "record size (bytes); a lead in brackets is from flagged rows"
set xrange [0.5 : widths + 0.5]
set yrange [patterns + 0.5 : 0.5]
set xtics () scale 0
set ytics () noenhanced scale 0
set for [c = 1:widths] xtics add (sprintf("%d", item("width", c)) c)
set for [r = 1:patterns] ytics add (item("pattern", r) r)
unset grid; unset key; unset border

fill(cell) = shade(colour(item("winner", cell)), item("winner", cell) eq "tie" ? 0.85 : 0.45)
short(layout) = layout eq "aos-padded" ? "padded" : layout

eval open_panels
do for [p = 1:panels] {
    eval place
    set title item("panel", (p + 1) / 2) . (p % 2 ? ": plain kernels" : ": tuned kernels") \
        noenhanced offset 0, -0.5
    plot data index p - 1 using 1:2:(0.48):(0.47):(fill(int($3))) \
             with boxxyerror fillstyle solid noborder linecolor rgb variable, \
         data index p - 1 using 1:($2 - 0.18):(short(item("winner", int($3)))) with labels noenhanced, \
         data index p - 1 using 1:($2 + 0.2):(item("margin", int($3))) with labels noenhanced
    unset label 1
}
unset multiplot
