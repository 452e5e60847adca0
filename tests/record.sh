#!/usr/bin/env bash
# record.sh FILE.tar.xz: on a GPU, keeps what the tracer's library leaves of the known programs. The
# tests that need no GPU replay it from tests/data/recording.tar.xz, so run this when those programs change.
set -euo pipefail
archive=$(realpath "$1")
cd "$(dirname "$0")/.."
build=${BUILD:-build}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

record() {
    local kept=$folder/recording/$1
    mkdir -p "$kept"
    # shellcheck disable=SC2016 # the inner shell expands these
    "$build/coalesce-trace" -- sh -c '"$@" && cp "$COALESCE_TRACE_FOLDER"/* "$0"' "$kept" "${@:2}"
    # The paths of this machine go. A path in a cubin has to keep its length.
    dd if=/dev/zero of="$(echo "$kept"/times-*)" bs=64K count=1 conv=notrunc status=none
    LC_ALL=C sed -i "s|$PWD|.$(printf '%*s' $((${#PWD} - 1)) '' | tr ' ' /)|g" "$kept"/code-*
}

record known_accesses "$build/tests/known_accesses"
record known_lines "$build/tests/known_lines"
record swapped "$build/tests/known_lines" swapped
tar -C "$folder" --owner=0 --group=0 -cJf "$archive" recording
