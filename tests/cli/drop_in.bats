#!/usr/bin/env bats
# The drop-in pointer of an emitted header, on the host. tests/gpu.sh runs it on the device.
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"


@test "random statements give the same records as on a raw pointer" {
    local seed=20
    for layout in $(breadth 'aos soa' 'aos aos16 members soa aosoa8 soa'); do
        "$bin/tests/random_struct" $((++seed)) >subject.h
        advise_in_c subject.h --struct subject --emit emitted.h --layout "$layout"
        for compiler in ${HOST_COMPILERS:-$host_cxx}; do
            host_cxx=$compiler compile_cxx -Wno-deprecated-declarations -fsanitize=address,undefined -fno-sanitize-recover=all "$programs/same_statements.cc" -o same
            ./same
        done
    done
    [ -n "${THOROUGH:-}" ] || return 0
    compile_cuda -std=c++17 -w -I. -x cu "$programs/same_statements.cc" -o same
    ./same
}

# lines_marked WORD: the numbers of the lines of meanings.cc that end with it.
lines_marked() { grep -nE "// ($1)\$" "$programs/meanings.cc" | cut -d: -f1; }

@test "each statement is right or warned of under aos or in the manuals list" {
    export ASAN_OPTIONS=detect_leaks=0:detect_stack_use_after_return=1
    for layout in aos soa $(breadth '' 'members split-tiled'); do
        emit_bead "$layout"
        for compiler in ${HOST_COMPILERS:-$host_cxx}; do
            host_cxx=$compiler compile_cxx -Wno-error -Wno-unused -fsanitize=address "$programs/meanings.cc" -o meanings 2>warnings
            ./meanings >differing
            if [ "$layout" = aos ]; then
                [ "$(<differing)" = 'done' ]
                diff <(lines_marked warned) <(sed -n 's/^[^ ]*meanings.cc:\([0-9]*\):.*warning.*deprecated.*/\1/p' warnings | sort -nu)
            fi
            lacks -vxFf <(lines_marked 'warned|listed' && echo 'done') differing
        done
    done
}

@test "what a layout cannot do right is warned of at its line" {
    emit_bead soa
    # shellcheck disable=SC2317 # exits calls it
    warnings_of() { printf '#include "bead_layout.h"\n__global__ void k(coalesce::ptr<bead> p) { %s; }\n' "$1" >k.cu && compile_cuda -std=c++17 -ptx k.cu; }
    exits 0 'k.cu(2): warning' warnings_of 'auto &at = (p + 1)->at; at.x = 1'
    exits 0 'this method has an atomic' warnings_of 'p[0].absorb(1)'
    exits 0 '' warnings_of 'p[0].weigh_down(1); p->mass = 1'
    [ ! -s said ]
    grep -qE '(atom|red).global' k.ptx
}

@test "columns stay in registers over a loop" {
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

@test "a neighbour in tail padding keeps its value" {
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

# Each of these would mean something else than it does on a raw pointer.
@test "what would change its meaning does not compile" {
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

@test "the particle example builds unchanged under every layout" {
    for layout in $(breadth soa 'aos members soa aosoa32'); do
        coalesce-advise "$root/examples/particle.h" --struct particle --layout "$layout" --emit particle_layout.h
        compile_cuda -Werror all-warnings -Xcompiler -Werror -I. -c "$root/examples/particles.cu"
    done
}
