add_library(characters_helpers OBJECT player.c ../machines/rig.c)
target_include_directories(characters_helpers PUBLIC ../machines)
target_link_libraries(characters_helpers PUBLIC test_support)
p2d_add_cmocka_programs(characters characters_helpers)
