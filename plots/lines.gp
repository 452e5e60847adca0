# A quantity along an axis, in panels. The data has a block for each line: x, median, low, high.
# A case that has no time is NaN, and leaves a gap with a cross under it.
set border 3 linecolor "#444444"
set tics nomirror out scale 0.6, 0
set grid noxtics ytics linetype 1 linecolor "#E6E6E6" linewidth 0.7
unset key
set xlabel x_label offset 0, 0.4
if (x_is_logarithmic) { set logscale x 2 }
if (y_is_logarithmic) { set logscale y }
set xrange [x_low : x_high]
set yrange [y_low : y_high]
set xtics ()
set for [t = 1:x_ticks] xtics add (item("x_tick_label", t) item("x_tick", t))
if (y_ticks > 0) {
    set ytics ()
    set for [t = 1:y_ticks] ytics add (item("y_tick_label", t) item("y_tick", t))
}

# A layout has its colour, and a kind of kernel its dash and marker: plain, tuned, Thrust, CUB.
set dashtype 1 (8, 5); set dashtype 3 (2, 5); set dashtype 4 (10, 4, 2, 4)
dash(l) = item("kernel", l) == 1 ? 5 : item("kernel", l) + 1
marker(l) = int(word("6 5 9 13", item("kernel", l) + 1))
ink(l) = colour(item("ink", l), item("lightness", l))
set dashtype 5 solid
is_noisy(median, low, high) = high - low > 0.05 * median

if (gaps > 0) {
    set label 6 "× a case that failed, was skipped or is missing" at screen across(12), down(height - 14) textcolor "#B00020"
}

set multiplot
do for [p = 1:panels] {
    set lmargin at screen across(item("left", p)); set rmargin at screen across(item("right", p))
    set tmargin at screen down(item("top", p)); set bmargin at screen down(item("bottom", p))
    set label 3 item("panel", p) at screen across(item("left", p) - 46), down(item("top", p) - 18)
    level = item("level", p); cache = item("cache", p)
    if (level < y_high) {
        set arrow from graph 0, first level to graph 1, first level nohead linecolor "#444444"
        set label 4 item("level_label", p) at graph 0.01, first level offset 0, 0.8 textcolor "#444444" font points(11)
    }
    if (cache > x_low && cache < x_high) {
        set arrow from cache, graph 0 to cache, graph 1 nohead dashtype 3 linecolor "#888888"
        set label 5 "fits L2 " at cache, graph 1 right offset 0, -0.2 textcolor "#666666" font points(11)
    }
    first = item("first", p); last = item("last", p)
    do for [l = first:last] {
        set label 10 + l item("line", l) at screen across(item("right", p) + 8), down(item("label_top", l)) \
            textcolor rgb colour(item("ink", l), item("lightness", l) - 0.15)
    }
    do for [g = 1:gaps] {
        if (item("gap_panel", g) == p) {
            set label 1000 + g "×" at item("gap", g), graph 0.04 center textcolor "#B00020" font points(16)
        }
    }
    plot for [l = first:last] data index l - 1 using 1:2 with linespoints linecolor rgb ink(l) \
             dashtype dash(l) linewidth 1.6 pointtype marker(l) pointsize 0.7, \
         for [l = first:last] data index l - 1 using 1:3:(0):(is_noisy($2, $3, $4) ? $4 - $3 : NaN) \
             with vectors nohead linecolor rgb ink(l)
    unset label; unset arrow
}
unset multiplot
