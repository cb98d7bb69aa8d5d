# A game in one LANGUAGE that gets libp2d in one WAY.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES ${LANGUAGE})

set(own_build_type "${CMAKE_BUILD_TYPE}")
if(WAY STREQUAL "subdirectory")
    if(NOT MSVC)
        # The worst that a game might do to floating point. The hash must not change.
        add_compile_options(-Ofast -ffast-math -ffp-contract=fast -march=native)
    endif()
    add_subdirectory("${P2D_SOURCE}" p2d)
elseif(WAY STREQUAL "fetch")
    include(FetchContent)
    FetchContent_Declare(p2d SOURCE_DIR "${P2D_SOURCE}")
    FetchContent_MakeAvailable(p2d)
else()
    find_package(p2d 1.0 REQUIRED)
endif()

if(P2D_SOURCE)
    get_directory_property(extras DIRECTORY "${P2D_SOURCE}" SUBDIRECTORIES)
    if(extras OR P2D_INSTALL OR NOT "${CMAKE_BUILD_TYPE}" STREQUAL own_build_type OR DEFINED BUILD_SHARED_LIBS)
        message(FATAL_ERROR "libp2d must add only the library, and leave its parent's settings alone")
    endif()
endif()

add_executable(game_${LANGUAGE} $<IF:$<STREQUAL:${LANGUAGE},C>,game.c,game.cpp>)
target_link_libraries(game_${LANGUAGE} PRIVATE p2d::p2d)
# The generator expression keeps multi-config generators from adding a folder.
set_target_properties(game_${LANGUAGE} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")

if(TARGET p2d::level AND LANGUAGE STREQUAL "C")
    add_executable(level_game level_game.c)
    target_link_libraries(level_game PRIVATE p2d::level)
    set_target_properties(level_game PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")
endif()
