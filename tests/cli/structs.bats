#!/usr/bin/env bats
# How coalesce-advise reads structs as real programs have them.
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"


# has FILE STRUCT 'PATH OFFSET SIZE'...: describes it so, and adds its header to real_layouts.h.
has() {
    coalesce-advise "$data/$1" --struct "$2" -I libraries --describe --layout soa --emit "$2.h" >"$2.txt"
    echo "#include \"$2.h\"" >>real_layouts.h
    for line in "${@:3}"; do exits 0 '' grep -qF -- "$line" <(tr -s ' ' <"$2.txt"); done
}

@test "real structs are read and round trip" {
    link_libraries
    has structs.cuh beam 'start.x 0 4' 'start.red 0 4 the same bytes as start.x' 'heading.x 16 4' 'total: 32 '
    has structs.cuh tree_node 'child 24 4' 'item 24 4' 'items 28 4 bits 0 to 28' 'axis 28 4 bits 29 to 31'
    has structs.cuh surface 'kind 0 4' 'as 4 16 stays together'
    has structs.cuh wave 'psi.real 0 8' 'psi.imag 8 8' 'gain.real 16 4' 'gain.imag 20 4' 'mode 24 4'
    has structs.cuh bin 'hits 4 4'
    has structs.cuh tagged 'weight 4 4'
    has structs.cuh hit 'pos_x 8 4' 'pos.x is pos_x_ in the names of its accessors'
    has structs.cuh image 'start with image_layout_'
    has structs.cuh grain '_vptr 0 8' 'weight 8 4'
    has libraries.cuh mote 'pos.x 0 4' 'pos.y 4 4' 'pos.z 8 4' 'mass 12 4' 'tint.x 16 4' 'total: 32 '
    has libraries.cuh flake 'pos[0] 0 4' 'strain[8] 48 4'
    "$host_cxx" -std=c++17 -Wall -Wextra -Werror -I. -I"$root/include" -isystem libraries "$programs/real_round_trip.cc" -o round_trip
    ./round_trip
    # It can only be parsed against these headers, so CI has it linted here.
    [ -z "${TIDY:-}" ] || "$TIDY" --quiet "$programs/real_round_trip.cc" -- -std=c++17 -isystem . -isystem libraries \
        -isystem "$root/include"
}

@test "what cannot be split stays together" {
    cat >odd.h <<'END'
#include <tuple>
struct base { int id; };
struct left : base { char l; };
struct right : base { char r; };
struct odd : left, right { long double precise; __int128 wide; std::tuple<int, double> both; };
END
    coalesce-advise odd.h --struct odd --describe --layout aosoa32 --emit emitted.h | tr -s ' ' >described
    for line in 'id 0 4' 'id 8 4' 'precise 16 16' 'wide 32 16' 'total: 64 '; do grep -qF "$line" described; done
}

@test "every path that is printed is accepted" {
    hide_the_driver
    local paths
    paths=$(coalesce-advise "$data/body.cuh" --struct body --describe | awk 'NR > 1 && $1 !~ /:$/ { print $1 }' | paste -sd,)
    [[ $paths == *,either.pair\[2\],*,charge,* ]]
    exits 0 Predicted coalesce-advise "$data/body.cuh" --struct body --n 999 --kernel "k:read=$paths"
}

@test "a slice has both its ends" {
    hide_the_driver
    echo 'struct s { float color[16]; };' >s.h
    advise_in_c s.h --struct s --kernel 'k:read=color[0..8]' >answer
    grep -Eq '^soa +36 B' answer
    exits 2 'color[15]' advise_in_c s.h --struct s --kernel 'k:read=color[8..16]'
}

@test "a struct beside main needs its flags and brings no second main" {
    exits 2 -rdc=false coalesce-advise "$programs/program.cu" --struct droplet --describe
    grep -q 'program.cu(2): error' <(head -n 1 said)
    exits 0 'total: 32 ' coalesce-advise "$programs/program.cu" --struct droplet --describe --layout soa --emit emitted.h -- -rdc=true
    sed 's/^int main() {}/#include "emitted.h"\nint main() { return droplet_bytes(1) != 8192; }/' "$programs/program.cu" >ported.cu
    compile_cuda -std=c++17 -rdc=true ported.cu -o ported
    ./ported
}

