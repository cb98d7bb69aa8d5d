include("${PROJECT_SOURCE_DIR}/bench/Experiments.cmake")

add_library(accuracy_trials OBJECT trials.c)
target_link_libraries(accuracy_trials PUBLIC p2d_experiments p2d_cmocka)
p2d_add_cmocka_programs(accuracy accuracy_trials)
