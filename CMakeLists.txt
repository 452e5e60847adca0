# The library, for FetchContent and add_subdirectory. The programs are built by the Makefile.
cmake_minimum_required(VERSION 3.18)
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_CURRENT_BINARY_DIR)
    message(FATAL_ERROR "A build in this folder would replace its Makefile: pass -B with another.")
endif()
project(coalesce LANGUAGES NONE)

add_library(coalesce INTERFACE)
add_library(coalesce::coalesce ALIAS coalesce)
set_target_properties(coalesce PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}/include"
    INTERFACE_COMPILE_FEATURES "cxx_std_17;$<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_17>")
