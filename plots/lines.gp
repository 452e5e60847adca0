# A quantity against a key column. The data has a block for each panel and series:
# x, median, low, high. A case that was not timed is NaN, and leaves a gap.
cell_width = 560; cell_height = larger(380, 19 * series + 90)
margin_left = 76; margin_right = 16
longest = 14
do for [s = 1:series] { longest = larger(longest, strlen(item("series", s))) }
width = across * cell_width + 64 + int(6.9 * longest); height = down * cell_height + 34
eval open_figure

set xlabel x_label
set ylabel y_label
if (axis eq "offset_bytes") {
    set xrange [x_low - 2 : x_high + 2]
} else {
    set logscale x 2
    set xrange [x_low / 1.25 : x_high * 1.25]
}
if (axis eq "n" && x_high >= 8.0 * x_low) {
    set xtics ()
    first_power = int(ceil(log(x_low) / log(2) - 1e-6))
    step = x_high > 3e6 * x_low ? 4 : x_high > 300.0 * x_low ? 2 : 1
    set for [t = first_power:48:step] xtics add (sprintf("2^{%d}", t) 2.0 ** t)
} else {
    set xtics ()
    set for [t = 1:ticks] xtics add (item("tick_label", t) item("tick", t))
}
if (quantity ne "rate") {
    set logscale y
    set yrange [y_low / 1.3 : y_high * 1.3]
}
if (quantity eq "ratio") {
    set yrange [smaller(y_low, 0.95) / 1.08 : larger(y_high, 1.05) * 1.08]
    set object 1 rectangle from graph 0, first 1 / 1.03 to graph 1, first 1.03 behind \
        fillcolor "#E0E0E0" fillstyle solid noborder
    set ytics ("1×" 1)
    do for [t in y_high / y_low < 3 ? "1.1 1.25 1.5 2 3" : "1.5 2 3 5 10 20 50 100"] {
        set ytics add (t . "×" real(t), "1/" . t 1 / real(t))
    }
}

# A copy ceiling far above the data is named but not drawn. Panels share their scale, unless that
# would flatten one of them.
reach(p) = item("high", p) > 0.3 * item("ceiling", p) ? larger(item("high", p), item("ceiling", p)) : item("high", p)
top = 0
do for [p = 1:panels] { top = larger(reach(p), top) }

# Colour tells the layout, the line its tuning, and the marker one series from the next.
# Where every series has the same layout, they get shades of its colour.
alike = series > 2
do for [s = 1:series] { alike = alike && item("layout", s) eq layout_1 }
ink(s) = shade(colour(item("layout", s)), alike ? real(word("0 -0.6 0.45", (s - 1) % 3 + 1)) : 0)
dash(s) = alike ? (s - 1) / 3 % 3 + 1 : \
          item("tuning", s) eq "plain" ? 2 : item("tuning", s) eq "library" ? 3 : 1
marker(s) = int(word("7 5 9 13 11 6 4 8 12 10 1 2", (s - 1) % 12 + 1))
is_model(s) = item("tuning", s) eq "model"
block(p, s) = (p - 1) * series + s - 1
set dashtype 2 (9, 5)
set dashtype 3 (2, 5)

eval open_panels
do for [p = 1:panels] {
    eval place
    set title item("panel", p) noenhanced offset 0, -0.5
    unset arrow; unset label 2; unset label 3; unset key
    if (p == 1) {
        set key at screen (across * cell_width + 4.0) / width, 1 - 60.0 / height \
            left top Left reverse noenhanced samplen 3.2 spacing 1.1
    }
    ceiling = item("ceiling", p); cache = item("cache", p)
    summit = 1.12 * (reach(p) > 0 && reach(p) < top / 5 ? reach(p) : top)
    if (quantity eq "rate") { set yrange [0 : summit] }
    if (ceiling < summit) {
        set arrow from graph 0, first ceiling to graph 1, first ceiling nohead linecolor "#444444"
        set label 2 sprintf("copy ceiling, %.0f GB/s", ceiling) at graph 0.01, first ceiling \
            offset 0, 0.8 textcolor "#444444"
    }
    if (ceiling >= summit) {
        set label 2 sprintf("↑ copy ceiling, %.0f GB/s", ceiling) at graph 0.01, 0.96 textcolor "#444444"
    }
    if (cache > x_low && cache < x_high) {
        set arrow from cache, graph 0 to cache, graph 1 nohead dashtype 3 linecolor "#444444"
        set label 3 "L2" at cache, graph 1 offset 0.4, -0.5 textcolor "#444444"
    }
    plot for [s = 1:series] data index block(p, s) using 1:3:4 notitle with filledcurves \
             fillcolor rgb ink(s) fillstyle transparent solid 0.18 noborder, \
         for [s = 1:series] data index block(p, s) using 1:2 title item("series", s) \
             with linespoints linecolor rgb (is_model(s) ? 0 : ink(s)) dashtype dash(s) \
             linewidth (is_model(s) ? 0.7 : 1.5) pointtype (is_model(s) ? -1 : marker(s)) pointsize 0.8
    unset label 1
}
unset multiplot
