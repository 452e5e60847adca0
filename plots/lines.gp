# A quantity along an axis, in panels. The data has a block for each line: x, median, low, high.
# A case that has no time is NaN, and leaves a gap with a cross under it.
set border 3 linecolor rgb quiet
set tics nomirror out scale 0.6, 0 textcolor rgb text
set grid noxtics ytics linetype 1 linecolor rgb colour(5, 0.82) linewidth 0.7
unset key
set xlabel x_label offset 0, 0.4 textcolor rgb text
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

# No two lines of a panel have one marker, or one colour and dash.
set dashtype 1 solid; set dashtype 2 (8, 5); set dashtype 3 (2, 5); set dashtype 4 (10, 4, 2, 4)
dash(l) = int(item("dash", l)) % 4 + 1
marker(l) = int(word("7 5 9 13 11 15 6 4 8 12 10 14", int(item("marker", l)) % 12 + 1))
ink(l) = colour(item("ink", l), 0)
is_noisy(median, low, high) = high - low > 0.05 * median
alarm = is_dark ? "#FF7A8A" : "#B00020"
point_size = kind eq "svg" ? 0.7 * zoom : 0.7

if (gaps > 0) {
    set label 6 "× a case that failed, was skipped or is missing" at screen across(12), down(legend_top) textcolor rgb alarm
}

set multiplot
do for [p = 1:panels] {
    set lmargin at screen across(item("left", p)); set rmargin at screen across(item("right", p))
    set tmargin at screen down(item("top", p)); set bmargin at screen down(item("bottom", p))
    set label 3 item("panel", p) at screen across(item("left", p) - 46), down(item("panel_top", p)) textcolor rgb text
    level = item("level", p); cache = item("cache", p)
    if (level < y_high) {
        set arrow from graph 0, first level to graph 1, first level nohead linecolor rgb quiet
        set label 4 item("level_label", p) at graph 0.01, first level offset 0, 0.8 textcolor rgb quiet font points(11)
    }
    if (cache > x_low && cache < x_high) {
        set arrow from cache, graph 0 to cache, graph 1 nohead dashtype 3 linecolor rgb quiet
        set label 5 "fits L2 " at cache, graph 1 right offset 0, -0.2 textcolor rgb quiet font points(11)
    }
    first = item("first", p); last = item("last", p)
    # A thin line leads from a line's last point to its label.
    do for [l = first:last] {
        set label 10 + l item("line", l) at screen across(item("right", p) + 22), down(item("label_top", l)) textcolor rgb ink(l)
        if (item("end_y", l) > 0) {
            set arrow from item("end_x", l), item("end_y", l) to screen across(item("right", p) + 19), down(item("label_middle", l)) \
                nohead linewidth 0.5 linecolor rgb colour(item("ink", l), 0.45) back
        }
    }
    do for [g = 1:gaps] {
        if (item("gap_panel", g) == p) {
            set label 1000 + g "×" at item("gap", g), graph 0.04 center textcolor rgb alarm font points(16)
        }
    }
    plot for [l = first:last] data index l - 1 using 1:2 with linespoints linecolor rgb ink(l) \
             dashtype dash(l) linewidth 1.6 pointtype marker(l) pointsize point_size, \
         for [l = first:last] data index l - 1 using 1:3:(0):(is_noisy($2, $3, $4) ? $4 - $3 : NaN) \
             with vectors nohead linecolor rgb ink(l)
    unset label; unset arrow
}
unset multiplot
