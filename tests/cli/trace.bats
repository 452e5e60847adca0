#!/usr/bin/env bats
# coalesce-trace, --trace and --try with no GPU. A script plays the program, and leaves what
# the injected libraries left of tests/gpu/programs/known_accesses.cu on an H200. To record that again:
#
#   mkdir recording
#   coalesce-trace --filter . -- sh -c 'known_accesses; cp "$COALESCE_TRACE_FOLDER"/[at]* recording'
#   dd if=/dev/zero of="$(echo recording/times-*)" bs=64K count=1 conv=notrunc   # its paths
#   tar cJf tests/data/recording.tar.xz recording
#
# shellcheck disable=SC2016 # the mock's shell expands these
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

prepare() { replay_the_recording; }
molecule=(molecule.h --struct molecule)

@test "each size byte and order is right" {
    exits 0 'worth work' coalesce-trace --header "${molecule[@]}" -o trace.csv -- replay
    has_the_known_accesses trace.csv
    grep -q '32 sectors per request, where 4 would hold' <(tr -s '\n ' ' ' <said)
    [ "$(LC_ALL=C.UTF-8 wc -L < <(grep -v "^  coalesce-advise " said))" -le 100 ]
    for name in $(head -n 1 trace.csv | tr , ' '); do grep -qF "\`$name\`" "$root/docs/trace.md"; done
}

@test "members are named from a header" {
    echo 'struct quad { unsigned x, y, z, w; };' >quad.h
    exits 0 '16-byte structs (quad), in order: reads x' coalesce-trace --header quad.h --struct quad -- replay
    cp molecule.h 'a molecule.h'
    exits 0 "coalesce-advise 'a molecule.h' --struct molecule --trace trace.csv" \
        coalesce-trace --header 'a molecule.h' --struct molecule -o trace.csv -- replay
    grep -q ',structs_in_order,molecule,"position\[0\], velocity\[0\], mass",position\[0\],,' trace.csv
    grep -q ',atomics,molecule,,,hits,' trace.csv
}

# trace_as FILE: the recording, as if that file were the program.
trace_as() {
    coalesce-trace -o trace.csv --force -- sh -c 'replay; for file in "$COALESCE_TRACE_FOLDER"/times-*; do
        printf "%s\0" "$0" | dd of="$file" conv=notrunc status=none; done' "$1" 2>said
}

@test "members are named from debug information" {
    trace_as "$bin/tests/known_accesses"
    has_the_known_names trace.csv
    grep -qE '^Arrays [0-9]+, [0-9]+ and [0-9]+, .*\(molecule\), (are|may be) worth' said
    [ "$(grep -c '^Array.*(molecule)' said)" = 1 ]
}

# trace_as_built_with COMPILER FLAGS: as if the kernels were in a shared object that was built so.
trace_as_built_with() {
    host_cxx=$1 compile_cuda -std=c++17 -w -g -I"$root" -Xcompiler "-fPIC,$2" \
        -c "$root/tests/gpu/programs/known_accesses.cu" -o known.o
    "$host_cxx" -shared known.o -o known.so
    trace_as "$PWD/known.so"
}

@test "debug information may be split in type units or in a shared object" {
    local flags compiler
    for compiler in $(breadth "$host_cxx" "$host_cxx clang++"); do
        for flags in -gsplit-dwarf $(breadth '' '-fdebug-types-section -gdwarf-4,-fdebug-types-section -gdwarf-4,-gsplit-dwarf'); do
            trace_as_built_with "$compiler" "$flags"
            has_the_known_names trace.csv
        done
    done
}

# libdw reads only the first type unit of a .dwo file.
@test "type units in split debug information give no wrong names" {
    named_rows() { awk -F, '$25 != "" { print $24, $25 }' trace.csv | sort -u; }
    trace_as "$bin/tests/known_accesses"
    named_rows >right
    for version in $(breadth 5 '4 5'); do
        trace_as_built_with "$host_cxx" "-gdwarf-$version,-fdebug-types-section,-gsplit-dwarf"
        [ -z "$(comm -13 right <(named_rows))" ]
        grep -qF -- 'coalesce-advise HEADER --struct' said
    done
}

