# Checks on the source and on the compiled code. A control shows that a check does fail on a fault.
function(add_check name script)
    add_test(NAME source/${name} COMMAND "${CMAKE_COMMAND}" ${ARGN} -P "${CMAKE_CURRENT_SOURCE_DIR}/${script}.cmake")
endfunction()

function(add_control script complaint)
    add_check(${script}_control ${script} ${ARGN})
    set_tests_properties(source/${script}_control PROPERTIES PASS_REGULAR_EXPRESSION "${complaint}")
endfunction()

add_check(layering layering "-DSRC=${PROJECT_SOURCE_DIR}/src")
file(CONFIGURE OUTPUT upward/core/array.c CONTENT "#include \"world/world.h\"\np2_world_t *world;\n")
add_control(layering "array.c names p2_world_t.*array.c includes world/world.h" "-DSRC=${CMAKE_CURRENT_BINARY_DIR}/upward")

# Slips in extending the library must not compile. See slips.c.
function(add_compile_check name complaint)
    add_test(NAME source/${name} COMMAND "${CMAKE_C_COMPILER}" -std=gnu11 -fsyntax-only -DP2_LANES_SCALAR -D${name}
        "-I${PROJECT_SOURCE_DIR}/include" "-I${PROJECT_SOURCE_DIR}/src" "${CMAKE_CURRENT_SOURCE_DIR}/slips.c")
    set_tests_properties(source/${name} PROPERTIES PASS_REGULAR_EXPRESSION "error[^\n]*${complaint}")
endfunction()

if(NOT MSVC AND NOT CMAKE_CROSSCOMPILING)
    add_library(source_no_slip OBJECT slips.c)
    target_compile_definitions(source_no_slip PRIVATE P2_LANES_SCALAR)
    target_link_libraries(source_no_slip PRIVATE p2d_internal)
    add_compile_check(SWAPPED_FIELDS "in this place")
    add_compile_check(FIELD_WITHOUT_ROW "needs a row")
endif()

if(CMAKE_OBJDUMP AND NOT MSVC AND (P2D_TARGET_X86_64 OR P2D_TARGET_X86_32 OR P2D_TARGET_AARCH64))
    add_library(source_control STATIC control.c)
    target_compile_options(source_control PRIVATE $<$<NOT:$<BOOL:${P2D_TARGET_AARCH64}>>:-mfma>)
    set(tools "-DOBJDUMP=${CMAKE_OBJDUMP}" "-DNM=${CMAKE_NM}")
    add_check(rounding rounding ${tools} -DLIBRARY=$<TARGET_FILE:p2d>)
    add_control(rounding "fmadd.*sinf" ${tools} -DLIBRARY=$<TARGET_FILE:source_control>)
endif()

# What the Xcode generator cannot take.
foreach(set IN LISTS P2D_LANE_SETS)
    string(TOLOWER p2d_kernels_${set} target)
    get_target_property(names ${target} SOURCES)
    list(TRANSFORM names REPLACE ".*/" "")
    set(different ${names})
    list(REMOVE_DUPLICATES different)
    if(NOT names STREQUAL different)
        message(SEND_ERROR "Two kernels have one file name, which the Xcode generator cannot link")
    endif()
endforeach()

if(CMAKE_C_COMPILER_ID MATCHES "Clang" AND NOT MSVC)
    add_test(NAME source/quiet_under_fast_math COMMAND "${CMAKE_C_COMPILER}" -Werror -ffast-math ${P2D_EXACT_FLAGS}
        -fsyntax-only "-I${PROJECT_SOURCE_DIR}/include" "-I${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/src/api/base.c")
endif()

# Each public header must compile alone, as strict C99 and C++11.
set(extensions c)
if(NOT P2D_PORTABLE_TESTS)
    enable_language(CXX)
    list(APPEND extensions cpp)
endif()
add_library(source_headers OBJECT)
foreach(header IN LISTS P2D_HEADERS P2D_LEVEL_HEADER)
    cmake_path(GET header STEM name)
    foreach(extension IN LISTS extensions)
        file(CONFIGURE OUTPUT ${name}.${extension} CONTENT "#include <p2d/@name@.h>\n")
        target_sources(source_headers PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${name}.${extension}")
    endforeach()
endforeach()
target_link_libraries(source_headers PRIVATE p2d::p2d)
set_target_properties(source_headers PROPERTIES
    C_STANDARD 99 C_EXTENSIONS OFF CXX_STANDARD 11 CXX_EXTENSIONS OFF COMPILE_OPTIONS "")
if(NOT MSVC)
    target_compile_options(source_headers PRIVATE -Wall -Wextra -Wconversion -Wdouble-promotion -pedantic-errors -Werror)
endif()
