#!/usr/bin/env bash
# install-library.sh PREFIX VERSION: the headers, a pkg-config file and a CMake package. Both find
# the headers from their own place, so the prefix can be moved.
set -euo pipefail
here=$(dirname "$0")
prefix=$1 version=$2
umask 022 # everybody can read what is installed, whatever the installer's own habits
install -d "$prefix/include" "$prefix/share/pkgconfig" "$prefix/share/cmake/coalesce"
cp -R --no-preserve=mode "$here/../include/coalesce" "$prefix/include"
sed "s/@VERSION@/$version/" "$here/package/coalesce.pc" >"$prefix/share/pkgconfig/coalesce.pc"
for file in "$here"/package/coalesce-config*.cmake; do
    sed "s/@VERSION@/$version/" "$file" >"$prefix/share/cmake/coalesce/${file##*/}"
done
