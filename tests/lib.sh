# shellcheck shell=bash
# Sourced by the tests that use the programs as a user does. Each runs in a folder of its own.
set -uo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
bin=$(cd "$root" && realpath "${BUILD:-build}")
PATH=$bin:$PATH
NVCC=${NVCC:-nvcc}
read -r host_cxx host_cc < <("$root/scripts/compilers.sh" "$NVCC")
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

# lacks GREP_ARGUMENT... FILE: no line matches. That says nothing of a program that crashed, so the
# file must be a real one, with something in it.
lacks() {
    local status=0
    [[ -f ${!#} && -s ${!#} ]] || { echo "${!#} is empty or no file" && return 1; }
    grep "$@" || status=$?
    [ $status = 1 ]
}

# breadth FEW MANY: how far a slow test goes. CI sets THOROUGH.
breadth() { if [ -n "${THOROUGH:-}" ]; then echo "$2"; else echo "$1"; fi; }

# skip REASON: ends a test that cannot run here. It is counted, and its reason printed.
skip_status=77
skip() {
    echo "$1"
    exit $skip_status
}

skip_unless_thorough() { [ -n "${THOROUGH:-}" ] || skip "slow to compile; THOROUGH=1 runs it, as CI does"; }

skip_with_driver() {
    coalesce-bench --list-devices >devices 2>&1
    grep -q 'no NVIDIA driver' devices || skip "this machine has an NVIDIA driver"
}

# A C header is also read without nvcc, which is many times quicker.
advise_in_c() { NVCC=false coalesce-advise "$@"; }

# The build's compilers, for the programs that tests write.
compile_cuda() { "$NVCC" -ccbin "$host_cxx" -Wno-deprecated-gpu-targets "$@"; }
compile_c() {
    "$host_cc" -std=c11 -O1 -Wall -Wextra -Werror -fsanitize=address,undefined -fno-sanitize-recover=all -I. "$@"
}

# Puts Eigen and GLM, from wherever set-up found them, into ./libraries. A compiler with a sysroot of
# its own does not look in /usr/include, and must not see all of it.
link_libraries() {
    local library folder
    mkdir libraries
    for library in eigen3/Eigen glm; do
        for folder in "$root"/.deps/{apt/usr,conda}/include /usr/local/include /usr/include; do
            [ ! -d "$folder/$library" ] || break
        done
        ln -s "$folder/$library" libraries
    done
}

# build_drop_in LAYOUT [FLAG...]: tests/data/drop_in.cu, as ./drop_in.
build_drop_in() {
    coalesce-advise "$root/tests/data/body.cuh" --struct body --layout "$1" --emit body_layout.h
    coalesce-advise "$root/tests/data/body.cuh" --struct tracer --layout aos --emit tracer_layout.h
    compile_cuda -std=c++17 -Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror -I. "${@:2}" "$root/tests/data/drop_in.cu" -o drop_in
}

emit_bead() {
    local kernels=()
    [[ $1 != split* ]] || kernels=(--kernel a:read=at --kernel 'b:read=mass,id' --n 999)
    coalesce-advise "$root/tests/data/bead.cuh" --struct bead "${kernels[@]}" --layout "$1" --emit bead_layout.h >advice
}

# build_port LAYOUT [FLAG...]: tests/data/port.cu, as ./port.
build_port() {
    emit_bead "$1"
    compile_cuda -std=c++17 -Werror all-warnings -Xcompiler -Werror -I. -I"$root/include" "${@:2}" "$root/tests/data/port.cu" -o port
}

# build_released_pointer [FLAG...]: the frozen program of 1.1 as ./pointer, on a new header for body, the
# header that 1.1 wrote for tracer, and the library.
build_released_pointer() {
    cp "$root/tests/data/released/body.cuh" .
    xz -dc "$root/tests/data/released/tracer_layout-1.1.h.xz" >tracer_layout.h
    coalesce-advise body.cuh --struct body --layout soa --emit body_layout.h
    compile_cuda -std=c++17 -I. -I"$root/include" -include coalesce/coalesce.cuh "$@" "$root/tests/data/released/pointer-1.1.cu" -o pointer
}

# Makes `replay`, a program that leaves what the tracer's libraries left of known_accesses.cu on an H200,
# and molecule.h with one of its structs.
replay_the_recording() {
    tar xf "$root/tests/data/recording.tar.xz"
    mkdir programs
    cat >programs/replay <<END
#!/bin/sh
if [ -e "\$COALESCE_TRACE_FOLDER/plan" ]; then
    cp '$PWD'/recording/accesses-* "\$COALESCE_TRACE_FOLDER"
else
    cp '$PWD'/recording/times-* "\$COALESCE_TRACE_FOLDER/times-\$\$"
fi
END
    chmod +x programs/replay
    PATH=$PWD/programs:$PATH
    echo 'struct molecule { float position[3], velocity[3], mass; int hits; float unused[4]; };' >molecule.h
    export NVCC=false # which leaves C headers to the C compiler
    exec </dev/null
}

report() { ASAN_OPTIONS=detect_leaks=0 "$bin/sanitized/coalesce-report" "$@"; }

# only PATTERN FILE: a CSV's header and the rows that match.
only() { sed -n "1p; /$1/p" "$2"; }

# column NAME FILE: a column of one of our own CSVs, if no cell before it is quoted.
column() {
    awk -F, -v name="$1" 'NR == 1 { for (c = 1; c <= NF; c++) if ($c == name) at = c; next } { print $at }' "$2"
}

# Of a trace of tests/known_accesses.cu: each kernel's arrays, with shape, size, tile, order, and the
# bytes that are read, written and added to.
has_the_known_accesses() {
    awk -F, 'function cell(c) { return $c == "" ? "-" : $c }
        NR > 1 { print $24 ":", cell(8), cell(9), cell(10), cell(12) $13, cell(14), cell(15), cell(16), cell(NF - 4) }' "$1" |
        LC_ALL=C sort | diff "$root/tests/data/known_accesses.txt" -
}

has_the_known_names() {
    local row
    for row in atomics,molecule,,,hits 'inside_a_pool,molecule,velocity[2],mass' 'three_lanes_a_struct,molecule,,velocity,' \
        'vector_loads,vectors,second,third,' of_the_same_size,well,depth,depth every_second,molecule,mass,mass \
        'also_in_a_graph,molecule,,position[2]' 'for_each with slow_down,molecule,velocity[0],velocity[0]'; do
        grep -qF ",$row," "$1" || { echo "$1 lacks $row" && return 1; }
    done
    grep -q ',relative,.*,start_unknown,[a-z]*,,,,' "$1"
}

run_test() {
    mkdir "$1"
    (
        set -eE
        trap 'echo "line $LINENO: $BASH_COMMAND"' ERR
        cd "$1"
        "$1"
    ) >"$1.log" 2>&1
    echo $? >"$1.status"
}

# Runs every function whose name starts with test_, or those named; AT_ONCE of them at a time.
run_tests() {
    local passed=0 failed=0 skipped=0 name status names=${1:-$(compgen -A function test_)}
    # As part of a condition or of an || list, bash would ignore set -e in every test.
    (set -e; false; true)
    # shellcheck disable=SC2181
    [ $? != 0 ] || { echo "run_tests must be a command of its own" && return 2; }
    for name in $names; do
        [[ $name == test_* && $(type -t "$name") == function ]] || { echo "there is no test $name" && return 2; }
    done
    for name in $names; do
        if ((${AT_ONCE:-1} == 1)); then
            run_test "$name"
        else
            while (($(jobs -rp | wc -l) >= AT_ONCE)); do wait -n; done
            run_test "$name" &
        fi
    done
    wait
    for name in $names; do
        status=$(<"$name.status")
        if [ "$status" = 0 ]; then
            passed=$((passed + 1))
        elif [ "$status" = $skip_status ]; then
            skipped=$((skipped + 1))
            echo "SKIPPED $name: $(tail -n 1 "$name.log")"
        else
            failed=$((failed + 1))
            echo "FAILED $name"
            sed 's/^/    /' "$name.log"
        fi
    done
    echo "$(basename "$0" .sh): $passed passed, $failed failed, $skipped skipped, in $SECONDS s"
    [ "$failed" = 0 ]
}
