#!/usr/bin/env bash
# setup.sh bench|report|advise|gnuplot|test...: gets what those need and this machine lacks.
# As root it uses apt. Otherwise it puts Debian's packages, or conda-forge's, into .deps/.
# It never calls sudo, and uses no network if nothing is missing.
set -uo pipefail
cd "$(dirname "$0")/.." || exit 1
apt_root=$PWD/.deps/apt conda_root=$PWD/.deps/conda
PATH=$apt_root/usr/bin:$PATH:$conda_root/bin

declare -A needs=([bench]="c++ nvcc benchmark" [report]="cc libcsv" [advise]="c++ nvcc benchmark libdw"
    [gnuplot]=gnuplot [test]=cmocka)
declare -A header=([benchmark]=benchmark/benchmark.h [libcsv]=csv.h [libdw]=elfutils/libdw.h [cmocka]=cmocka.h)
# shellcheck disable=SC2034 # find_missing reads it by name
declare -A from_apt=([cc]=gcc [c++]=g++ [benchmark]=libbenchmark-dev [libcsv]=libcsv-dev [libdw]=libdw-dev
    [cmocka]=libcmocka-dev [gnuplot]=gnuplot-nox)
declare -A from_conda=([nvcc]="cuda-nvcc cuda-nvrtc-dev cuda-cudart-static cuda-cccl" [benchmark]=benchmark
    [libdw]=elfutils [cmocka]=cmocka [gnuplot]=gnuplot)

has() {
    case $1 in
    cc) command -v "${CC:-cc}" ;;
    c++) command -v "${CXX:-g++}" ;;
    nvcc) command -v "${NVCC:-nvcc}" || command -v nvcc ;;
    gnuplot) gnuplot --version ;;
    *)
        # shellcheck disable=SC2086 # CPPFLAGS is a list
        printf '#if !__has_include(<%s>)\n#error\n#endif\n' "${header[$1]}" |
            "${CC:-cc}" ${CPPFLAGS:-} -I"$apt_root/usr/include" -I"$conda_root/include" -E -
        ;;
    esac >/dev/null 2>&1
}

# Sets `missing`, and `packages` to their names in the table $1.
find_missing() {
    local -n table=$1
    local goal need
    missing=() packages=()
    for goal in "${goals[@]}"; do
        for need in ${needs[$goal]}; do
            if [[ " ${missing[*]} " == *" $need "* ]] || has "$need"; then continue; fi
            missing+=("$need")
            read -ra packages <<<"${packages[*]} ${table[$need]:-}"
        done
    done
}

# Short waits: a GPU box often has no network.
apt=(apt-get -qq -o Acquire::Retries=0 -o Acquire::http::Timeout=8 -o Acquire::https::Timeout=8)

install_with_apt() {
    timeout 60 "${apt[@]}" update
    DEBIAN_FRONTEND=noninteractive "${apt[@]}" install -y --no-install-recommends "$@"
}

unpack_with_apt() {
    local state=$PWD/.deps/state package link
    mkdir -p "$state/lists/partial" "$state/archives/partial" "$apt_root"
    apt+=(-o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state" -o Debug::NoLocking=1)
    timeout 60 "${apt[@]}" update
    "${apt[@]}" install -y --no-install-recommends --download-only "$@" || return
    for package in "$state"/archives/*.deb; do dpkg-deb -x "$package" "$apt_root" || return; done
    # A -dev package links to its library, which may be one that the system already has.
    for link in "$apt_root"/usr/lib/*/*.so; do
        [ -e "$link" ] || [ ! -L "$link" ] ||
            ln -sf "$(dirname "${link#"$apt_root"}")/$(basename "$(readlink "$link")")" "$link"
    done
    [ -e "$apt_root/usr/bin/gnuplot-nox" ] || return 0
    # shellcheck disable=SC2016 # the wrapper expands these
    printf '#!/bin/sh\nusr=$(dirname "$0")/..\nLD_LIBRARY_PATH=$(echo "$usr"/lib/*-linux-gnu) exec "$usr/bin/gnuplot-nox" "$@"\n' \
        >"$apt_root/usr/bin/gnuplot"
    chmod +x "$apt_root/usr/bin/gnuplot"
}

install_with_conda() {
    local client action=create driver
    client=$(command -v micromamba || command -v mamba || command -v conda) || return
    [ ! -d "$conda_root/conda-meta" ] || action=install
    # A toolkit newer than the driver would build programs that cannot run.
    driver=$(nvidia-smi 2>/dev/null | sed -n 's/.*CUDA Version: \([0-9.]*\).*/\1/p')
    [[ $* != *cuda-nvcc* || -z $driver ]] || set -- "$@" "cuda-version<=$driver"
    timeout 1800 "$client" "$action" -q -y -p "$conda_root" --override-channels -c conda-forge "$@"
}

goals=("$@")
find_missing from_apt
[ ${#missing[@]} -gt 0 ] || exit 0
echo "setup: getting ${missing[*]}" >&2
if [ ${#packages[@]} -gt 0 ] && command -v apt-get >/dev/null; then
    if [ "$(id -u)" = 0 ]; then install_with_apt "${packages[@]}"; else unpack_with_apt "${packages[@]}"; fi >&2
fi
find_missing from_conda
[ ${#packages[@]} = 0 ] || install_with_conda "${packages[@]}" >&2

find_missing from_apt
[ ${#missing[@]} -gt 0 ] || exit 0
{
    echo "setup: could not get ${missing[*]}. Run this, and then make again:"
    [ ${#packages[@]} = 0 ] || echo "  sudo apt-get install ${packages[*]}"
    has nvcc || [[ " ${missing[*]} " != *" nvcc "* ]] ||
        echo "  conda create -p .deps/conda -c conda-forge ${from_conda[nvcc]}   # or pass NVCC=/path/to/nvcc"
} >&2
exit 1
