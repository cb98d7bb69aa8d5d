# frozen/ holds the headers of the first release with this SONAME. See docs/compatibility.md.
include(layout.cmake)
add_library(abi_layout OBJECT layout.c)
target_include_directories(abi_layout PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(abi_layout PRIVATE p2d::p2d)

add_executable(abi_old_client old_client.c)
target_include_directories(abi_old_client BEFORE PRIVATE frozen)
add_executable(abi_struct_sizes struct_sizes.c)

foreach(name old_client struct_sizes)
    target_link_libraries(abi_${name} PRIVATE p2d::p2d ${P2D_SYSTEM_LIBRARIES})
    add_test(NAME abi/${name} COMMAND abi_${name})
endforeach()
