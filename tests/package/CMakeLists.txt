# Each way of using libp2d from another project. Every one builds the library afresh, links the game in
# consumer/ from C and from C++, and must print the same hash as this build.
add_executable(package_reference consumer/game.c)
target_link_libraries(package_reference PRIVATE p2d::p2d)

foreach(way static shared subdirectory fetch)
    add_test(NAME package/${way} COMMAND "${CMAKE_COMMAND}"
        -DWAY=${way} "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/${way}"
        "-DGENERATOR=${CMAKE_GENERATOR}" -DREFERENCE=$<TARGET_FILE:package_reference> -DHAS_LEVEL=${P2D_BUILD_LEVEL}
        -P "${CMAKE_CURRENT_SOURCE_DIR}/consume.cmake")
endforeach()
