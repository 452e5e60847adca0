#!/usr/bin/env bats
# coalesce-bench with a user's file, as far as it goes with no GPU. tests/unit/own.c has the checks.
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

prepare() {
    hide_the_driver
    export XDG_CACHE_HOME=$PWD/cache
    mkdir 'my kernels'
    echo '#define QUESTION "Which?"' >'my kernels/question.h'
    cat >'my kernels/mine.cu' <<'END'
#include <coalesce/bench.h>
#include "question.h"
namespace mine { template <int, int> void tiled(coalesce_trial *) {} }
void plain(coalesce_trial *) {}
extern "C" void allocate() {}
extern "C" void notice() {}
int main() { return 99; }
#ifndef EMPTY
COALESCE_EXPERIMENT(toy, QUESTION, 8, plain, mine::tiled<16, 8>);
#endif
END
}

list() { coalesce-bench 'my kernels/mine.cu' --list "$@"; }

@test "a file is compiled again only when something that it is made from has changed" {
    mkdir temporary
    TMPDIR=$PWD/temporary exits 0 compiling list
    rmdir temporary
    grep -q 'toy/mine.tiled<16,8> .* against plain' said
    touch 'my kernels/mine.cu'
    exits 0 'toy: Which?' list
    lacks compiling said
    cp -p 'my kernels/question.h' earlier.h
    sed -i s/Which/Where/ 'my kernels/question.h'
    touch -r earlier.h 'my kernels/question.h'
    exits 0 'toy: Where?' list
    exits 2 'end your file with COALESCE_EXPERIMENT' list -- -DEMPTY
    exits 1 'no NVIDIA driver' coalesce-bench 'my kernels/mine.cu' -o never.csv
    [ ! -e never.csv ]
    exits 1 'needs a GPU' coalesce-bench --device cpu 'my kernels/mine.cu'
    exits 2 "not 'typo'" list typo
}

# shellcheck disable=SC2016 # this may not expand
@test "bad files are refused with the cause" {
    echo 'int broken = nowhere;' >>'my kernels/mine.cu'
    exits 2 'mine.cu(11): error: identifier "nowhere" is undefined' list
    exits 2 'cannot read the file gone.cu' coalesce-bench gone.cu
    cp 'my kernels/mine.cu' '$(touch pwned).cu'
    exits 2 'rename it' coalesce-bench '$(touch pwned).cu'
    [ ! -e pwned ]
    NVCC=/gone/nvcc exits 1 'NVCC is' list
}

@test "the example is short" {
    [ "$(wc -l <"$root/examples/own_pair.cu")" -le 50 ]
    exits 0 drift/columns coalesce-bench "$root/examples/own_pair.cu" --list -- -Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror
}