@test "flags come from the command line or compile commands" {
    mkdir 'a folder' built
    echo 'typedef short length;' >'a folder/length.h'
    echo 'static_assert(__cplusplus > 201703); struct s { length v[COUNT]; };' >s.cuh
    exits 0 'total: 6 ' coalesce-advise s.cuh --struct s --describe -- -std=c++20 -include 'a folder/length.h' -DCOUNT=3
    cat >built/compile_commands.json <<END
[{"directory": "$PWD/built", "file": "../host.c", "arguments": ["cc", "-DCOUNT=1"]},
 {"directory": "$PWD/built", "file": "../main.cu", "command": "nvcc -I'../a folder' -include length.h -DCOUNT=5 -std=c++20 -c ../main.cu -o main.o"}]
END
    exits 0 'total: 10 ' coalesce-advise s.cuh --struct s --describe --compile-commands built
    # shellcheck disable=SC2016
    echo '[{"directory": ".", "file": "a.cu", "command": "nvcc -DX=$(touch pwned)"}]' >shell.json
    exits 2 'needs a shell' coalesce-advise s.cuh --struct s --describe --compile-commands shell.json
    exits 2 'no flag that can be passed on' coalesce-advise s.cuh --struct s --describe -- '-G;touch pwned'
    exits 2 'no compile commands' coalesce-advise s.cuh --struct s --describe --compile-commands s.cuh
    [ -z "$(find . -name pwned)" ]
}

has_size() { exits 0 "total: $1 " coalesce-advise "${@:2}"; }

write_sample() {
    printf '#pragma once\n#ifdef WIDE\ntypedef double real;\n#else\ntypedef float real;\n#endif\n%s\n' \
        'struct sample { real x, y, z; };' >"$1"
}

# entries FILE COMMAND...: a compile_commands.json.
entries() {
    printf '{"directory": ".", "file": "%s", "command": "%s"}\n' "$@" | paste -sd, | sed 's/.*/[&]/' >compile_commands.json
}

@test "the flags are those of a file that includes the header" {
    local sample=(common/sample.h --struct sample --describe --compile-commands .)
    mkdir app common
    write_sample common/sample.h
    echo 'int unrelated;' >common/log.cu
    echo '#include <sample.h>' >app/all.h
    printf '#include <generated_later.h>\n#include "all.h"\n' | tee app/solver.cu >app/view.cc
    entries common/log.cu 'nvcc -c common/log.cu' app/solver.cu 'nvcc -Iapp,common -Xcompiler=-DWIDE -c app/solver.cu'
    has_size 24 "${sample[@]}"
    grep -qF 'entry 2 (app/solver.cu)' said
    entries app/solver.cu 'ccache nvcc -Icommon -DFOO,WIDE -c app/solver.cu' app/view.cc 'g++ -Icommon -DFOO=1,WIDE -c app/view.cc'
    exits 2 'one of 24 bytes in entry 1 (app/solver.cu), and one of 12 in entry 2' coalesce-advise "${sample[@]}"
    has_size 12 "${sample[@]}" --entry app/view.cc
    exits 2 'has no entry 3' coalesce-advise "${sample[@]}" --entry 3
    entries common/log.cu 'nvcc -c common/log.cu'
    exits 0 'warning: no file in' coalesce-advise "${sample[@]}"
}

@test "typed flags are nvccs and nothing is left behind" {
    write_sample sample.h
    mkdir temporary
    export TMPDIR=$PWD/temporary
    has_size 24 sample.h --struct sample --describe -- -DFOO,WIDE
    has_size 12 sample.h --struct sample --describe -- -Xcompiler -gsplit-dwarf,-fdebug-types-section
    has_size 24 sample.h --struct sample --describe -D FOO,WIDE -- -x c
    rmdir temporary
}

