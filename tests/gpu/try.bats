#!/usr/bin/env bats
# coalesce-advise --try on a real GPU.
# shellcheck source=tests/helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

prepare() {
    local compile="$NVCC -ccbin $host_cxx -std=c++17 -arch=native -I. -I'$root' -I'$root/include' '$root/tests/gpu/programs/rain.cu'"
    printf 'port: drop_layout.h\n\t%s -DPORTED -o port\noriginal:\n\t%s -o original\n' "$compile" "$compile" >Makefile
}

# try MODE [OPTION...]
try() {
    coalesce-advise "$data/drop.h" --struct drop --n 2^20 --kernel 'fall:read=height,speed;write=height,speed' \
        --emit drop_layout.h --try "make -s && ./port $1" "${@:2}"
}

is_left_whole() { grep -qE 'in the layout "(aos|aligned)"' drop_layout.h; }

@test "trying adopts a layout with the same results whatever times the program prints" {
    exits 0 'It gave the same 128000 bytes of results' try right
    lacks 'ruled out' said
    if is_left_whole; then false; fi
    make -q
}

@test "trying rules out a layout that is wrong only in a file" {
    exits 0 'height of record 0 is 4950 in place of 5050' try snapshot
    is_left_whole
    make -q
    [ "$(<result.txt)" = 5050 ]
}

@test "trying adopts a layout despite racy sums and counts from the original" {
    make -s original
    exits 0 "faster than the original's" try racy --original './original racy'
    lacks 'ruled out' said
    grep -q 'its floats within' said
}

@test "trying adopts nothing if the port has a wrong statement" {
    make -s original
    coalesce-advise "$data/drop.h" --struct drop --layout aos --emit drop_layout.h
    cp drop_layout.h before.h
    exits 1 'even as aos the port fails or differs' try planted --original './original planted'
    cmp drop_layout.h before.h
    lacks Recommendation said
}

@test "trying adopts nothing if the program copies no results" {
    exits 1 'it copies nothing from the GPU' try mute
    is_left_whole
}
