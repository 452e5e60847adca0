#!/usr/bin/env bats
# coalesce-advise --try with no GPU. A script plays the program, and leaves its times and its results.
# shellcheck disable=SC2016 # the mock's shell expands these
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

# In a command, `is LAYOUT` tells what the header has, and each `replay` adds the same time.
# `copies WORD` copies four letters from the GPU, and `manages` allocates managed memory.
prepare() {
    replay_the_recording
    hide_the_driver
    rm recording/known_accesses/{accesses,code}-*
    cat >programs/entry <<'END'
#!/bin/sh
{ printf "\\00$1\\0\\0\\0\\0\\0\\0\\0\\00$2" && head -c 519 /dev/zero; } >>"$COALESCE_TRACE_FOLDER/copies-1"
END
    printf '#!/bin/sh\n%s\n' 'entry 0 4; printf %s "$1" >>"$COALESCE_TRACE_FOLDER/results-1"' >programs/copies
    printf '#!/bin/sh\n%s\n' 'entry 2 0' >programs/manages
    printf '#!/bin/sh\n%s\n' 'grep -q "in the layout \"$1\"" layout.h' >programs/is
    chmod +x programs/*
}

# try COMMAND [OPTION...]
try() { coalesce-advise molecule.h --struct molecule --kernel k:read=mass --emit layout.h --try "$@" -- -x c; }
is_left_as() { is "$1" && compile_c -fsyntax-only -x c - <<<'#include "layout.h"'; }

@test "it ranks by the program and rules out what fails" {
    exits 0 "change to members, in which your program's kernels are 2.00× faster" \
        try 'if is soa; then echo no way; exit 1; fi; replay; is members || replay; copies same; head -n 1 layout.h >built'
    grep -q '^soa is ruled out: the command exited with status 1' said
    grep -q '^no way' said
    is_left_as members
    grep -qF '"members"' built
}

@test "a layout with other results is ruled out however fast it is" {
    exits 0 'change to members' try 'replay; if is soa; then copies 4950; else replay; is members || replay; copies 5050; fi'
    grep -q '^soa  *ruled out' said
    is_left_as members
}

@test "printed lines are shown and do not judge" {
    exits 0 'change to soa' try 'replay; copies same; echo "took $$ ms"; if is soa; then echo energy 7; else replay; echo energy 1.5; fi'
    grep -qF 'soa printed "energy 7" in place of "energy 1.5"' said
    lacks 'printed "took' said
}

@test "the original is the truth and gains count from it" {
    exits 0 "2.00× faster than the original's" try 'replay; is soa || { replay; replay; }; copies same' --original 'replay; replay; copies same'
    is_left_as soa
    exits 0 'keep the original' try 'replay; is soa || replay; copies same' --original 'replay; copies same'
    cp layout.h before.h
    exits 1 'even as aos the port fails or differs' try 'replay; copies 4950' --original 'replay; replay; copies 5050'
    cmp layout.h before.h
}

@test "nothing is adopted if nothing could be compared" {
    exits 1 'it copies nothing from the GPU' try 'replay; is soa || replay'
    is_left_as aos
    exits 1 'managed memory' try 'replay; is soa || replay; manages; copies same'
    is_left_as aos
    exits 1 'vary from run to run' try 'replay; is soa || replay; copies "$(head -c 3 /dev/urandom | base64)"'
    is_left_as aos
}

@test "a layout in which a kernel silently fails is ruled out" {
    exits 0 'change to members' try 'fail() { echo "$@" >>"$COALESCE_TRACE_FOLDER/failures"; }
        fail 1 _Z5emptyv; replay; copies same; is aos && replay; is aos && replay
        if is members; then replay; elif is soa; then fail 701 _Z7shufflev; elif ! is aos; then fail 700; fi'
    grep -q '^soa is ruled out: shuffle did not launch, as it needs too many registers' said
    grep -q 'ruled out: a kernel failed with CUDA error 700' said
    [ "$(grep -c 'in aos, empty failed with CUDA error 1' said)" = 1 ]
}

@test "a program that was not rebuilt proves nothing" {
    exits 0 'did not rebuild the program' try 'replay; is soa || replay; copies same
        for file in "$COALESCE_TRACE_FOLDER"/times-*; do printf "/bin/sh\0" | dd of="$file" conv=notrunc status=none; done'
    is_left_as aos
}

@test "the aligned declaration is tried too" {
    exits 0 'change to aligned' try 'replay; is aligned || replay; copies same'
}

@test "the struct stays if nothing wins" {
    exits 0 'keep your struct as it is' try 'replay; copies same'
    is_left_as aos
    exits 1 'aos has to work' try false
}

@test "an interrupt leaves a whole header" {
    exits 130 'is left as aos' try 'replay; copies same; is aos || { kill -TERM $PPID; sleep 20; }'
    grep -q '^aos (current) .* ms  *3' said
    is_left_as aos
}
