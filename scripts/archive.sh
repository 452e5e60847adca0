#!/usr/bin/env bash
# archive.sh LIBRARY.a OBJECT... -- LINK FLAGS: makes libcoalesce-bench. A user's program sees only
# its public names, so that no function of the user's can collide with one of the harness.
# Beside it goes coalesce/libbenchmark.so, a link to the Google Benchmark that it was built against.
set -euo pipefail
library=$1
shift
objects=()
while [ "$1" != -- ]; do objects+=("$1") && shift; done
read -ra cxx <<<"${CXX:-g++}"
tool() { "${cxx[@]}" -print-prog-name="$1"; }
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$(tool ld)" -r "${objects[@]}" -o "$scratch/bench.o"
# Weak symbols are C++'s inline functions, which have to stay shared.
"$(tool nm)" -g --defined-only "$scratch/bench.o" |
    awk '$2 ~ /[BDRT]/ && $3 !~ /^(coalesce_|__wrap_)/ { print $3 }' >"$scratch/private"
"$(tool objcopy)" --localize-symbols="$scratch/private" "$scratch/bench.o"
rm -f "$library"
"$(tool ar)" rcs "$library" "$scratch/bench.o"

"${cxx[@]}" -shared -nostdlib "${@:2}" -Wl,--trace -lbenchmark -o "$scratch/probe.so" >"$scratch/linked"
mkdir -p "$(dirname "$library")/coalesce"
found=$(grep -oE '(/|\.deps/)[^()]*libbenchmark\.(so|a)' "$scratch/linked" | sed -n 1p)
ln -sf "$(realpath "$found")" "$(dirname "$library")/coalesce/${found##*/}"
soname=$("$(tool objdump)" -p "$found" | awk '$1 == "SONAME" { print $2 }')
[ -z "$soname" ] || ln -sf "$(realpath "$found")" "$(dirname "$library")/coalesce/$soname"
