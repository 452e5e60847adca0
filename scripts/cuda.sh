#!/usr/bin/env bash
# cuda.sh arch|include|lib NVCC: what the build needs to know about the toolkit and the GPU.
set -euo pipefail
nvcc=$2

# Toolkits differ in where they keep things, but nvcc knows.
folder_with() {
    local folder
    for folder in $("$nvcc" --dryrun -x cu /dev/null 2>&1 | grep -o -- "\"$1[^\"]*\"" | tr -d '"') \
        "$1/usr/include" "$1/usr/lib/$(uname -m)-linux-gnu"; do
        if [ -e "${folder#"$1"}/$2" ]; then
            realpath "${folder#"$1"}"
            return
        fi
    done
}

# The oldest GPU here, as far as nvcc knows it. With none, the oldest target, whose PTX runs on all.
choose_arch() {
    local oldest_gpu
    oldest_gpu=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
        tr -d . | grep -x '[0-9]*' | sort -n | head -n 1) || true
    "$nvcc" --list-gpu-code | sed -n 's/^sm_\([0-9]*\)$/\1/p' | sort -n |
        awk -v gpu="${oldest_gpu:-0}" '$1 >= 60 && (!best || $1 <= gpu) { best = $1 } END { print "sm_" best }'
}

case $1 in
arch) choose_arch ;;
include) folder_with -I cuda_runtime_api.h ;;
lib) folder_with -L libcudart_static.a ;;
esac
