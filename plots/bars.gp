# Times as bars. The data has a block for each panel: bar, median, low, high.
longest = 8
do for [b = 1:bars] { longest = larger(longest, strlen(item("bar", b))) }
margin_left = 24 + int(7.2 * longest); margin_right = 16
cell_width = margin_left + 470; cell_height = 28 * bars + 100
width = larger(across * cell_width, 8 * strlen(heading)); height = down * cell_height + 34
eval open_figure

set xlabel "median time (ms), with its 95% interval"
set xrange [0 : x_high * 1.6]
set yrange [bars + 0.6 : 0.4]
set ytics () noenhanced scale 0
set for [b = 1:bars] ytics add (item("bar", b) b)
set grid xtics noytics
unset key

eval open_panels
do for [p = 1:panels] {
    eval place
    set title item("panel", p) noenhanced offset 0, -0.5
    plot data index p - 1 using ($2 / 2):1:(0):2:($1 - 0.33):($1 + 0.33):(colour(item("layout", int($1)))) \
             with boxxyerror fillstyle solid noborder linecolor rgb variable, \
         data index p - 1 using 3:1:($4 - $3):(0) with vectors nohead linecolor "black" linewidth 1.5, \
         data index p - 1 using ($4 > 0 ? $4 : 0):1:(item("remark", (p - 1) * bars + int($1))) \
             with labels left noenhanced offset 0.6, 0
    unset label 1
}
unset multiplot
