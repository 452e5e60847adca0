#!/usr/bin/env bash
# plot.sh [FILE.csv...] [-- OPTIONS OF coalesce-report plot]: draws figures and a page.
# With no file it takes the newest run, or else the reference files. The figures go into a folder
# named after the file, or into results/plots for several.
set -euo pipefail
report=${BUILD:-build}/coalesce-report
files=()
while [ $# -gt 0 ] && [ "$1" != -- ]; do
    [[ $1 == /* ]] && files+=("$1") || files+=("./$1")
    shift
done
[ $# = 0 ] || shift

if [ ${#files[@]} = 0 ]; then
    for file in results/*.csv; do
        if [ -f "$file" ] && [[ ${#files[@]} == 0 || $file -nt ${files[0]} ]]; then files=("$file"); fi
    done
fi
[ ${#files[@]} -gt 0 ] || files=(results/reference/*.csv)

folder=results/plots
if [[ ${#files[@]} == 1 && ${files[0]} != *results/reference/* ]]; then
    folder=${files[0]%.csv}-plots
fi
# The page comes first, as it needs no gnuplot.
mkdir -p "$folder"
"$report" html "${files[@]}" -o "$folder/index.html"
"$report" plot "${files[@]}" -o "$folder" "$@"
