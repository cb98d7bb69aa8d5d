file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(test_support STATIC ${sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC p2d::p2d p2d_cmocka ${P2D_SYSTEM_LIBRARIES})
