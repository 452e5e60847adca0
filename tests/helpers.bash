# shellcheck shell=bash
# What the bats files share. They use the programs as a user does.
# shellcheck disable=SC2034 # the tests use these variables
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
data=$root/tests/data
programs=$root/tests/cli/programs
bin=$(cd "$root" && realpath "${BUILD:-build}")
version=$(sed -n 's/^#define COALESCE_VERSION_[A-Z]* //p' "$root/include/coalesce/version.h" | paste -sd.)
PATH=$bin:$PATH
export NVCC=${NVCC:-nvcc}

# Each test runs in a folder of its own, after its file's `prepare` if there is one.
setup() {
    set -o pipefail
    read -r host_cxx host_cc < <("$root/scripts/compilers.sh")
    scratch=$(mktemp -d)
    cd "$scratch" || return
    if [ "$(type -t prepare)" = function ]; then prepare; fi
}

teardown() { rm -rf "$scratch"; }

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

# The loader stops at the first libcuda that it finds, so an empty one makes any machine one with no driver.
hide_the_driver() {
    mkdir -p "$scratch/.no-driver"
    : >"$scratch/.no-driver/libcuda.so.1"
    export LD_LIBRARY_PATH=$scratch/.no-driver${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

# The C compiler reads a header many times quicker than nvcc.
advise_in_c() { coalesce-advise "$@" -- -x c; }

# The build's compilers, for the programs that tests write.
# shellcheck disable=SC2086 # NVCC may have a launcher before the compiler
compile_cuda() { $NVCC -ccbin "$host_cxx" -Wno-deprecated-gpu-targets -I"$root/include" "$@"; }
compile_cxx() {
    "$host_cxx" -std=c++17 -Wall -Wextra -Werror -I. -I"$root/include" -isystem "$(cd "$root" && realpath "$(scripts/cuda.sh include)")" "$@"
}
compile_c() {
    "$host_cc" -std=c11 -O1 -Wall -Wextra -Werror -fsanitize=address,undefined -fno-sanitize-recover=all -I. \
        -I"$root/include" "$@"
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

# build_drop_in LAYOUT [FLAG...]: tests/gpu/programs/drop_in.cu, as ./drop_in.
build_drop_in() {
    coalesce-advise "$data/body.cuh" --struct body --layout "$1" --emit body_layout.h
    coalesce-advise "$data/body.cuh" --struct tracer --layout aos --emit tracer_layout.h
    compile_cuda -std=c++17 -Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror -I. "${@:2}" "$root/tests/gpu/programs/drop_in.cu" -o drop_in
}

emit_bead() {
    local kernels=()
    [[ $1 != split* ]] || kernels=(--kernel a:read=at --kernel 'b:read=mass,id' --n 999)
    coalesce-advise "$data/bead.cuh" --struct bead "${kernels[@]}" --layout "$1" --emit bead_layout.h >advice
}

# build_port LAYOUT [FLAG...]: tests/gpu/programs/port.cu, as ./port.
build_port() {
    emit_bead "$1"
    compile_cuda -std=c++17 -Werror all-warnings -Xcompiler -Werror -I. "${@:2}" "$root/tests/gpu/programs/port.cu" -o port
}

# Makes `replay`, `replay_lines` and `replay_swapped`, programs that leave what tests/record.sh kept of
# known_accesses.cu and known_lines.cu, and molecule.h with one of the first's structs.
replay_the_recording() {
    tar xf "$data/recording.tar.xz"
    mkdir programs
    ln -s "$root/tests" tests
    for recording in replay:known_accesses replay_lines:known_lines replay_swapped:swapped; do
        cat >"programs/${recording%:*}" <<END
#!/bin/sh
for file in '$PWD'/recording/${recording#*:}/*; do
    case \$file in
    */code-*) cp "\$file" "\$COALESCE_TRACE_FOLDER" ;;
    *) cp "\$file" "\$COALESCE_TRACE_FOLDER/\${file##*/}-\$\$" ;;
    esac
done
END
    done
    chmod +x programs/*
    PATH=$PWD/programs:$PATH
    echo 'struct molecule { float position[3], velocity[3], mass; int hits; float unused[4]; };' >molecule.h
    exec </dev/null
}

report() { ASAN_OPTIONS=detect_leaks=0 "$bin/sanitized/coalesce-report" "$@"; }

# only PATTERN FILE: a CSV's header and the rows that match.
only() { sed -n "1p; /$1/p" "$2"; }

# column NAME[,NAME...] FILE: columns of one of our own CSVs, with a tab between them.
column() {
    awk -v names="$1" '{
        pieces = split($0, piece, "\""); line = ""
        for (p = 1; p <= pieces; p++) { if (p % 2 == 0) gsub(",", "\001", piece[p]); line = line piece[p] }
        cells = split(line, cell, ",")
        if (NR == 1) { for (c = 1; c <= cells; c++) at[cell[c]] = c; wanted = split(names, name, ","); next }
        for (n = 1; n <= wanted; n++) {
            if (!(name[n] in at)) { print "no column " name[n] >"/dev/stderr"; exit 1 }
            text = cell[at[name[n]]]; gsub("\001", ",", text); printf "%s%s", text, n < wanted ? "\t" : "\n"
        }
    }' "$2"
}

# Of a trace of known_accesses.cu: each kernel's arrays, with shape, size, tile, order, and the
# bytes that are read, written and added to.
has_the_known_accesses() {
    column kernel,shape,record_bytes,tile,order,reach,read,written,atomic,fault,status "$1" |
        awk -F'\t' 'function cell(c) { return $c == "" ? "-" : $c }
            $11 != "finding" { print $1 ":", cell(2), cell(3), cell(4), cell(5) $6, cell(7), cell(8), cell(9), cell(10) }' |
        LC_ALL=C sort | diff "$data/known_accesses.txt" -
}

# A trace of known_lines.cu has a finding at each line that names a cause, and at no other.
has_the_known_lines() {
    diff <(grep -nE '; // [a-z-]+$' "$root/tests/gpu/programs/known_lines.cu" | sed '/ clean$/d; s,:.* // ,\t,') \
        <(column line,cause "$1" | grep '[a-z]' | sort -n | uniq)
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