@test "no estimate leaves a kernel less time than its useful bytes need" {
    coalesce-trace -o trace.csv -- replay
    paste <(column total_ms trace.csv) <(column most_saved_ms trace.csv) <(column launches trace.csv) <(column kernel trace.csv) |
        awk '$4 == "read_zeros" { left_us = 1000 * ($1 - $2) / $3 } END { exit !(left_us > 2^26 / 4.9e6) }'
    grep -q '^contended, .* waits for atomics on a few addresses' <(coalesce-trace -- replay 2>&1)
}

# cell KERNEL COLUMN: in trace.csv, of a kernel with one array and no comma in its members' names.
cell() { column "$2" <(only ",$1," trace.csv); }

@test "a struct keeps its size and name however lanes go through it" {
    coalesce-trace --header "${molecule[@]}" -o trace.csv -- replay
    [ "$(cell four_in_a_row type) $(cell four_in_a_row per_thread)" = 'molecule 4' ]
    [ "$(cell small_blocks blocks)" = 786432 ]
    [ -z "$(cell every_second per_thread)$(cell taken_apart type)" ]
    grep -qF ',lanes_apart_in_a_struct,molecule,"position[0], position[2]"' trace.csv
}

@test "only the high end counts the stores after the first" {
    coalesce-trace -o trace.csv -- replay
    awk "BEGIN { exit !($(cell stores_again least_saved_ms) < $(cell stores_again total_ms) / 8 &&
        $(cell stores_again most_saved_ms) > $(cell stores_again total_ms) / 2) }"
}

@test "coalesced kernels have nothing to gain" {
    local file
    mkdir coalesced
    for file in recording/accesses-*; do
        coalesce-trace -o one.csv --force -- sh -c '[ -e "$COALESCE_TRACE_FOLDER/plan" ] && cp "$0" "$COALESCE_TRACE_FOLDER" || replay' "$file" 2>said
        if grep -qE ',traced,.*,(tiles|unrolled_column|columns_in_one_allocation),,' one.csv; then
            [ "$(column most_saved_ms one.csv | sort -u | xargs)" = 0 ]
            grep -q 'Too little was traced' said
            cp "$file" coalesced
        fi
    done
    [ "$(find coalesced -type f | wc -l)" -ge 3 ]
}

@test "the program keeps its arguments input and output" {
    echo fed | coalesce-trace -- sh -c 'replay; cat >>inputs; echo "$1" | tee -a runs' - 'an "argument" $HOME' >printed
    [ "$(cat printed)" = 'an "argument" $HOME' ]
    [ "$(wc -l <runs)" = 2 ]
    coalesce-trace -- sh -c 'replay; cat >>inputs' <printed
    diff inputs <(echo fed && echo fed && cat printed printed)
    exits 0 'RUNS TWICE' coalesce-trace --help
}

@test "child processes add up" {
    coalesce-trace -o one.csv -- replay
    coalesce-trace -o two.csv -- sh -c 'replay; replay'
    diff <(column launches one.csv | awk '{ print 2 * $1 }') <(column launches two.csv)
}

@test "a failure is reported and what was gathered is kept" {
    exits 1 'exited with status 3' coalesce-trace -o failed.csv -- sh -c 'replay; exit 3'
    exits 1 'killed by signal 11' coalesce-trace --header "${molecule[@]}" -o crashed.csv -- sh -c 'replay; ulimit -c 0; kill -SEGV $$'
    has_the_known_accesses crashed.csv
    exits 0 'Too little' coalesce-trace -- sh -c 'replay; find "$COALESCE_TRACE_FOLDER" -name "acc*" -exec truncate -s -1 {} +'
    exits 1 'no CUDA kernel' coalesce-trace -o none.csv -- true
    [ ! -e none.csv ]
}

@test "an interrupt keeps the times and leaves no folder" {
    mkdir temporary
    TMPDIR=$PWD/temporary exits 130 'what had been gathered' coalesce-trace -o trace.csv -- sh -c 'replay; kill -TERM $PPID; exec sleep 20'
    grep -q ',untraced,.*,nearby,' trace.csv
    [ -z "$(ls -A temporary)" ]
}

@test "bad usage names the cause and loses nothing" {
    echo precious >mine.csv
    exits 2 --force coalesce-trace -o mine.csv -- replay
    exits 2 'which the program is given' coalesce-trace -o mine.csv --force -- replay ./mine.csv
    [ "$(cat mine.csv)" = precious ]
    exits 2 'name a program' coalesce-trace
    exits 2 'cannot run ./missing' coalesce-trace -- ./missing
    exits 2 'go together' coalesce-trace --struct molecule -- replay
}

