#!/usr/bin/env bash
# run.sh [NAME...]: every test that needs no GPU, or those whose file has a NAME in it.
set -uo pipefail
cd "$(dirname "$0")/.." || exit 1
shopt -s extglob
# The slowest goes first, so that it does not end up running alone.
sources=(tests/cli_structs.sh tests/cli_!(structs).sh tests/test_*.c tests/planted.c)
for name in "$@"; do
    [[ ${sources[*]} == *"$name"* ]] || { echo "no test file has '$name' in its name: ${sources[*]}" >&2 && exit 2; }
done
# Several run at once, and each one's output comes in one piece.
# shellcheck disable=SC2016 # for the inner shell
for source in "${sources[@]}"; do
    [ $# = 0 ] || grep -qFf <(printf '%s\n' "$@") <<<"$source" || continue
    case $source in
    *.c) echo "${BUILD:-build}/${source%.c}" ;;
    *) echo "$source" ;;
    esac
done | xargs -r -d '\n' -n 1 -P "$(scripts/jobs.sh)" sh -c 'said=$("$0" 2>&1); status=$?; printf "%s\n" "$said"; [ $status = 0 ]'
