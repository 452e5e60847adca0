# What all figures share: the terminal, the colours, the title, and how numbered variables are read.
item(variable, i) = value(sprintf("%s_%d", variable, i))
data = name . ".dat"

# AoS, aligned AoS, SoA, AoSoA and split, from Okabe and Ito's palette, which readers with any kind
# of colour vision can tell apart; then grey and the colour of text.
inks = is_dark ? "0xF5793A 0xF0E442 0x56B4E9 0x2FC79A 0xE293C0 0xA8AEB4 0xF0F0F0" \
               : "0xD55E00 0xC98A00 0x0072B2 0x009E73 0xCC79A7 0x666666 0x1C1C1C"
paper = is_dark ? 0x15181C : 0xFFFFFF
rgb_of(ink) = int(word(inks, int(ink) + 1))
# From the colour itself (0) to the paper's (1).
blend(from, to, shift, amount) = int(((from >> shift) & 255) * (1 - amount) + ((to >> shift) & 255) * amount) << shift
colour(ink, amount) = blend(rgb_of(ink), paper, 16, amount) + blend(rgb_of(ink), paper, 8, amount) \
                      + blend(rgb_of(ink), paper, 0, amount)
text = colour(6, 0)
quiet = colour(5, 0)

face = "DejaVu Sans"
points(size) = sprintf("%s,%g", face, kind eq "svg" ? size * zoom : size * 0.75)
ground = sprintf("#%06X", paper)
if (kind eq "svg") {
    set terminal svg size floor(width * zoom + 0.5), floor(height * zoom + 0.5) dynamic font points(12) \
        linewidth zoom dashlength zoom background ground noenhanced
}
if (kind eq "png") {
    density = png_density * zoom
    set terminal pngcairo size floor(density * width + 0.5), floor(density * height + 0.5) font points(12) \
        fontscale density linewidth density pointscale density dashlength density background ground noenhanced
}
if (kind eq "pdf") {
    set terminal pdfcairo size width * zoom / 96.0, height * zoom / 96.0 font points(12) fontscale 0.6 * zoom \
        linewidth zoom pointscale 0.7 * zoom background ground noenhanced
}
if (!exists("printed")) { set output name . "." . kind }

# Places are in pixels from the top left.
across(x) = x / real(width)
down(y) = 1 - y / real(height)
set label 1 heading at screen across(12), down(heading_top) left textcolor rgb text \
    font face . " Bold" . points(13.5)[strlen(face) + 1:]
set label 2 subheading at screen across(12), down(subheading_top) left textcolor rgb quiet
