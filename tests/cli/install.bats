#!/usr/bin/env bats
# make install, uninstall and dist. Needs a git checkout in which `make` has run.
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

@test "all is installed runs anywhere and is removed again" {
    make -C "$root" install DESTDIR="$PWD/stage area" PREFIX=/opt/c >/dev/null
    local installed="$PWD/stage area/opt/c"
    "$installed/bin/coalesce-bench" --device cpu rotate --n 1000,2000 -o run.csv
    exits 0 Page "$installed/bin/coalesce-report" html run.csv -o page.html
    exits 0 'H200 (reference)' "$installed/bin/coalesce-report" rank "$data/second-run.csv"
    XDG_CACHE_HOME=$PWD exits 0 drift/columns "$installed/bin/coalesce-bench" "$installed/share/doc/coalesce/examples/own_pair.cu" --list
    exits 0 Wrote "$installed/bin/coalesce-advise" "$installed/share/doc/coalesce/examples/ray.cuh" \
        --struct render::Ray --n 999 --kernel k:read=alive --emit ray_layout.h
    # shellcheck disable=SC2016 # for the traced shell
    exits 1 "$installed/lib/coalesce/libcoalesce-accesses.so" "$installed/bin/coalesce-trace" -- sh -c 'echo "$CUDA_INJECTION64_PATH"'
    make -C "$root" uninstall DESTDIR="$PWD/stage area" PREFIX=/opt/c
    [ -z "$(find 'stage area' -type f)" ]
}

@test "an example builds against the installed library" {
    make -C "$root" install PREFIX="$PWD/prefix"
    cp -R "$root/examples" .
    CUDAHOSTCXX=$host_cxx CUDACXX=$(command -v "$NVCC") cmake -S examples/swap_thrust -B built \
        -DCMAKE_PREFIX_PATH="$PWD/prefix" -DCMAKE_CUDA_ARCHITECTURES=75
    cmake --build built
    built/swap_thrust --list
    rm -r prefix
    make -C "$root" install-library PREFIX="$PWD/prefix"
    echo '#include <coalesce/coalesce.cuh>' >use.cu
    compile_cuda -std=c++17 -E "$(PKG_CONFIG_PATH=prefix/share/pkgconfig pkg-config --cflags coalesce | xargs)" use.cu >/dev/null
}

# cmake_with LINE...: builds a program that needs C++17, in a project that gets the library so.
cmake_with() {
    rm -rf user && mkdir user
    printf '#include <coalesce/tile.cuh>\nint main() {}\n' >user/main.cu
    printf 'static_assert(__cplusplus >= 201703L, "");\n' >user/host.cc
    printf '%s\n' 'cmake_minimum_required(VERSION 3.19)' 'project(user CXX CUDA)' 'set(CMAKE_CUDA_STANDARD 14)' \
        'set(CMAKE_CXX_STANDARD 14)' "$@" 'add_executable(user main.cu host.cc)' \
        'target_link_libraries(user coalesce::coalesce)' >user/CMakeLists.txt
    CXX=$host_cxx CUDAHOSTCXX=$host_cxx CUDACXX=$(command -v "$NVCC") cmake -S user -B user/built \
        -DCMAKE_PREFIX_PATH="$PWD/prefix" -DCMAKE_CUDA_ARCHITECTURES=75 && cmake --build user/built
}

@test "cmake takes the library from its source" {
    cmake_with "add_subdirectory($root coalesce)"
    cmake_with 'include(FetchContent)' "FetchContent_Declare(coalesce SOURCE_DIR $root)" 'FetchContent_MakeAvailable(coalesce)'
}

@test "version ranges and a strict umask" {
    (umask 077 && make -C "$root" install PREFIX="$PWD/prefix")
    [ -z "$(find prefix ! -type l ! -perm -o=r -o -type d ! -perm -o=x)" ]
    cmake_with 'find_package(coalesce 2.0...<3 REQUIRED)'
    for range in '1.0...<2.0' 0.1...1.2 9...10; do
        exits 1 'requested version range' cmake_with "find_package(coalesce $range REQUIRED)"
    done
}

@test "the manuals own pair links through pkg-config and cmake" {
    make -C "$root" install PREFIX="$PWD/prefix"
    sed -n '/^<!-- file mine.cu/,/^```$/p' "$root/docs/own.md" | sed '1,2d; $d' >mine.cu
    # shellcheck disable=SC2046 # these are words
    compile_cuda -std=c++17 mine.cu $(PKG_CONFIG_PATH=prefix/share/pkgconfig pkg-config --cflags --libs coalesce-bench) -o mine
    exits 0 scaling/chunks ./mine --list
    printf '%s\n' 'cmake_minimum_required(VERSION 3.19)' 'project(mine CXX CUDA)' 'find_package(coalesce 2.0 REQUIRED)' \
        'add_executable(mine mine.cu)' 'target_link_libraries(mine coalesce::bench)' >CMakeLists.txt
    CXX=$host_cxx CUDAHOSTCXX=$host_cxx CUDACXX=$(command -v "$NVCC") cmake -B built \
        -DCMAKE_PREFIX_PATH="$PWD/prefix" -DCMAKE_CUDA_ARCHITECTURES=75
    cmake --build built
    exits 0 scaling/chunks built/mine --list
}

@test "a test that does not exist fails" {
    exits 2 "no test file has 'typo'" "$root/tests/run.sh" model typo
    exits 2 "no GPU test has 'typo'" "$root/tests/run-gpu.sh" typo
}

@test "the tarball builds knows its commit and is not needed afterwards" {
    git clone -q "$root" clone
    make -C clone dist
    tar xf clone/coalesce-*.tar.gz
    make -C coalesce-*/ -j2 build/coalesce-report
    mv coalesce-*/build/coalesce-report coalesce-*/results/reference/h100.csv .
    rm -r coalesce-*/
    exits 0 "(commit $(git -C clone rev-parse --short HEAD))" ./coalesce-report --version
    exits 0 Plots ./coalesce-report plot h100.csv -o plots
}

@test "changed code makes the commit dirty and new reference results do not" {
    git clone -q "$root" clone
    cd clone
    commit=$(git rev-parse --short HEAD)
    echo >>results/reference/h100.csv
    exits 0 "\"$commit\"" "$root/scripts/commit.sh"
    echo >>kernels/rotate.cu
    exits 0 "\"$commit-dirty\"" "$root/scripts/commit.sh"
}

@test "make bench succeeds where it cannot draw" {
    mkdir only
    ln -s "$bin/coalesce-bench" only
    BUILD=only exits 0 'make plots CSV=run.csv' "$root/scripts/bench.sh" --device cpu rotate --n 99 -o run.csv
}
