# cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX -DCMAKE_CUDA_ARCHITECTURES=native && cmake --build build
cmake_minimum_required(VERSION 3.18)
project(swap_thrust CUDA)

find_package(coalesce 2.0 REQUIRED)
add_executable(swap_thrust main.cu)
target_link_libraries(swap_thrust PRIVATE coalesce::coalesce coalesce::bench)
