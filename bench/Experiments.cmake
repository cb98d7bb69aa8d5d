# The engine-neutral layer on libp2d, and the experiments. The benchmark and the accuracy tests share them.
include_guard(GLOBAL)

file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/sim/*.c" "${CMAKE_CURRENT_LIST_DIR}/experiments/*.c")
add_library(p2d_experiments STATIC ${sources})
target_compile_features(p2d_experiments PUBLIC c_std_11)
target_include_directories(p2d_experiments PUBLIC "${CMAKE_CURRENT_LIST_DIR}")
target_link_libraries(p2d_experiments PUBLIC p2d::p2d ${P2D_SYSTEM_LIBRARIES})
