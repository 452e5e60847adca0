#!/usr/bin/env bash
# setup.sh [--system] bench|report|advise|trace|gnuplot|test...: gets what those need and this machine
# lacks. It puts Debian's packages, or conda-forge's, into .deps/ and changes nothing else. Only with
# --system does it install with apt. It never calls sudo, and uses no network if nothing is missing.
set -uo pipefail
cd "$(dirname "$0")/.." || exit 1
# shellcheck source=scripts/launchers.sh
source scripts/launchers.sh
system_wide=''
if [ "${1:-}" = --system ]; then
    system_wide=yes
    shift
fi
apt_root=$PWD/.deps/apt conda_root=$PWD/.deps/conda
PATH=$apt_root/usr/bin:$PATH:$conda_root/bin
lock_seconds=300

declare -A needs=([bench]="c++ nvcc benchmark" [report]="cc libcsv jansson" [advise]="c++ nvcc benchmark libdw jansson libcsv"
    [trace]="c++ nvcc libdw jansson" [gnuplot]=gnuplot [test]="bats cmocka eigen glm locales python3")
declare -A header=([benchmark]=benchmark/benchmark.h [libcsv]=csv.h [libdw]=elfutils/libdw.h [cmocka]=cmocka.h
    [jansson]=jansson.h [eigen]=eigen3/Eigen/Core [glm]=glm/glm.hpp)
# shellcheck disable=SC2034 # find_missing reads these by name
declare -A from_apt=([cc]=gcc [c++]=g++ [benchmark]=libbenchmark-dev [libcsv]=libcsv-dev [libdw]=libdw-dev
    [cmocka]=libcmocka-dev [jansson]=libjansson-dev [gnuplot]=gnuplot-nox [eigen]=libeigen3-dev [glm]=libglm-dev
    [bats]=bats [locales]=locales [python3]=python3) \
    from_dnf=([cc]="gcc libasan libubsan" [c++]=gcc-c++ [benchmark]=google-benchmark-devel [libcsv]=libcsv-devel
    [libdw]=elfutils-devel [cmocka]=libcmocka-devel [jansson]=jansson-devel [gnuplot]=gnuplot [eigen]=eigen3-devel
    [glm]=glm-devel [bats]=bats [locales]=glibc-locale-source [python3]=python3)
declare -A from_conda=([nvcc]="cuda-nvcc cuda-nvrtc-dev cuda-cudart-static cuda-cccl" [benchmark]=benchmark
    [libdw]=elfutils [cmocka]=cmocka [jansson]=jansson [gnuplot]=gnuplot [eigen]=eigen=3.4 [glm]=glm [bats]=bats-core
    [python3]=python)

say() { echo "setup: $*" >&2; }
toolkit() { scripts/cuda.sh "$@"; }

# An unpacked compiler may lack the system's headers, so being there is not enough.
compiles() { "$(program_in "$2")" -x "$1" -fsyntax-only - <<<'#include <stdio.h>'; }

has() {
    case $1 in
    cc) compiles c "${CC:-cc}" ;;
    c++) compiles c++ "${CXX:-g++}" ;;
    nvcc) [[ ${NVCC:-nvcc} != nvcc ]] || command -v nvcc ;; # the check below judges one that was named
    gnuplot | bats | python3) "$1" --version ;;
    locales) [[ -e /usr/share/i18n/locales/de_DE || -e $apt_root/usr/share/i18n/locales/de_DE ]] ;;
    *)
        # shellcheck disable=SC2086 # CC and CPPFLAGS are lists
        ${CC:-cc} ${CPPFLAGS:-} -I"$apt_root/usr/include" -I"$conda_root/include" -idirafter /usr/include -E - \
            <<<"#if !__has_include(<${header[$1]}>)"$'\n#error\n#endif'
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

# Short waits for the network, which a GPU box often lacks, and a long one for apt's lock, which
# a fresh one often holds.
apt=(apt-get -qq -o Acquire::Retries=0 -o Acquire::http::Timeout=8 -o Acquire::https::Timeout=8
    -o "DPkg::Lock::Timeout=$lock_seconds")
offline=''

# apt does not wait for the lock on its lists by itself.
update_lists() {
    local said status waited
    for ((waited = 0; ; waited += 2)); do
        said=$(LC_ALL=C timeout 60 "${apt[@]}" update 2>&1)
        status=$?
        if [[ $said != *"Could not get lock"* ]] || ((waited >= lock_seconds)); then break; fi
        ((waited > 0)) || say "waiting up to $lock_seconds s for another program to release apt's lock"
        sleep 2
    done
    [[ $status == 124 || $said =~ resolv|connect|unreachable ]] && offline=yes
    [[ -z $offline && $status != 0 ]] && echo "$said" >&2
    return 0
}

# One source that cannot be reached does not keep the others from serving.
apt_get() {
    if [ -n "$offline" ]; then
        "${apt[@]}" "$@" >/dev/null 2>&1 && offline=''
    else
        "${apt[@]}" "$@" >&2
    fi
}

install_with_apt() {
    say "installing with apt, for the whole system: $*"
    update_lists
    DEBIAN_FRONTEND=noninteractive apt_get install -y --no-remove --no-install-recommends "$@"
}

