add_library(snapshot_saves OBJECT saves.c)
target_link_libraries(snapshot_saves PUBLIC p2d_harness)
p2d_add_cmocka_programs(snapshot snapshot_saves)

add_library(snapshot_sample_checks OBJECT sample.c sample_checks.c sample_file.c)
target_link_libraries(snapshot_sample_checks PUBLIC p2d_harness p2d_cmocka)
target_link_libraries(snapshot_test_sample PRIVATE snapshot_sample_checks)
target_link_libraries(snapshot_test_sample2 PRIVATE snapshot_sample_checks)
target_sources(snapshot_test_sample2 PRIVATE sample2.c sample2_characters.c sample2_joints.c sample2_shapes.c)

add_executable(snapshot_write_sample write_sample.c sample.c sample2.c)
target_link_libraries(snapshot_write_sample PRIVATE p2d_harness p2d_cmocka ${P2D_SYSTEM_LIBRARIES})
add_dependencies(tests_snapshot snapshot_write_sample)

# Writes format2.p2d. Only until a release has shipped it.
add_custom_target(renew_sample COMMAND snapshot_write_sample WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
