#!/usr/bin/env bats
# Set-up, the choice of toolkit, compiler and target, and the counters, on made-up machines.
# shellcheck disable=SC2016 # the mocks expand their own variables
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

# A machine with a shell and nothing else, apart from the mocks that a test adds.
bare_machine() {
    mkdir -p tools checkout
    cp -R "$root/scripts" checkout
    for tool in bash dirname timeout mkdir sed mktemp rm sleep grep tr uname realpath find xargs; do
        ln -s "$(command -v $tool)" tools
    done
    mock sudo 'echo sudo >>calls'
    mock id 'echo 0'
}
mock() { mkdir -p tools && printf '#!/bin/sh\n%s\n' "$2" >"tools/$1" && chmod +x "tools/$1"; }
set_up() { PATH=$PWD/tools NVCC='' CXX='' CC='' checkout/scripts/setup.sh "$@"; }

# toolkit RELEASE TARGET...: an nvcc that accepts only the compilers whose version is not 14.
toolkit() {
    mock nvcc "case \$* in
        --version) echo 'Cuda compilation tools, release $1, V$1.1' ;;
        --list-gpu-code) printf 'sm_%s\n' ${*:2} ;;
        --dryrun*) echo '\"-I$PWD/include\"' ;;
        *) [ \"\$(\$2 --version)\" != 14 ] ;;
        esac"
    mkdir -p include/crt
    echo '#if __GNUC__ > 13' >include/crt/host_config.h
}

# A driver whose GPUs have the capabilities in $GPUS.
driver() {
    "$host_cc" -shared -fPIC -x c - -o libcuda.so.1 <<'END'
#include <stdlib.h>
int cuInit(unsigned flags) { return 0; }
int cuDeviceGet(int *device, int number) {
    char *list = getenv("GPUS");
    do *device = strtol(list, &list, 10); while (number--);
    return *device == 0;
}
int cuDeviceGetAttribute(int *value, int which, int device) {
    *value = which == 75 ? device / 10 : device % 10;
    return 0;
}
END
}
target_for() { GPUS=$1 LD_LIBRARY_PATH=$PWD NVCC=$PWD/tools/nvcc "$root/scripts/cuda.sh" arch; }

@test "the target is the gpu that will be measured" {
    driver
    toolkit 13.0 75 80 86 89 90 100 120 121
    [ "$(target_for '90 61')" = sm_90 ]
    [ "$(GPU=1 target_for '75 120')" = sm_120 ]
    [ "$(target_for '')" = sm_75 ]
    exits 1 'but CUDA 12.0 to 12.9 can' target_for 70
    toolkit 12.4 50 60 70 75 80 86 89 90
    [ "$(target_for 70)" = sm_70 ]
    exits 0 'run code for sm_90; CUDA 12.8 or later' target_for 100
    exits 0 'run code for sm_89; CUDA 12.9 or later' target_for 121
    unset ARCH MAKEFLAGS
    GPUS='70 86' LD_LIBRARY_PATH=$PWD exits 0 'code=[sm_86,' make -n -C "$root" BUILD="$PWD/b" \
        NVCC="$PWD/tools/nvcc" ARGS='--quick --device cuda:1' "$PWD/b/harness/instruments.cu.o"
}

@test "an old toolkit gets one sentence before anything compiles" {
    toolkit 11.8 70
    exits 2 'needs CUDA 12.0 or later' env -u MAKEFLAGS make -s -C "$root" BUILD="$PWD/b" NVCC="$PWD/tools/nvcc" bench
    diff <(grep -v '^make' said) <(grep 'needs CUDA' said)
    [ ! -e b ]
}

@test "one host compiler is found or fetched or chosen" {
    bare_machine
    toolkit 12.4 90
    for tool in cc g++; do mock $tool 'echo 14'; done
    mock apt-get 'case $* in *install*) echo "echo 13" | /bin/tee ../tools/g++-13 >../tools/gcc-13; /bin/chmod +x ../tools/*-13 ;; esac'
    exits 0 'installing with apt, for the whole system: g++-13' set_up --system bench
    [ "$(PATH=$PWD/tools NVCC='' CXX='' CC='' "$root/scripts/compilers.sh")" = "$PWD/tools/g++-13 $PWD/tools/gcc-13" ]
    [ "$(PATH=$PWD/tools NVCC='' CXX=g++-13 CC='' "$root/scripts/compilers.sh")" = "g++-13 gcc-13" ]
    exits 1 'does not accept g++: install g++ 13' env PATH="$PWD/tools" NVCC='' CXX=g++ checkout/scripts/setup.sh bench
}

@test "a conda compiler does not move the build" {
    [ "$(env -u MAKEFLAGS BUILD=x86_64-conda-linux-gnu make -sn -C "$root" clean)" = 'rm -rf build' ]
    [ "$(env -u MAKEFLAGS BUILD=elsewhere make -sn -C "$root" clean)" = 'rm -rf elsewhere' ]
}

@test "progress counts only what is out of date" {
    local build=(env -u MAKEFLAGS make --no-print-directory -C "$root" BUILD="$PWD/b" "$PWD/b/lib/base/files.c.o")
    "${build[@]}"
    exits 0 '100% cc lib/base/program.c.o' "$root/scripts/progress.sh" "${build[@]}" "$PWD/b/lib/base/program.c.o"
}

@test "setup prints the command when it cannot fetch" {
    bare_machine
    mock dnf 'echo dnf >>calls'
    exits 1 'sudo dnf install gcc-c++ google-benchmark-devel' set_up bench
    mock apt-get 'exit 100'
    exits 1 'sudo apt-get install g++ libbenchmark-dev' set_up bench
    grep -q 'conda create.*cuda-nvcc' said
    [ ! -e checkout/calls ]
}

