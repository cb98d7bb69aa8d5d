set_property(DIRECTORY PROPERTY LABELS visualizer)
add_custom_target(tests_visualizer DEPENDS p2d_visualizer)

file(GLOB programs CONFIGURE_DEPENDS test_*.cpp)
foreach(source IN LISTS programs)
    cmake_path(GET source STEM name)
    add_executable(visualizer_${name} "${source}")
    target_link_libraries(visualizer_${name} PRIVATE p2d_visualizer_parts p2d_cmocka)
    add_dependencies(tests_visualizer visualizer_${name})
    add_test(NAME visualizer/${name} COMMAND visualizer_${name})
endforeach()

foreach(name command_line window)
    add_test(NAME visualizer/test_${name}
        COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.sh" $<TARGET_FILE:p2d_visualizer>)
endforeach()
set_tests_properties(visualizer/test_window PROPERTIES SKIP_RETURN_CODE 77)
