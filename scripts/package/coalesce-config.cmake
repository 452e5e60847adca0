if(NOT TARGET coalesce::coalesce)
    get_filename_component(_coalesce_headers "${CMAKE_CURRENT_LIST_DIR}/../../../include" ABSOLUTE)
    add_library(coalesce::coalesce INTERFACE IMPORTED)
    set_target_properties(coalesce::coalesce PROPERTIES
        INTERFACE_INCLUDE_DIRECTORIES "${_coalesce_headers}"
        INTERFACE_COMPILE_FEATURES "cxx_std_17;$<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_17>")
    unset(_coalesce_headers)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/coalesce-bench.cmake" OPTIONAL)
