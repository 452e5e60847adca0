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
filled() { sed "s/@VERSION@/$version/; s/@FLAGS@/$2/" "$here/package/$1"; }
filled coalesce-bench.pc "$flags" >"$prefix/share/pkgconfig/coalesce-bench.pc"
# In a generator expression a comma ends an option, so each needs its own prefix.
filled coalesce-bench.cmake "LINKER:${flags//,/,LINKER:}" >"$prefix/share/cmake/coalesce/coalesce-bench.cmake"
