file(GLOB scene_sources CONFIGURE_DEPENDS *.c)
list(FILTER scene_sources EXCLUDE REGEX "/(check|stack)\\.c$")
add_library(p2d_scenes STATIC ${scene_sources})
target_include_directories(p2d_scenes PUBLIC .)
target_link_libraries(p2d_scenes PUBLIC p2d::p2d)

add_executable(p2d_determinism check.c)
target_link_libraries(p2d_determinism PRIVATE p2d_scenes)
add_custom_target(tests_determinism DEPENDS p2d_determinism)

set(golden "${CMAKE_CURRENT_SOURCE_DIR}/golden.txt")
foreach(group simd threads broadphase flush_to_zero)
    add_test(NAME determinism/${group} COMMAND p2d_determinism "${golden}" ${group})
endforeach()
add_custom_target(renew_golden COMMAND p2d_determinism --write "${golden}" VERBATIM)

# Sanitizers and counters make frames larger, or move them.
if(NOT CMAKE_C_FLAGS MATCHES "-fsanitize|-fprofile" AND NOT P2D_VALIDATE)
    add_executable(p2d_stack stack.c)
    target_link_libraries(p2d_stack PRIVATE p2d_scenes)
    add_test(NAME determinism/stack COMMAND p2d_stack)
endif()
