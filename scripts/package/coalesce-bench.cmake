# coalesce::bench, which gives a program its main. `make install` adds this to the package.
if(NOT TARGET coalesce::bench)
    get_filename_component(_coalesce_lib "${CMAKE_CURRENT_LIST_DIR}/../../../lib" ABSOLUTE)
    add_library(coalesce::bench STATIC IMPORTED)
    set_target_properties(coalesce::bench PROPERTIES
        IMPORTED_LOCATION "${_coalesce_lib}/libcoalesce-bench.a"
        INTERFACE_LINK_DIRECTORIES "${_coalesce_lib}/coalesce"
        INTERFACE_LINK_LIBRARIES "coalesce::coalesce;-lbenchmark;gomp;m"
        INTERFACE_LINK_OPTIONS "$<HOST_LINK:@FLAGS@>")
    unset(_coalesce_lib)
endif()