unpack_with_apt() {
    local state=$PWD/.deps/state package link
    say "unpacking into .deps/apt: $*"
    mkdir -p "$state/lists/partial" "$state/archives/partial" "$apt_root"
    # The system's hooks would write to its own folders, and apt's user may not reach ours.
    printf '#clear APT::Update::%s;\n' Pre-Invoke Post-Invoke Post-Invoke-Success >"$state/apt.conf"
    apt+=(-c "$state/apt.conf" -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state" -o Debug::NoLocking=1
        -o APT::Sandbox::User=root)
    update_lists
    apt_get install -y --no-install-recommends --download-only "$@" || return
    for package in "$state"/archives/*.deb; do dpkg-deb -x "$package" "$apt_root" || return; done
    # A -dev package links to its library, which may be one that the system already has.
    for link in "$apt_root"/usr/lib/{*,gcc/*/*}/*.so; do
        [ -e "$link" ] || [ ! -L "$link" ] ||
            ln -sf "/usr/lib/$(uname -m)-linux-gnu/$(basename "$(readlink "$link")")" "$link"
    done
    [ -e "$apt_root/usr/bin/gnuplot-nox" ] || return 0
    # shellcheck disable=SC2016 # the wrapper expands these
    printf '#!/bin/sh\nusr=$(dirname "$0")/..\nLD_LIBRARY_PATH=$(echo "$usr"/lib/*-linux-gnu) exec "$usr/bin/gnuplot-nox" "$@"\n' \
        >"$apt_root/usr/bin/gnuplot"
    chmod +x "$apt_root/usr/bin/gnuplot"
}

# A toolkit newer than the driver would build programs that cannot run, and CUDA 13 has no target
# below sm_75.
toolkit_limits() {
    local gpu
    nvidia-smi 2>/dev/null | sed -n 's/.*CUDA \(UMD \)\{0,1\}Version *: *\([0-9.]*\).*/cuda-version<=\2/p'
    gpu=$(toolkit gpu 2>/dev/null) && ((gpu < 75)) && echo 'cuda-version<13'
}

install_with_conda() {
    local client action=create limits=() said
    [ -z "$offline" ] || return
    client=$(command -v micromamba || command -v mamba || command -v conda) || return
    [ ! -d "$conda_root/conda-meta" ] || action=install
    [[ $* != *cuda-nvcc* ]] || mapfile -t limits < <(toolkit_limits)
    say "installing from conda-forge into .deps/conda: $* ${limits[*]}"
    said=$(timeout 1800 "$client" "$action" -q -y -p "$conda_root" --override-channels -c conda-forge \
        "$@" "${limits[@]}" 2>&1) && return
    if [[ $said =~ resolve\ host|[Cc]onnect ]]; then offline=yes; else echo "$said" >&2; fi
    return 1
}

get_with_apt() {
    command -v apt-get >/dev/null || return
    if [ -z "$system_wide" ]; then
        unpack_with_apt "$@"
    else
        [ "$(id -u)" = 0 ] && install_with_apt "$@"
    fi
}

give_up() {
    local commands=()
    if ! command -v apt-get >/dev/null && command -v dnf >/dev/null; then
        find_missing from_dnf
        [ ${#packages[@]} = 0 ] || commands+=("sudo dnf install ${packages[*]}   # on RHEL and its kin, from EPEL and CRB")
    else
        [ ${#packages[@]} = 0 ] || commands+=("sudo apt-get install ${packages[*]}")
    fi
    [[ " ${missing[*]} " != *" nvcc "* ]] ||
        commands+=("conda create -p .deps/conda -c conda-forge ${from_conda[nvcc]}   # or pass NVCC=/path/to/nvcc")
    if [ -n "$offline" ]; then
        say "there is no network to get ${missing[*]} from; with one, run: $(IFS=';' && echo "${commands[*]%%   #*}")"
    else
        say "could not get ${missing[*]}. Run this, and then make again:"
        printf '  %s\n' "${commands[@]}" >&2
    fi
    exit 1
}

# Each nvcc refuses the versions of gcc that came after it.
get_host_compiler() {
    local version
    [ -z "${CXX:-}" ] && ! toolkit host >/dev/null && version=$(toolkit newest-gcc) && ((version >= 12)) || return
    get_with_apt "g++-$version" && toolkit host >/dev/null && return
    install_with_conda "gxx_linux-${HOSTTYPE/x86_64/64}=$version"
}

has_tools() { for file in cupti.h libcupti.so sanitizer.h libsanitizer-public.so; do toolkit tool "$file" >/dev/null || return; done; }

# CUPTI and the Sanitizer API have to be of the toolkit's own release. NVIDIA has both on PyPI.
get_tools() {
    local release suffix=''
    release=$(toolkit release)
    [[ $release != 12.* ]] || suffix=-cu12
    say "installing from PyPI into .deps/tools-$release: CUPTI and the Sanitizer API"
    timeout 600 python3 -m pip install -q --no-cache-dir --no-deps --retries 0 --timeout 8 --upgrade --target ".deps/tools-$release" \
        "nvidia-cuda-cupti$suffix==$release.*" "nvidia-cuda-sanitizer-api$suffix==$release.*" >/dev/null 2>&1 && has_tools && return
    say "could not get them. The toolkit's packages cuda-cupti-dev and cuda-sanitizer have them, and conda-forge's cuda-sanitizer-api."
    return 1
}

goals=("$@")
find_missing from_apt
if [ ${#missing[@]} -gt 0 ]; then
    [ ${#packages[@]} = 0 ] || get_with_apt "${packages[@]}"
    find_missing from_conda
    [[ ${#packages[@]} == 0 || -n $system_wide ]] || install_with_conda "${packages[@]}"
    find_missing from_apt
    [ ${#missing[@]} = 0 ] || give_up
fi
for goal in "${goals[@]}"; do
    [[ ${needs[$goal]} == *nvcc* ]] || continue
    toolkit check 2>/dev/null
    case $? in
    0) break ;;
    3) get_host_compiler ;;
    esac
    toolkit check || exit 1
    break
done
[[ " ${goals[*]} " != *" trace "* ]] || has_tools || get_tools
