#!/usr/bin/env bash
# The drop-in pointer of an emitted header, on the host. tests/gpu.sh runs it on the device.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

data=$root/tests/data
compile_cxx() { "$host_cxx" -std=c++17 -Wall -Wextra -Werror -I. -isystem "$("$root/scripts/cuda.sh" include "$NVCC")" "$@"; }

test_random_statements_give_the_same_records_as_on_a_raw_pointer() {
    local seed=20
    for layout in $(breadth 'aos soa' 'aos aos16 members soa aosoa8 soa'); do
        "$bin/tests/random_struct" $((++seed)) >subject.h
        advise_in_c subject.h --struct subject --emit emitted.h --layout "$layout"
        for compiler in ${HOST_COMPILERS:-$host_cxx}; do
            host_cxx=$compiler compile_cxx -Wno-deprecated-declarations -fsanitize=address,undefined -fno-sanitize-recover=all "$data/same_statements.cc" -o same
            ./same
        done
    done
    [ -n "${THOROUGH:-}" ] || return 0
    compile_cuda -std=c++17 -w -I. -x cu "$data/same_statements.cc" -o same
    ./same
}

# lines_marked WORD: the numbers of the lines of meanings.cc that end with it.
lines_marked() { grep -nE "// ($1)\$" "$data/meanings.cc" | cut -d: -f1; }

test_each_statement_is_right_or_warned_of_under_aos_or_in_the_manuals_list() {
    export ASAN_OPTIONS=detect_leaks=0:detect_stack_use_after_return=1
    for layout in aos soa $(breadth '' 'members split-tiled'); do
        emit_bead "$layout"
        for compiler in ${HOST_COMPILERS:-$host_cxx}; do
            host_cxx=$compiler compile_cxx -Wno-error -Wno-unused -fsanitize=address "$data/meanings.cc" -o meanings 2>warnings
            ./meanings >differing
            if [ "$layout" = aos ]; then
                [ "$(<differing)" = 'done' ]
                diff <(lines_marked warned) <(sed -n 's/^[^ ]*meanings.cc:\([0-9]*\):.*warning.*deprecated.*/\1/p' warnings | sort -nu)
            fi
            lacks -vxFf <(lines_marked 'warned|listed' && echo 'done') differing
        done
    done
}

test_what_a_layout_cannot_do_right_is_warned_of_at_its_line() {
    emit_bead soa
    # shellcheck disable=SC2317 # exits calls it
    warnings_of() { printf '#include "bead_layout.h"\n__global__ void k(coalesce::ptr<bead> p) { %s; }\n' "$1" >k.cu && compile_cuda -std=c++17 -ptx k.cu; }
    exits 0 'k.cu(2): warning' warnings_of 'auto &at = (p + 1)->at; at.x = 1'
    exits 0 'this method has an atomic' warnings_of 'p[0].absorb(1)'
    exits 0 '' warnings_of 'p[0].weigh_down(1); p->mass = 1'
    [ ! -s said ]
    grep -qE '(atom|red).global' k.ptx
}

test_columns_stay_in_registers_over_a_loop() {
    emit_bead soa
    cat >loop.cu <<'END'
#include "bead_layout.h"
__global__ void k(coalesce::ptr<bead> p, int steps) {
    for (int i = threadIdx.x, step = 0; step < steps; step++)
        p[i].at.x += p[i].mass * p[i].tint[1], p[i].mass += p[i].at.x;
}
END
    compile_cuda -std=c++17 -arch=sm_90 -ptx loop.cu
    sed -n '/entry _Z1k/,/^}/p' loop.ptx >kernel
    [ "$(grep -c ld.global kernel) $(grep -c st.global kernel)" = '3 2' ]
}

test_a_neighbour_in_tail_padding_keeps_its_value() {
    cat >s.hpp <<'END'
struct tail { tail() {} double wide = 0; char narrow = 0; };
struct s { [[no_unique_address]] tail inner; char neighbour = 0; };
END
    coalesce-advise s.hpp --struct s --layout soa --emit s_layout.h
    compile_cxx -include s_layout.h -x c++ - -o padded <<'END'
int main() {
    alignas(16) static char memory[8192];
    const coalesce::ptr<s> p(memory, 1);
    s other;
    other.neighbour = 1, p[0].neighbour = 7;
    p[0].inner = other.inner;
    return p[0].neighbour != 7;
}
END
    ./padded
}

test_the_lines_of_a_port_compile() {
    skip_unless_thorough
    for layout in aos soa; do
        build_port "$layout"
        ./port
    done
}

test_methods_algorithms_and_two_headers_in_one_file() {
    skip_unless_thorough
    build_drop_in soa
    ./drop_in
}

# Each of these would mean something else than it does on a raw pointer.
test_what_would_change_its_meaning_does_not_compile() {
    coalesce-advise "$data/body.cuh" --struct body --layout soa --emit body_layout.h
    with() {
        compile_cxx -w -fsyntax-only -include body_layout.h -x c++ - \
            <<<"void f(coalesce::ptr<body> p, coalesce::ptr<const body> c) { (void)p, (void)c; $1; }"
    }
    with 'p[0].mass = c[1].mass; const body &snapshot = p[0]'
    for use in 'body &b = p[0]' 'body *raw = p' 'body *raw = &p[0]' 'void *raw = p' '(void)(char *)p' \
        'float3 &v = p[0].position' 'float3 *v = &p[0].position' 'short *row = p[0].history[0]' \
        'auto &b = p[0]; auto copy = b' 'auto copy = p[0].position' 'p[0].data()' 'p[0].doubled().mass = 1' \
        'c[0].mass = 1' 'c[0].position.x = 1' 'c[0].drift(1)' 'c[0] = p[0]' 'p = c' 'p[0].secret = 1'; do
        if with "$use" 2>/dev/null; then echo "this compiles: $use" && false; fi
    done
}

test_the_particle_example_builds_unchanged_under_every_layout() {
    for layout in $(breadth soa 'aos members soa aosoa32'); do
        coalesce-advise "$root/examples/particle.h" --struct particle --layout "$layout" --emit particle_layout.h
        compile_cuda -Werror all-warnings -Xcompiler -Werror -I. -c "$root/examples/particles.cu"
    done
}

run_tests "$*"
