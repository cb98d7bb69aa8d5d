# Each way of using libp2d from another project. Every one links the game in consumer/ from C and from C++, and must print
# the same hash as this build. The static library is installed from this build if that is a plain one; the rest build it afresh.
add_executable(package_reference consumer/game.c)
target_link_libraries(package_reference PRIVATE p2d::p2d)

set(built "")
if(NOT BUILD_SHARED_LIBS AND NOT CMAKE_C_FLAGS AND CMAKE_INSTALL_LIBDIR STREQUAL "lib")
    set(built "${PROJECT_BINARY_DIR}")
endif()

foreach(way static shared subdirectory fetch)
    add_test(NAME package/${way} COMMAND "${CMAKE_COMMAND}"
        -DWAY=${way} "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/${way}"
        "-DGENERATOR=${CMAKE_GENERATOR}" -DREFERENCE=$<TARGET_FILE:package_reference> -DHAS_LEVEL=${P2D_BUILD_LEVEL}
        "-DBUILT=${built}" -DCONFIG=$<CONFIG> -P "${CMAKE_CURRENT_SOURCE_DIR}/consume.cmake")
endforeach()