@test "folders are searched in the compilers order" {
    mkdir one two
    echo '#define FOUND 1' >one/found.h
    echo '#define FOUND 2' >two/found.h
    echo '#error this hides the header of the system' >two/stdint.h
    local name flags size
    for name in '<found.h>' '"found.h"'; do
        printf '#include %s\nstruct s { char bytes[FOUND]; };\n' "$name" >s.h
        for flags in '-Ione -Itwo -isystem one' '-Ione -iquote two' '-idirafter one -isystem two' \
            '-iquote one -Itwo -isystem one' '-Ione -isystem two -idirafter one' \
            '-idirafter one -isystem one -isystem two'; do
            read -ra flags <<<"$flags"
            size=$("$host_cc" "${flags[@]}" -E -dM s.h | sed -n 's/^#define FOUND //p')
            has_size "$size" s.h --struct s --describe -- -x c "${flags[@]}"
        done
    done
    printf '#include <stdint.h>\n#include <found.h>\nstruct s { int8_t bytes[FOUND]; };\n' >s.cuh
    has_size 2 s.cuh --struct s --describe -- -Xcompiler -iquote,one,-idirafter,two
}

@test "flags for the preprocessor count last" {
    echo 'struct s { char bytes[BYTES]; };' >s.cuh
    has_size 3 s.cuh --struct s --describe -- '-Xcompiler=-Wp\,-DBYTES=3' -UBYTES
    has_size 5 s.cuh --struct s --describe -- -Xcompiler -Xpreprocessor,-DBYTES=5 -UBYTES
}

