#!/usr/bin/env bash
# Prints the one host compiler, as its C++ driver and its C driver, without any launcher.
# It is $CXX, or else one that $NVCC accepts. $CC overrides the second.
set -uo pipefail
# shellcheck source=scripts/launchers.sh
source "$(dirname "$0")/launchers.sh"
cxx=$(program_in "${CXX:-$("$(dirname "$0")/cuda.sh" host 2>/dev/null || echo g++)}")
name=${cxx##*/}
case $name in
*clang++*) sibling=${name/clang++/clang} ;;
*g++*) sibling=${name/g++/gcc} ;;
*) sibling=${name/c++/cc} ;;
esac
sibling=${cxx%"$name"}$sibling
[[ $sibling != "$cxx" ]] && command -v "$sibling" >/dev/null || sibling=cc
echo "$cxx $(program_in "${CC:-$sibling}")"
