#!/usr/bin/env bats
# The drop-in pointer of an emitted header, on the host. tests/gpu/advise.bats runs it on the device.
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

@test "each statement is right unless it is warned of or no compiler can see it" {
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
            lacks -vxFf <(lines_marked 'warned|unseen' && echo 'done') differing
        done
    done
}

# kernel_with LAYOUT_HEADER STRUCT STATEMENT [FLAG...]: compiles a kernel that has a pointer `p`.
kernel_with() {
    printf '#include "%s"\n__global__ void k(coalesce::ptr<%s> p, int k) { %s; }\n' "$1" "$2" "$3" >k.cu
    compile_cuda -std=c++17 -arch=sm_90 "${@:4}" k.cu
}

@test "as aos a copy that would become a reference does not compile" {
    emit_bead aos
    with() {
        compile_cxx -w -fsyntax-only -include bead_layout.h -x c++ - \
            <<<"template <class B> void take(B) {} void f(coalesce::ptr<bead> p) { $1; }"
    }
    with 'bead b = p[0]; auto &r = p[1]; take(b); auto at = p[0].at'
    for use in 'auto b = p[0]' 'take(p[0])' '[](auto) {}(p[0])' 'const auto [at, tint, mass, id] = p[0]'; do
        exits 1 'this would not copy the record' with "$use"
    done
}

@test "a struct's own assignment and mutable members and arrays of structs keep their meaning" {
    cat >s.hpp <<'END'
struct corner { float x, y, z; };
struct alignas(32) lanes { double all[4]; };
struct s {
    float kept; int copied; corner corners[2]; mutable int reads; lanes wide;
    s &operator=(const s &other) { copied = other.copied; return *this; }
    float look() const { reads++; return kept; }
};
END
    for layout in soa $(breadth aosoa32 'aosoa32 members reordered aos'); do
        coalesce-advise s.hpp --struct s --layout "$layout" --emit s_layout.h
        compile_cxx -Wno-deprecated-copy -fsanitize=undefined -fno-sanitize-recover=all -include s_layout.h -x c++ - -o meant <<'END'
int main() {
    alignas(32) static char memory[1 << 16];
    const coalesce::ptr<s> p(memory, 3);
    p[1].kept = 1, p[1].copied = 2, p[1].corners[1].x = 3, p[1].wide.all[3] = 4;
    p[0] = p[1];
    auto corner = p[1].corners[1];
    corner.x = 9;
    coalesce::ptr<const s>(p)[2].look();
    const lanes wide = p[1].wide;
    return !(p[0].kept == 0 && p[0].copied == 2 && p[1].corners[1].x == 3 && corner.x == 9 && p[2].reads == 1 && wide.all[3] == 4);
}
END
        ./meant
    done
}

@test "an atomic in a method is refused wherever it is and whenever it was added" {
    echo 'struct bin { int hits; float all[4]; __device__ void hit(int k) { all[k]++; /* more */ } };' >bin.cuh
    coalesce-advise bin.cuh --struct bin --layout soa --emit bin_layout.h
    kernel_with bin_layout.h bin 'p[0].hit(k); p[1].hits = (p + k)->all[1]' -cubin -Werror all-warnings
    sed -i '1i __device__ __noinline__ inline void bump(int *count) { atomicAdd(count, 1); }
        s|/\* more \*/|bump(\&hits);|' bin.cuh
    exits 255 calls_what_is_not_inlined kernel_with bin_layout.h bin 'p[0].hit(k)' -cubin
    sed -i s/__noinline__// bin.cuh
    exits 0 'Cannot do atomic on local memory' kernel_with bin_layout.h bin 'p[0].hit(k)' -ptx
    sed -n '/entry _Z1k/,/^}/p' k.ptx | grep -q trap
}

@test "a new member in a hole does not compile in C or C++" {
    for edit in 's/char kind;/& char flag;/' 's/short low;/& char flag;/' 's/bits : 3;/& unsigned flag : 1;/'; do
        echo 'struct cell { int mass; char kind; struct pair { int high; short low; } pairs[2]; unsigned bits : 3; };' >cell.h
        [ -e cell_layout.h ] || advise_in_c cell.h --struct cell --layout soa --emit cell_layout.h
        compile_c -fsyntax-only -x c - <<<'#include "cell_layout.h"'
        sed -i "$edit" cell.h
        exits 1 'the struct has changed' "$host_cc" -I"$root/include" -fsyntax-only -x c - <<<'#include "cell_layout.h"'
        exits 1 'the struct has changed' compile_cxx -fsyntax-only -x c++ - <<<'#include "cell_layout.h"'
    done
}

@test "a struct may share a source file with its kernels and with the macros I and Q" {
    printf '#define I 1\n#define Q 19\nstruct dot { float x, y; };\n' >dots.cu
    coalesce-advise dots.cu --struct dot --layout soa --emit dot_layout.h
    printf '#include "dot_layout.h"\n__global__ void step(coalesce::ptr<dot> p) { p->x += Q; }\n' >>dots.cu
    compile_cuda -std=c++17 -c dots.cu
    exits 1 'needs C++17' compile_cuda -std=c++14 -c dots.cu
}

# With so many local arrays, nvcc no longer sees that a pointer inside a struct stays clear of them.
@test "as aos a kernel with local arrays loads no more than on a raw pointer" {
    emit_bead aos
    cat >tables.cu <<'END'
#include "bead_layout.h"
__device__ float weight(int k) {
    const int weights[] = {-1, 0, 1, 1, 1, 0, -1, -1, 0};
    return weights[k];
}
template <class P> __global__ void blend(P from, P to) {
    for (int i = 0; i < 9; i++) {
        to[9 * threadIdx.x + i].mass = 0;
        for (int j = 0; j < 9; j++)
            to[9 * threadIdx.x + i].mass += from[9 * threadIdx.x + j].mass * weight(i) * weight(j) + sin(1.0 * weight(i));
    }
}
template __global__ void blend(bead *, bead *);
template __global__ void blend(coalesce::ptr<bead>, coalesce::ptr<bead>);
END
    compile_cuda -std=c++17 -arch=sm_90 -ptx tables.cu
    loads_of() { sed -n "/entry _Z5blendI$1/,/^}/p" tables.ptx | grep -c 'ld\.global\.f32'; }
    [ "$(loads_of N8coalesce)" = "$(loads_of P4bead)" ]
}

@test "an array starts as its struct's initialisers say and works without pools and with managed memory" {
    echo 'struct bin { float weight = 1; int hits = 0; };' >bin.h
    coalesce-advise bin.h --struct bin --layout aos --emit bin_layout.h
    emit_bead soa
    compile_cuda -std=c++17 -I. -Xlinker --allow-multiple-definition "$programs/pointer_on_a_mock.cu" -o mocked
    ./mocked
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
    for relocatable in false true; do
        compile_cuda -std=c++17 -arch=sm_90 -rdc=$relocatable -ptx loop.cu
        sed -n '/entry _Z1k/,/^}/p' loop.ptx >kernel
        [ "$(grep -c ld.global kernel) $(grep -c st.global kernel)" = '3 2' ]
    done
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