# The advisor and nvcc each get the same flags. Each macro sets one bit of the struct's size.
@test "random flags give the size that nvcc gives" {
    mkdir low high
    echo '#define FOUND 0' >low/found.h
    echo '#define FOUND 16' >high/found.h
    echo '#define C' >forced.h
    echo '-DA,B=2 -Xcompiler "-UC -DD"' >nvcc.rsp
    echo '-DC -UD' >host.rsp
    {
        printf '#include <found.h>\nstruct s {\nchar first[1 + FOUND];\n'
        printf '#if %s\nchar %s;\n#endif\n' 'defined A' 'a[1]' 'B == 2' 'b[2]' 'defined C' 'c[4]' 'defined D' 'd[8]' \
            'defined __OPTIMIZE__' 'o[32]' 'defined __CUDACC_RDC__' 'r[64]' 'defined _OPENMP' 'p[128]'
        echo '};'
    } >s.cuh
    printf '#include "s.cuh"\n__device__ char size[sizeof(s)];\n' >size.cu
    local flags size choices=(-DA '-D A' '-DZ,A' -UA '-U Z,A' '--define-macro=B=2,C' '--undefine-macro B' '-D=D' '-UC,D'
        -Xcompiler=-DA '-Xcompiler -UA,-DD' '--compiler-options -DC,-fopenmp' '-Xcompiler=-Wp\,-DD' '-Xcompiler @host.rsp'
        '--options-file nvcc.rsp' '-optf=nvcc.rsp' -Ihigh '-I low,high' -Xcompiler=-Ihigh '-isystem high'
        '-include forced.h' '-Xcompiler -isystem,high' '-Xcompiler=-idirafter,high'
        -Xcompiler=-O2 -rdc=true -arch=sm_90a '-Xcompiler -gsplit-dwarf' -Xcompiler=-fdebug-types-section -lineinfo)
    RANDOM=19
    for ((round = 0; round < $(breadth 4 40); round++)); do
        flags=()
        for ((k = 0; k < 7; k++)); do
            choice=${choices[RANDOM % ${#choices[@]}]}
            [[ " ${flags[*]} " == *" $choice "* ]] || read -ra flags <<<"${flags[*]} $choice"
        done
        flags+=(-isystem low)
        compile_cuda "${flags[@]}" -ptx size.cu
        size=$(sed -n 's/.* size\[\([0-9]*\)\].*/\1/p' size.ptx)
        if ((round % 2)); then
            entries size.cu "nvcc ${flags[*]//\\/\\\\\\\\} -c size.cu"
            has_size "$size" s.cuh --struct s --describe --compile-commands .
        else
            has_size "$size" s.cuh --struct s --describe -- "${flags[@]}"
        fi
    done
}

@test "a struct that differs on the device is refused" {
    sides() { printf '#if %s\nstruct s { %s; };\n#else\nstruct s { %s; };\n#endif\n' "$@" >s.cuh; }
    sides 'defined __CUDA_ARCH__' 'float x, y, z' 'double x, y, z'
    exits 2 '24 bytes on the host and 12 on the device' coalesce-advise s.cuh --struct s --describe
    sides 'defined __CUDA_ARCH_FEAT_SM90_ALL' 'float y, x' 'float x, y'
    exits 2 'its x lies elsewhere' coalesce-advise s.cuh --struct s --describe -- -gencode=arch=compute_90a,code=sm_90a
}

@test "a header is read as c only if it is the same struct" {
    with_cxx() { printf '#ifdef __cplusplus\n%s\n#endif\nstruct cell { double class;\n#ifdef __cplusplus\n%s\n#endif\n};\n' "$@" >cell.h; }
    with_cxx '#include "missing_helper.hpp"' 'helper extra;'
    exits 2 'missing_helper.hpp: No such file' coalesce-advise cell.h --struct cell --describe
    has_size 8 cell.h --struct cell --describe -- -x c
    with_cxx '' 'int extra;'
    exits 2 'cell.h:6 is in only one' coalesce-advise cell.h --struct cell --describe
    with_cxx '#define EVERYWHERE __host__ __device__' ''
    has_size 8 cell.h --struct cell --describe
}

@test "no file that was read is replaced" {
    mkdir 'a "folder"'
    echo 'typedef int length;' >'a "folder"/length.h'
    echo '-DFOO' >flags.rsp
    printf '#include <length.h>\nstruct s { length v; };\n' >s.h
    for file in 'a "folder"/length.h' flags.rsp; do
        cp "$file" before
        exits 2 'is read along with s.h' advise_in_c s.h --struct s -I 'a "folder"' --layout soa --emit "$file" --force -- @flags.rsp
        exits 2 'is read along with s.h' advise_in_c s.h --struct s -I 'a "folder"' --kernel k:read=v -o "$file" --force -- @flags.rsp
        cmp "$file" before
    done
}

@test "a header that would not compile is not written" {
    printf '#pragma pack(1)\nstruct torn { char a; int b __attribute__((aligned(16))); };\n' >torn.h
    exits 1 'lay out torn differently' coalesce-advise torn.h --struct torn --layout soa --emit emitted.h
    [ ! -e emitted.h ]
}

@test "what is too large is refused quickly" {
    exits 2 'limit of 8192 bytes' timeout 60 coalesce-advise "$data/structs.cuh" --struct hollow --describe
    echo 'struct many { float a[257]; };' >many.h
    exits 2 'limit of 256 scalars' advise_in_c many.h --struct many --describe
}

write_point() {
    printf '%s\n' '#ifdef __CUDACC__' '#define WHOLE __align__(16)' '#else' '#define WHOLE' '#endif' \
        'struct WHOLE point { float a, b, c; };' >point.h
}

@test "nvcc may have a launcher and a stale one stops the reading" {
    local point=(point.h --struct point --describe)
    write_point
    printf '#!/bin/sh\nexec "$@"\n' >launcher
    chmod +x launcher
    NVCC="./launcher $NVCC" CXX="./launcher $host_cxx" has_size 16 "${point[@]}"
    for stale in /gone/nvcc './launcher /gone/nvcc' false true; do
        NVCC=$stale exits 1 "NVCC is '$stale'" coalesce-advise "${point[@]}"
    done
    NVCC=/gone/nvcc has_size 12 "${point[@]}" -- -x c
}

@test "an unusable entry matters only if it includes the header" {
    local point=(point.h --struct point --describe --compile-commands compile_commands.json)
    write_point
    echo '#include "point.h"' | tee user.cu >user.cc
    touch other.cu
    for unusable in 'cd . && nvcc -c other.cu' 'nvcc @gone.rsp -c other.cu' 'nvcc -D=1 -c other.cu -I'; do
        entries other.cu "$unusable" user.cu 'nvcc -c user.cu'
        has_size 16 "${point[@]}"
    done
    entries user.cu 'cd . && nvcc -c user.cu'
    exits 2 'needs a shell' coalesce-advise "${point[@]}"
    entries user.cc 'g++ -std=gnu++23 -c user.cc' user.cu 'nvcc -gencode arch=compute_35,code=sm_35 -c user.cu'
    has_size 16 "${point[@]}"
}
