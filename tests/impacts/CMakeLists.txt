add_library(impacts_helpers OBJECT props.c room.c ../machines/rig.c)
target_include_directories(impacts_helpers PUBLIC ../machines)
target_link_libraries(impacts_helpers PUBLIC test_support)
p2d_add_cmocka_programs(impacts impacts_helpers)
