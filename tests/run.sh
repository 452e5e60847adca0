#!/usr/bin/env bash
# run.sh [NAME...]: every test that needs no GPU, or those whose file has a NAME in it.
set -uo pipefail
cd "$(dirname "$0")/.." || exit 1
shopt -s extglob
# The slowest go first, so that none ends up running alone.
files=(tests/cli/structs.bats tests/cli/!(structs|thorough|install).bats tests/unit/*.c)
if [[ -n ${THOROUGH:-} || $# -gt 0 ]]; then
    files=(tests/cli/thorough.bats tests/cli/install.bats "${files[@]}")
fi
for name in "$@"; do
    [[ ${files[*]} == *"$name"* ]] || { echo "no test file has '$name' in its name: ${files[*]}" >&2 && exit 2; }
done
# Several run at once, and each one's output comes in one piece.
# shellcheck disable=SC2016 # for the inner shell
for file in "${files[@]}"; do
    [ $# = 0 ] || grep -qFf <(printf '%s\n' "$@") <<<"$file" || continue
    case $file in
    *.c) echo "${BUILD:-build}/${file%.c}" ;;
    *) echo "$file" ;;
    esac
done | xargs -r -d '\n' -n 1 -P "$(scripts/jobs.sh)" bash -c 'said=$("$0" 2>&1)
    status=$?
    printf "== %s, %d s\n%s\n" "$0" $SECONDS "$said"
    [ $status = 0 ]'
