p2d_add_cmocka_programs(snapshot p2d_harness)
target_sources(snapshot_test_sample PRIVATE sample.c)

# Only for a format that no release has shipped yet.
add_custom_target(renew_sample COMMAND snapshot_test_sample --write WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
