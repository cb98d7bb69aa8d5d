find_package(SDL2 2.0.18 CONFIG QUIET)
if(NOT TARGET SDL2::SDL2 OR NOT TARGET p2d::level)
    message(STATUS "Skipping the platformer: it needs SDL2 2.0.18 or later, and P2D_BUILD_LEVEL")
    return()
endif()

set(CMAKE_C_STANDARD 11)
add_library(platformer_game STATIC ../common/canvas.c autopilot.c classes.c game.c keys.c level.c render.c rigs.c)
target_include_directories(platformer_game PUBLIC . ../common)
target_compile_definitions(platformer_game PUBLIC PLATFORMER_LEVEL="${CMAKE_CURRENT_SOURCE_DIR}/assets/level.tmj")
target_link_libraries(platformer_game PUBLIC p2d::level SDL2::SDL2 ${P2D_SYSTEM_LIBRARIES})

add_executable(platformer ../common/window.c main.c options.c)
target_link_libraries(platformer PRIVATE $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main> platformer_game)

if(NOT P2D_BUILD_TESTS OR P2D_PORTABLE_TESTS)
    return()
endif()

foreach(name IN ITEMS classes play)
    add_executable(platformer_test_${name} tests/test_${name}.c)
    target_compile_definitions(platformer_test_${name} PRIVATE SCRATCH_MAP="${CMAKE_CURRENT_BINARY_DIR}/scratch.tmj")
    target_link_libraries(platformer_test_${name} PRIVATE platformer_game p2d_cmocka)
    add_test(NAME levels/platformer_${name} COMMAND platformer_test_${name})
    set_tests_properties(levels/platformer_${name} PROPERTIES LABELS levels)
endforeach()

add_test(NAME examples/platformer_command_line
    COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/tests/test_command_line.sh" $<TARGET_FILE:platformer>
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/tests/level_files/maps")
set_tests_properties(examples/platformer_command_line PROPERTIES LABELS examples)