@test "the advisor takes its kernels from a trace" {
    hide_the_driver
    coalesce-trace -o trace.csv -- replay
    exits 0 'molecule: 48 bytes, 12 scalars, n = 4216150' coalesce-advise "${molecule[@]}" --trace trace.csv
    grep -q '^layout .*long_loop_then_a_store' said
    echo 'struct small { float a[5]; };' >small.h
    exits 2 'these sizes: 16, 48,' coalesce-advise small.h --struct small --trace trace.csv
    sed 's/24\.\.27/24-27/' trace.csv >edited.csv
    exits 2 'ranges of bytes' coalesce-advise "${molecule[@]}" --trace edited.csv
    exits 2 coalesce-trace coalesce-advise "${molecule[@]}" --trace "$data/released/h100-1.0.csv"
}

@test "the advisor takes every row of a long trace" {
    hide_the_driver
    coalesce-trace -o trace.csv -- replay
    only ,structs_in_order, trace.csv | awk -F, -v OFS=, 'NR == 1 { print; next }
        { for ($2 = 1; $2 <= 40; $2++) { $4 = 0.5; $14 = $2 < 40 ? "0..3" : "0..47"; print } }' >long.csv
    coalesce-advise "${molecule[@]}" --trace long.csv >all
    sed -i '$ s/0\.\.47/0..3/' long.csv
    coalesce-advise "${molecule[@]}" --trace long.csv >but_the_last
    [ "$(grep '^soa' all)" != "$(grep '^soa' but_the_last)" ]
}

# try COMMAND: in it, `is LAYOUT` tells what the header has, and each replay adds the same time.
try() {
    hide_the_driver
    coalesce-advise "${molecule[@]}" --kernel k:read=mass --emit layout.h \
        --try 'is() { grep -q "in the layout \"$1\"" layout.h; }; '"$1"
}
is_left_as() { grep -q "in the layout \"$1\"" layout.h && compile_c -fsyntax-only -x c - <<<'#include "layout.h"'; }

@test "trying ranks by the program and rules out what fails" {
    exits 0 "change to members, in which your program's kernels are 2.00× faster" \
        try 'if is soa; then echo no way; exit 1; fi; replay; is members || replay'
    grep -q '^soa  *ruled out .*exited with status 1' said
    grep -q '^no way' said
    grep -q 'layout 1 of ., aos, run 3' said
    is_left_as members
}

@test "trying shows an output that differs beside its time" {
    exits 0 'change to members' try 'replay; is aos && replay; is members && replay; is aos && replay
        echo "took $$ ms"; if is aos || is members; then echo energy 1.5; else echo energy 7; fi; is aos && echo warning >&2; :'
    grep -q '^soa .*3.00× faster, BUT ITS OUTPUT DIFFERS' said
    grep -qF 'soa printed "energy 7" in place of "energy 1.5"' said
    lacks '^members .*DIFFERS' said
    [ "$(grep -c '^aosoa.*×' said)" -le 1 ]
}

@test "trying rules out a layout in which a kernel silently fails" {
    exits 0 'change to members' try 'fail() { echo "$@" >>"$COALESCE_TRACE_FOLDER/failures"; }
        fail 1 _Z5emptyv; replay; is aos && replay; is aos && replay
        if is members; then replay; elif is soa; then fail 701 _Z7shufflev; elif ! is aos; then fail 700; fi'
    grep -q '^soa  *ruled out .*shuffle did not launch, as it needs too many registers' said
    grep -q 'ruled out .*a kernel failed with CUDA error 700' said
    [ "$(grep -c 'in the current layout, empty failed with CUDA error 1' said)" = 1 ]
}

@test "trying includes the aligned declaration" {
    exits 0 'change to aligned' try 'replay; is aligned || replay'
}

@test "trying keeps the struct if nothing wins" {
    exits 0 'keep your struct as it is' try replay
    grep -q 'check that the command rebuilds' said
    is_left_as aos
    exits 1 'current layout has to work' try false
}

@test "an interrupt while trying leaves a whole header" {
    exits 130 'is left as aos' try 'replay; is aos || { kill -TERM $PPID; sleep 20; }'
    grep -q '^aos (current) .* ms  *3' said
    is_left_as aos
}
