#!/usr/bin/env bash
# cuda.sh QUESTION: what the build and set-up need to know about the GPU and the toolkit of $NVCC.
# NVCC, CXX and CC may each have a launcher before the compiler, as in 'ccache nvcc'.
#   include, lib   the runtime's folders
#   host           a C++ compiler that this nvcc accepts; fails if there is none
#   newest-gcc     the newest major version of gcc that it accepts
#   gpu            the compute capability of cuda:$GPU, as 90; nothing if there is no such GPU
#   arch           the target for that GPU
#   tool FILE      the path of a header or library of CUPTI or the Sanitizer API; fails if there is none
#   release        as 13.0
#   check          fails with one sentence if this toolkit, or $CXX with it, cannot build
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=scripts/launchers.sh
source "$here/launchers.sh"
read -ra nvcc <<<"${NVCC:-nvcc}"
read -ra cc <<<"${CC:-cc}"
nvcc_program=$(program_in "${NVCC:-nvcc}")
cxx_program=$(program_in "${CXX:-}")

refuse() {
    echo "$*" >&2
    exit "${status:-1}"
}

release() { "${nvcc[@]}" --version | sed -n 's/.*release \([0-9]*\.[0-9]*\).*/\1/p'; }

# Toolkits differ in where they keep things, but nvcc knows.
folder_with() {
    local folder searched
    mapfile -t searched < <("${nvcc[@]}" --dryrun -ccbin "${cxx_program:-g++}" -x cu /dev/null 2>&1 |
        grep -o -- "\"$1[^\"]*\"" | tr -d '"')
    for folder in "${searched[@]}" "$1/usr/include" "$1/usr/lib/$(uname -m)-linux-gnu"; do
        if [ -e "${folder#"$1"}/$2" ]; then
            realpath --relative-base="$here/.." "${folder#"$1"}"
            return
        fi
    done
}

# In the toolkit, where Debian and Ubuntu put it, or where set-up has. A path inside this tree is
# relative to it, so that a space in the tree's own path never reaches make.
find_tool() {
    local top
    top=$(dirname "$(realpath "$(command -v "$nvcc_program")")")/..
    find -L "$top"/{include,lib,lib64,targets,extras/CUPTI,compute-sanitizer,lib/nvidia-cuda-toolkit,lib/*-linux-gnu} \
        "$here/../.deps/tools-$(release)"/nvidia -maxdepth 4 \( -name "$1" -o -name "$1.[0-9][0-9]" \) -print0 -quit 2>/dev/null |
        xargs -r0 realpath -s --relative-base="$here/.." | grep . || [ "${PIPESTATUS[2]}" = 0 ]
}

accepts() { command -v "$1" >/dev/null && "${nvcc[@]}" -ccbin "$1" -E -x cu /dev/null >/dev/null 2>&1; }

choose_host() {
    local compiler
    for compiler in g++ g++-{15..9} "$(dirname "$(command -v "$nvcc_program")")"/*-g++ "$here"/../.deps/conda/bin/*-g++; do
        if accepts "$compiler"; then
            compiler=$(command -v "$compiler")
            # Make cannot pass on a path with a space. Set-up's own folders are on the PATH.
            if [[ $compiler == *' '* ]]; then echo "${compiler##*/}"; else echo "$compiler"; fi
            return
        fi
    done
    return 1
}

newest_gcc() {
    sed -n '/^#if __GNUC__ > \([0-9]*\).*/ { s//\1/p; q; }' "$(folder_with -I crt/host_config.h)/crt/host_config.h"
}

gpu_capability() (
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    "${cc[@]}" "$here/gpu.c" -ldl -o "$scratch/gpu" && "$scratch/gpu" "${GPU:-0}"
)

toolkit_for() {
    case $1 in
    100 | 101 | 120) echo "CUDA 12.8 or later" ;;
    103 | 121) echo "CUDA 12.9 or later" ;;
    88 | 110) echo "CUDA 13.0 or later" ;;
    *) echo "a newer toolkit" ;;
    esac
}

# With no GPU it is the oldest target, whose PTX runs on every later one.
choose_arch() {
    local gpu targets best
    gpu=$(gpu_capability) || true
    targets=$("${nvcc[@]}" --list-gpu-code | sed -n 's/^sm_\([0-9]*\)$/\1/p' | sort -n | awk '$1 >= 60')
    best=$(awk -v gpu="${gpu:-0}" '!best || $1 <= gpu { best = $1 } END { print best }' <<<"$targets")
    if [ -n "$gpu" ] && [ "$gpu" -lt 60 ]; then
        refuse "The GPU is sm_$gpu, and Coalesce needs sm_60 or later: choose another with CUDA_VISIBLE_DEVICES."
    elif [ -n "$gpu" ] && [ "$gpu" -lt "$best" ]; then
        refuse "CUDA $(release) cannot build for this GPU (sm_$gpu), but CUDA 12.0 to 12.9 can: pass NVCC=/path/to/its/nvcc."
    elif [ -n "$gpu" ] && [ "$gpu" != "$best" ]; then
        # Before CUDA 12.8 a bulk load is written in a way that these GPUs turn into a driver call.
        if [ "$gpu" -ge 120 ] && [ "$best" = 90 ]; then best=89; fi
        echo "CUDA $(release) does not know this GPU (sm_$gpu), so it will run code for sm_$best; $(toolkit_for "$gpu") builds its own." >&2
    fi
    echo "sm_$best"
}

check() {
    local version
    version=$(release 2>/dev/null) || version=''
    [ -n "$version" ] ||
        refuse "NVCC is '${nvcc[*]}', which does not run an nvcc: pass NVCC=/path/to/nvcc."
    [ "${version%%.*}" -ge 12 ] ||
        refuse "Coalesce needs CUDA 12.0 or later, and $nvcc_program is $version: pass NVCC=/path/to/a/newer/nvcc."
    status=3 # for set-up, which can fetch a compiler
    if [ -n "${CXX:-}" ]; then accepts "$cxx_program"; else choose_host >/dev/null; fi ||
        refuse "nvcc $version does not accept ${CXX:-any compiler here}: install g++ $(cxx_program='' newest_gcc) or older, and pass it as CXX=."
}

case $1 in
include) folder_with -I cuda_runtime_api.h ;;
lib) folder_with -L libcudart_static.a ;;
host) choose_host ;;
newest-gcc) newest_gcc ;;
gpu) gpu_capability ;;
arch) choose_arch ;;
check) check ;;
tool) find_tool "$2" ;;
release) release ;;
esac