@test "setup says in one line that there is no network" {
    bare_machine
    mock apt-get 'echo "W: Temporary failure resolving a host" >&2; echo "E: Unable to locate package" >&2; exit 100'
    mock micromamba 'echo conda >>calls'
    exits 1 'no network to get gnuplot from; with one, run: sudo apt-get install gnuplot-nox' set_up gnuplot
    [ "$(grep -vc unpacking said)" = 1 ]
    [ ! -e checkout/calls ]
}

@test "setup waits for the locks of apt" {
    bare_machine
    mock apt-get 'echo "$*" >>calls; [ -e waited ] && exit; : >waited; echo "E: Could not get lock" >&2; exit 100'
    exits 1 'waiting up to' set_up gnuplot
    [ "$(grep -c update checkout/calls)" = 2 ]
    grep -q 'DPkg::Lock::Timeout=300.* install' checkout/calls
}

@test "setup asks for no toolkit newer than the driver" {
    bare_machine
    mock nvidia-smi 'echo "| NVIDIA-SMI 610.43   KMD Version: 610.43   CUDA UMD Version: 13.3 |"'
    mock micromamba 'echo "$*" >>calls'
    exits 1 'installing from conda-forge' set_up bench
    grep -q 'cuda-version<=13.3' checkout/calls
}

@test "setup uses no network when nothing is missing" {
    bare_machine
    toolkit 13.0 90
    for tool in cc g++; do mock $tool 'exit 0'; done
    mock apt-get 'echo apt >>calls'
    set_up bench
    [ ! -e checkout/calls ]
}

# counters_with DRAM_PREFIX VALUE [STORES]: one case under an ncu that has that name and value for DRAM's bytes.
counters_with() {
    mock ncu "[ \$1 != --query-metrics ] || exec echo ${1}_read
        while [ \$# -gt 1 ]; do
            case \$1 in --metrics) names=\$2 ;; --log-file) log=\$2 ;; esac
            shift
        done
        printf '\"ID\",\"%s\"\n\"0\",\"10\",\"1,000\",\"${3:-40}\",\"$2\",\"$2\"\n' \"\$(echo \$names | sed 's/,/\",\"/g')\" >\$log
        echo \$names >names
        printf 'experiment,workload,note,model_load_sectors,model_store_sectors,model_dram_bytes\nwidth,sequential,verified,1100,${3:-40},2000\n' >\$1"
    rm -f counters.csv
    PATH=$PWD/tools:$PATH "$root/scripts/counters.sh" counters.csv
}

@test "a missing counter is an empty cell and no perfect fit" {
    exits 0 '10.00% off in sectors, and not checked in' counters_with dram__bytes n/a
    grep -q 'gave no dram__bytes_read.sum' said
    [ -z "$(column dram_error_percent counters.csv)" ]
    exits 0 'at most 25.0% off in sequential' counters_with dram__bytes_op 800
    grep -q dram__bytes_op_write names
    exits 0 '10.00% off in sectors' counters_with dram__bytes 800 0
    [ "$(column store_error_percent counters.csv)" = 0.00 ]
}

@test "root gets packages in the tree and only make deps installs them" {
    bare_machine
    mock apt-get 'echo "$*" >>calls'
    exits 1 'unpacking into .deps/apt: gnuplot-nox' set_up gnuplot
    grep -q -- 'install .*--download-only' checkout/calls
    lacks -P 'install (?!.*--download-only)' checkout/calls
    exits 1 'for the whole system: gnuplot-nox' set_up --system gnuplot
    grep -q -- 'install -y --no-remove' <(tail -n 1 checkout/calls)
    [ "$(grep -c -- --system "$root/Makefile")" = 1 ]
    grep -q -- --system <(env -u MAKEFLAGS make -n -C "$root" deps)
}

# A copy of the tree whose path has a space, as $tree.
copy_the_tree() {
    tree="$PWD/my projects/coalesce"
    mkdir -p "$tree"
    cp -R "$root"/{Makefile,scripts,include,lib,harness,kernels,tools} "$tree"
    unset MAKEFLAGS BUILD NVCCFLAGS
}

@test "the compilers may have a launcher" {
    copy_the_tree
    printf '#!/bin/sh\necho "$1" >>launched\nexec "$@"\n' >"$tree/launcher"
    chmod +x "$tree/launcher"
    make -C "$tree" CXX="./launcher $host_cxx" NVCC="./launcher $NVCC" build/harness/{sampler.cc.o,instruments.cu.o}
    grep -qxF "$host_cxx" "$tree/launched"
    grep -qxF "${NVCC%% *}" "$tree/launched"
    exits 2 "NVCC is '/gone/nvcc'" make -C "$tree" NVCC=/gone/nvcc bench
}

@test "the patch builds under a path with a space and the headers as deep as CUDA 13.4 has them" {
    local header release
    header=$(cd "$root" && realpath "$(scripts/cuda.sh tool sanitizer.h)")
    release=$("$root/scripts/cuda.sh" release)
    copy_the_tree
    mkdir -p "$tree/.deps/tools-$release/nvidia/cu13/compute-sanitizer"
    cp -RL "$(dirname "$header")" "$tree/.deps/tools-$release/nvidia/cu13/compute-sanitizer/include"
    mkdir toolkit
    mock nvcc "exec $(command -v "${NVCC##* }") \"\$@\""
    mv tools toolkit/bin
    exits 0 .deps/tools- env NVCC="$PWD/toolkit/bin/nvcc" "$tree/scripts/cuda.sh" tool sanitizer.h
    make -C "$tree" NVCC="$PWD/toolkit/bin/nvcc" build/tools/trace/patch.fatbin
}
