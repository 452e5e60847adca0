#!/usr/bin/env bats
# coalesce-trace and --trace with no GPU. A script plays the program, and leaves what tests/record.sh kept.
# shellcheck disable=SC2016 # the mock's shell expands these
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

prepare() { replay_the_recording; }
molecule=(molecule.h --struct molecule)

# flowing FILE: its findings' explanations, as one line.
flowing() { sed -n 's/^  *| //p' "$1" | tr '\n' ' '; }

@test "each fault is found at its line and no clean line is blamed" {
    exits 0 'known_lines.cu:' coalesce-trace -o trace.csv -- replay_lines
    has_the_known_lines trace.csv
    grep -qE "known_lines.cu:[0-9]+: [0-9]+% of the kernels' time is in thread_per_row, whose loads here take 32 sectors" said
    grep -qE '^ +[0-9]+ \|  +sum \+= rows\[' said
    grep -qE 'own row of `rows`, and the grid has only 4096 threads .* Give each row a warp' <(flowing said)
    grep -qF 'a 32-way bank conflict' <(flowing said)
}

@test "the gate fails for a swapped index and names its line" {
    coalesce-trace -o baseline.csv -- replay_lines
    exits 0 'the gate passes' coalesce-trace --baseline baseline.csv -- replay_lines
    exits 1 'the gate fails for 1 kernel' coalesce-trace --baseline baseline.csv -- replay_swapped
    grep -qF 'matrix[is_swapped ?' said
    [ "$(grep -c 'known_lines.cu:' said)" = 1 ]
    grep -qE '^swappable +[0-9.]+ µs +[0-9.]+ µs +1.00× +8.0× +wastes more' said
    coalesce-trace -o worse.csv -- replay_swapped
    exits 0 'the gate passes' coalesce-trace --baseline worse.csv -- replay_lines
}

@test "the gate counts no times and no line numbers" {
    coalesce-trace -o baseline.csv -- replay_lines
    sed -E '2,$ s/^(2,[0-9]+,[0-9]+),[^,]*,/\1,0.001,/; s/,[0-9]+(,[0-9]*,[^,]*,[^,]*,[^,]*known_lines.cu,)/,999\1/' baseline.csv >moved.csv
    [ "$(column line moved.csv | grep -c 999)" -gt 10 ]
    exits 0 'the gate passes' coalesce-trace --baseline moved.csv -- replay_lines
}

@test "a new kernel fails the gate only if it wastes much" {
    coalesce-trace -o baseline.csv -- replay_lines
    grep -v ',harmless,\|,one_off,' baseline.csv >fewer.csv
    exits 0 'the gate passes' coalesce-trace --baseline fewer.csv -- replay_lines
    grep -v ',every_fourth,' baseline.csv >fewer.csv
    exits 1 'is new, and wastes much' coalesce-trace --baseline fewer.csv -- replay_lines
    exits 1 'exited with status 3' coalesce-trace --baseline baseline.csv -- sh -c 'replay_lines; exit 3'
    lacks 'gate passes' said
    exits 2 'overwrite the baseline' coalesce-trace --baseline baseline.csv -o baseline.csv --force -- replay_lines
}

@test "each size byte and order is right" {
    exits 0 '32 sectors per request where 4 would do' coalesce-trace --header "${molecule[@]}" -o trace.csv -- replay
    has_the_known_accesses trace.csv
    [ "$(LC_ALL=C.UTF-8 wc -L < <(grep '^  *| ' said))" -le 100 ]
    for name in $(head -n 1 trace.csv | tr , ' '); do grep -qF "\`$name\`" "$root/docs/trace.md"; done
}

@test "members are named from a header" {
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
    grep -qF '48-byte structs (molecule) of `m`, of which the kernel writes hits' <(flowing said)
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

@test "the bound holds for a kernel whose mended twin is in the trace" {
    coalesce-trace -o trace.csv -- replay_lines
    column kernel,launch_ms,most_speedup trace.csv | awk -F'\t' '{ ms[$1] = $2; most[$1] = $3 }
        END { gain = ms["thread_per_row"] / ms["warp_per_row"]; exit !(gain > 10 && gain < most["thread_per_row"]) }'
}

# cell KERNEL COLUMN: in trace.csv, of a kernel with one array and no comma in its members' names.
cell() { column "$2" <(only ",$1," trace.csv | grep -v ,finding,); }

@test "a struct keeps its size and name however lanes go through it" {
    coalesce-trace --header "${molecule[@]}" -o trace.csv -- replay
    [ "$(cell four_in_a_row type) $(cell four_in_a_row per_thread)" = 'molecule 4' ]
    [ "$(cell small_blocks blocks)" = 786432 ]
    [ -z "$(cell every_second per_thread)$(cell taken_apart type)" ]
    grep -qF ',lanes_apart_in_a_struct,molecule,"position[0], position[2]"' trace.csv
}

@test "coalesced kernels have no finding" {
    coalesce-trace -o trace.csv -- replay
    for kernel in tiles unrolled_column columns_in_one_allocation; do
        [ "$(column status <(only ",$kernel," trace.csv) | sort -u)" = traced ]
    done
}

@test "the program runs once with its own arguments input and output" {
    echo fed | coalesce-trace -- sh -c 'replay; cat >>inputs; echo "$1" | tee -a runs' - 'an "argument" $HOME' >printed
    [ "$(cat printed)" = 'an "argument" $HOME' ]
    [ "$(wc -l <runs) $(<inputs)" = '1 fed' ]
    coalesce-trace --twice -- sh -c 'replay; echo >>runs'
    [ "$(wc -l <runs)" = 3 ]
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
    exits 0 'Nothing was traced' coalesce-trace -- sh -c 'replay; find "$COALESCE_TRACE_FOLDER" -name "acc*" -exec truncate -s -1 {} +'
    exits 1 'no CUDA kernel' coalesce-trace -o none.csv -- true
    [ ! -e none.csv ]
}

@test "an interrupt keeps what was traced and leaves no folder" {
    mkdir temporary
    TMPDIR=$PWD/temporary exits 130 'what had been gathered' coalesce-trace -o trace.csv -- sh -c 'replay; kill -TERM $PPID; exec sleep 20'
    grep -q ',traced,.*,nearby,' trace.csv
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
    exits 2 'these sizes: 48, ' coalesce-advise small.h --struct small --trace trace.csv
    sed 's/24\.\.27/24-27/' trace.csv >edited.csv
    exits 2 'ranges of bytes' coalesce-advise "${molecule[@]}" --trace edited.csv
    exits 2 coalesce-trace coalesce-advise "${molecule[@]}" --trace "$data/released/h100-1.0.csv"
}

@test "the advisor takes every row of a long trace" {
    hide_the_driver
    coalesce-trace -o trace.csv -- replay
    only ',traced,.*,structs_in_order,' trace.csv | awk -F, -v OFS=, 'NR == 1 { print; next }
        { for ($2 = 1; $2 <= 40; $2++) { $4 = 0.5; $14 = $2 < 40 ? "0..3" : "0..47"; print } }' >long.csv
    coalesce-advise "${molecule[@]}" --trace long.csv >all
    sed -i '$ s/0\.\.47/0..3/' long.csv
    coalesce-advise "${molecule[@]}" --trace long.csv >but_the_last
    [ "$(grep '^soa' all)" != "$(grep '^soa' but_the_last)" ]
}
