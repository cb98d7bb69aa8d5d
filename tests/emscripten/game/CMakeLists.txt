# A game that holds libp2d as a subproject, built as emcmake builds one.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_subdirectory(../../.. p2d)

# Passing the end of the stack aborts.
add_link_options(-sSTACK_OVERFLOW_CHECK=2 -sINITIAL_MEMORY=256MB -sEXIT_RUNTIME)
add_executable(jobs jobs.c)
target_link_libraries(jobs PRIVATE p2d::p2d)

add_compile_options(-ffp-contract=off)
add_subdirectory(../../determinism determinism)
target_link_options(p2d_determinism PRIVATE "SHELL:--embed-file ${PROJECT_SOURCE_DIR}/../../determinism/golden.txt@golden.txt")

# Emscripten's default since 3.1.27. p2d_stack needs more, to paint.
target_link_options(jobs PRIVATE -sTOTAL_STACK=64KB)
target_link_options(p2d_determinism PRIVATE -sTOTAL_STACK=64KB)
target_link_options(p2d_stack PRIVATE -sTOTAL_STACK=1MB)
