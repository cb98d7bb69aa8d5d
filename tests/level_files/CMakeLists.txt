if(NOT TARGET p2d::level)
    return()
endif()

add_library(level_files_helpers OBJECT loading.c)
target_compile_definitions(level_files_helpers PRIVATE SCRATCH="${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(level_files_helpers PUBLIC p2d::level p2d_harness)
p2d_add_cmocka_programs(level_files level_files_helpers p2d::level_dependencies)
