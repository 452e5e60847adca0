#!/usr/bin/env bash
# run.sh [NAME...]: every test that needs no GPU, or those whose file has a NAME in it.
set -uo pipefail
cd "$(dirname "$0")/.." || exit 1
status=0
for source in tests/test_*.c tests/planted.c tests/cli_*.sh; do
    [ $# = 0 ] || grep -qFf <(printf '%s\n' "$@") <<<"$source" || continue
    case $source in
    *.c) "${BUILD:-build}/${source%.c}" ;;
    *) "$source" ;;
    esac || status=1
done
exit "$status"
