cmake_minimum_required(VERSION 3.21)
project(p2d_native_twin LANGUAGES C)

add_subdirectory(../../../.. p2d EXCLUDE_FROM_ALL)
add_executable(twin twin.c)
target_link_libraries(twin PRIVATE p2d::p2d)
