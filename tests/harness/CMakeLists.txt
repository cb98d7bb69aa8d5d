# What the thread, snapshot, fault and fuzz tests share.
add_library(p2d_harness STATIC allocator.c harness.c seal.c)
target_include_directories(p2d_harness PUBLIC .)
target_link_libraries(p2d_harness PUBLIC p2d_scenes p2d_cmocka)
