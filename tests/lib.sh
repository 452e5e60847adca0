# shellcheck shell=bash
# Sourced by the tests that use the programs as a user does. Each runs in a folder of its own.
set -uo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
bin=$(cd "$root" && realpath "${BUILD:-build}")
PATH=$bin:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit 1

# exits STATUS TEXT COMMAND...: the command exits so, and prints TEXT. Its output stays in `said`.
exits() {
    local expected=$1 text=$2 status=0
    shift 2
    "$@" >said 2>&1 || status=$?
    [ "$status" = "$expected" ] && grep -qF -- "$text" <(cat said; echo) && return
    echo "expected exit $expected and '$text', but got exit $status from: $*"
    cat said
    return 1
}

# Under set -e a plain ! never fails.
not() { ! "$@"; }

# column NAME FILE: a column of one of our own CSVs, if no cell before it is quoted.
column() {
    awk -F, -v name="$1" 'NR == 1 { for (c = 1; c <= NF; c++) if ($c == name) at = c; next } { print $at }' "$2"
}

# Runs every function whose name starts with test_, or those named.
run_tests() {
    local passed=0 failed=0 name status
    for name in ${1:-$(compgen -A function test_)}; do
        mkdir "$name"
        (
            set -eE
            trap 'echo "line $LINENO: $BASH_COMMAND"' ERR
            cd "$name"
            "$name"
        ) >"$name.log" 2>&1
        status=$?
        if [ "$status" = 0 ]; then
            passed=$((passed + 1))
        else
            failed=$((failed + 1))
            echo "FAILED $name"
            sed 's/^/    /' "$name.log"
        fi
    done
    echo "$(basename "$0" .sh): $passed passed, $failed failed"
    [ "$failed" = 0 ]
}
