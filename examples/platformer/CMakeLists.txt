find_package(SDL2 2.0.18 CONFIG QUIET)
find_package(ZLIB QUIET)
find_path(CJSON_INCLUDE_DIR cJSON.h PATH_SUFFIXES cjson)
find_library(CJSON_LIBRARY cjson)
if(NOT TARGET SDL2::SDL2 OR NOT ZLIB_FOUND OR NOT CJSON_INCLUDE_DIR OR NOT CJSON_LIBRARY)
    message(STATUS "Skipping the platformer: it needs SDL2 2.0.18 or later, cJSON and zlib")
    return()
endif()

set(CMAKE_C_STANDARD 11)
file(GLOB loader CONFIGURE_DEPENDS loader/*.c)
add_library(platformer_game STATIC ${loader} ../common/canvas.c autopilot.c game.c keys.c level.c render.c rigs.c)
target_include_directories(platformer_game PUBLIC . ../common)
target_include_directories(platformer_game SYSTEM PRIVATE "${CJSON_INCLUDE_DIR}")
target_compile_definitions(platformer_game PUBLIC PLATFORMER_LEVEL="${CMAKE_CURRENT_SOURCE_DIR}/assets/level.tmj")
target_link_libraries(platformer_game
    PUBLIC p2d::p2d SDL2::SDL2 ${P2D_SYSTEM_LIBRARIES}
    PRIVATE "${CJSON_LIBRARY}" ZLIB::ZLIB)

add_executable(platformer ../common/window.c main.c options.c)
target_link_libraries(platformer PRIVATE $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main> platformer_game)

if(NOT P2D_BUILD_TESTS OR P2D_PORTABLE_TESTS)
    return()
endif()

foreach(name IN ITEMS loader play)
    add_executable(platformer_test_${name} tests/test_${name}.c)
    target_compile_definitions(platformer_test_${name} PRIVATE SCRATCH_MAP="${CMAKE_CURRENT_BINARY_DIR}/scratch.tmj")
    target_link_libraries(platformer_test_${name} PRIVATE platformer_game p2d_cmocka)
    add_test(NAME levels/platformer_${name} COMMAND platformer_test_${name}
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/tests/maps")
    set_tests_properties(levels/platformer_${name} PROPERTIES LABELS levels)
endforeach()

add_test(NAME examples/platformer_command_line
    COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/tests/test_command_line.sh" $<TARGET_FILE:platformer>
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/tests/maps")
set_tests_properties(examples/platformer_command_line PROPERTIES LABELS examples)
