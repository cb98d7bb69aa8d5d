# Each release's headers are frozen: the first's in frozen/, and a later one's in 1.x/frozen/. See docs/compatibility.md.
include(layout.cmake)
file(GLOB frozen_folders CONFIGURE_DEPENDS frozen */frozen)
foreach(frozen IN LISTS frozen_folders)
    file(STRINGS "${frozen}/p2d/base.h" minor REGEX "^#define P2_VERSION_MINOR")
    string(REGEX REPLACE ".*MINOR ([0-9]+).*" "${PROJECT_VERSION_MAJOR}_\\1" release "${minor}")

    write_layout_lists("${frozen}" "${CMAKE_CURRENT_BINARY_DIR}/${release}")
    add_library(abi_layout_${release} OBJECT layout.c)
    target_include_directories(abi_layout_${release} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${release}")
    target_link_libraries(abi_layout_${release} PRIVATE p2d::p2d)

    add_executable(abi_client_${release} old_client.c)
    target_include_directories(abi_client_${release} BEFORE PRIVATE "${frozen}")
    list(APPEND programs client_${release})
endforeach()

add_executable(abi_struct_sizes struct_sizes.c)

foreach(name IN LISTS programs ITEMS struct_sizes)
    target_link_libraries(abi_${name} PRIVATE p2d::p2d ${P2D_SYSTEM_LIBRARIES})
    add_test(NAME abi/${name} COMMAND abi_${name})
endforeach()
