#!/usr/bin/env bash
# install-bench.sh PREFIX VERSION LIBRARY LINKER_FLAGS: libcoalesce-bench, for pkg-config and CMake.
set -euo pipefail
here=$(dirname "$0")
prefix=$1 version=$2 library=$3 flags=$4
umask 022
install -D -m 644 -t "$prefix/lib" "$library"
install -d "$prefix/lib/coalesce" "$prefix/share/pkgconfig"
# The system's Google Benchmark is linked to. One that set-up has fetched is copied.
for link in "$(dirname "$library")"/coalesce/*; do
    rm -f "$prefix/lib/coalesce/${link##*/}"
    case $(readlink "$link") in
    */.deps/*) cp -L "$link" "$prefix/lib/coalesce" ;;
    *) cp -P "$link" "$prefix/lib/coalesce" ;;
    esac
done
filled() { sed "s/@VERSION@/$version/; s/@FLAGS@/$flags/" "$here/package/$1"; }
filled coalesce-bench.pc >"$prefix/share/pkgconfig/coalesce-bench.pc"
filled coalesce-bench.cmake >"$prefix/share/cmake/coalesce/coalesce-bench.cmake"
