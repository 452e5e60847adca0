#!/usr/bin/env bats
# coalesce-advise as far as it needs no GPU: reading headers, and the headers that it writes.
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

awkward=$data/awkward.cuh
advise() { coalesce-advise "$@"; }
describe() { advise --describe "$@" | awk 'NR > 1 && !/^hole/ { print $1, $2, $3 }'; }

@test "random structs match offsetof and survive every kind of layout" {
    local seed=0 language=()
    for layout in aos aligned sorted reordered aos16 members soa aosoa8; do
        "$bin/tests/random_struct" $((++seed)) >subject.h
        ((seed <= 2)) || language=(-- -x c)
        describe subject.h --struct subject --emit emitted.h --layout $layout "${language[@]}" | sed '/^Wrote/,$d' >described
        compile_c "$programs/round_trip.c" -o round_trip
        ./round_trip >expected
        diff described expected
    done
}

@test "splits survive too" {
    printf '%s\n' 'struct subject { char first; float a[5]; double b; short c[2][2]; };' \
        '#define SCALARS(X) X(first) X(a[0]) X(a[1]) X(a[2]) X(a[3]) X(a[4]) X(b) X(c[0][1]) X(c[1][0]) X(c[1][1])' >subject.h
    for layout in split split-mixed for-k-tiled; do
        advise_in_c subject.h --struct subject --n 999 --kernel 'k:read=a[1],a[3],c[1];write=b' \
            --kernel 'l:read=a[3],first;order=random' --emit emitted.h --layout $layout
        compile_c "$programs/round_trip.c" -o round_trip
        ./round_trip
    done
}

@test "classes are read and accessed by name" {
    describe "$awkward" --struct 'shapes::Derived<double>' --emit emitted.h --layout aosoa32 >described
    diff <(sed '/^Wrote/,$d' described) - <<'END'
id 0 2
Base::weight 4 4
weight 8 8
lanes[0] 16 1
lanes[1] 17 1
corners[0].u 20 4
corners[0].v 24 4
corners[1].u 28 4
corners[1].v 32 4
name 40 8
pair.x 48 2
pair.y 50 2
mode 52 1
live 53 1
hidden 56 4
total: 64 bytes,
END
    compile_cuda -Werror all-warnings -I. "$programs/accessors.cu" -o accessors
    ./accessors
}

@test "the example kernels get vector loads from the emitted header" {
    advise_in_c "$root/examples/gaussian.h" --struct gaussian --n 999 --kernel cull:read=position,opacity \
        --kernel 'shade:read=position,color;order=random' --emit gaussian_layout.h --layout for-cull
    compile_cuda -O3 -ptx -I. "$root/examples/splat.cu" -o splat.ptx
    [ "$(sed -n '/entry.*cull.*gaussian_view/,/^}/p' splat.ptx | grep -o 'ld.global.[v0-9]*')" = ld.global.v4 ]
}

@test "a changed struct fires an assertion" {
    echo 'typedef struct { _Alignas(8) float x, class; _Bool on; } point;' >point.h
    advise_in_c point.h --struct point --emit emitted.h --layout soa
    echo '#include "emitted.h"' >use.c
    compile_c -c use.c
    for change in 's/float/int/' 's/x, class/class, x/' 's/on;/on; double more;/'; do
        cp point.h kept.h
        sed -i "$change" point.h
        exits 1 'the struct has changed' compile_c -c use.c
        mv kept.h point.h
    done
}

@test "mistakes list the real choices" {
    local beam=("$root/examples/beam_particle.h" --struct beam_particle) many=()
    exits 2 'it has x, y, t, px' advise_in_c "${beam[@]}" --kernel k:read=z
    exits 2 'read, write, order, fma or weight' advise_in_c "${beam[@]}" --kernel k:reed=x
    exits 2 'above 0' advise_in_c "${beam[@]}" --kernel 'k:read=x;weight=nan'
    exits 2 'near:' advise_in_c "${beam[@]}" --kernel 'k:read=x;order=near:0'
    exits 2 'fma' advise_in_c "${beam[@]}" --kernel 'k:read=x;fma=-1'
    exits 2 'touches nothing' advise_in_c "${beam[@]}" --kernel k:order=random
    exits 2 'aos, aligned' advise_in_c "${beam[@]}" --kernel k:read=x --current best
    exits 2 'origin.x, origin.y, origin.z' advise "$root/examples/ray.cuh" --struct render::Ray --kernel k:read=origin.w
    for k in {0..32}; do many+=(--kernel "k$k:read=x"); done
    exits 2 'limit of 32 kernels' advise_in_c "${beam[@]}" "${many[@]}"
}

@test "without a gpu it predicts and gives no times" {
    hide_the_driver
    exits 0 'a prediction, not a measurement' advise_in_c "$root/examples/beam_particle.h" --struct beam_particle \
        --kernel 'drift:read=x,y,t,px,py,pt;write=x,y,t' --emit emitted.h
    lacks -E '[0-9] (ms|µs)' said
    grep -Eq '^soa +72 B' said
    [ -s emitted.h ]
}

@test "paths and macros reach no shell" {
    # shellcheck disable=SC2016
    local odd='a "b" $(touch pwned) `touch pwned`;'
    mkdir "$odd" "$odd/more"
    echo 'typedef short length;' >"$odd/more/length.h"
    printf '#include <length.h>\nstruct s { length v[COUNT]; };\n' >"$odd/$odd.h"
    TMPDIR=$PWD exits 0 'v[2]' advise "$odd/$odd.h" --struct s -I "$odd/more" -D COUNT=3 -D "UNUSED=$odd" --describe
    [ -z "$(find . -name pwned -o -name 'coalesce-*')" ]
}

@test "no file of the user is overwritten" {
    echo 'struct s { int x; };' | tee s.h >other.h
    exits 2 'being read' advise s.h --struct s --emit s.h --layout soa --force
    exits 2 --force advise s.h --struct s --emit other.h --layout soa
    exits 2 --force advise s.h --struct s --kernel k:read=x -o other.h
    cmp s.h other.h
    cp "$data/released/h100-1.0.csv" results.csv
    exits 2 'the results in' advise s.h --struct s --emit results.csv --layout soa --force
    exits 2 'same file' advise s.h --struct s --kernel k:read=x -o new --emit ./new
    [ ! -e new ]
}

@test "an interrupt leaves no temporary folder" {
    mkdir temporary
    echo 'struct s { int x; };' >s.h
    # shellcheck disable=SC2016 # the mock expands these
    printf '#!/bin/sh\n[ $1 != --version ] || exec echo Cuda compilation tools\necho >probe.o\nkill -$SIGNAL $PPID\nexec sleep 20\n' >slow-nvcc
    chmod +x slow-nvcc
    # timeout also restores a signal that the caller ignores, as nohup does.
    for signal in INT TERM HUP; do
        SIGNAL=$signal NVCC=$PWD/slow-nvcc TMPDIR=$PWD/temporary exits $((128 + $(kill -l $signal))) '' \
            timeout --foreground 15 coalesce-advise s.h --struct s --describe
        [ -z "$(ls -A temporary)" ]
    done
}
