include("${PROJECT_SOURCE_DIR}/bench/Experiments.cmake")

add_library(accuracy_trials OBJECT trials.c)
target_link_libraries(accuracy_trials PUBLIC p2d_experiments p2d_cmocka)

add_custom_target(tests_accuracy)
file(GLOB programs CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" test_*.c)
list(TRANSFORM programs REPLACE "\\.c$" "")
foreach(name IN LISTS programs)
    add_executable(accuracy_${name} ${name}.c)
    target_link_libraries(accuracy_${name} PRIVATE accuracy_trials)
    add_dependencies(tests_accuracy accuracy_${name})
    add_test(NAME accuracy/${name} COMMAND accuracy_${name})
endforeach()
