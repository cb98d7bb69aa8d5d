# Defines p2d::p2d, and p2d_internal for tests that call functions which are not exported.
include(cmake/Exports.cmake)

file(GLOB P2D_HEADERS CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/p2d/*.h")
set(P2D_LEVEL_HEADER "${PROJECT_SOURCE_DIR}/include/p2d/level.h")
list(REMOVE_ITEM P2D_HEADERS "${P2D_LEVEL_HEADER}")
file(GLOB p2d_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/*/*.c")
set(p2d_kernels ${p2d_sources})
list(FILTER p2d_sources EXCLUDE REGEX "_kernel\\.c$")
list(FILTER p2d_kernels INCLUDE REGEX "_kernel\\.c$")

set(p2d_definitions ${P2D_LANE_SETS})
list(REMOVE_ITEM p2d_definitions SCALAR)
list(TRANSFORM p2d_definitions PREPEND P2_HAS_)
if(P2D_VALIDATE)
    list(APPEND p2d_definitions P2_VALIDATE)
endif()

set(P2D_SYSTEM_LIBRARIES "")
if(NOT WIN32 AND NOT P2D_TARGET_WASM)
    set(THREADS_PREFER_PTHREAD_FLAG ON)
    find_package(Threads REQUIRED)
    set(P2D_SYSTEM_LIBRARIES m Threads::Threads)
endif()

# What all code of our libraries is compiled with.
function(p2d_compile_as_library target)
    target_compile_definitions(${target} PRIVATE $<$<BOOL:${BUILD_SHARED_LIBS}>:P2D_BUILDING_SHARED>)
    target_compile_options(${target} PRIVATE ${P2D_OPTIMIZE_FLAGS} ${P2D_EXACT_FLAGS})
    target_link_libraries(${target} PRIVATE ${P2D_SYSTEM_LIBRARIES})
    set_target_properties(${target} PROPERTIES
        C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS ON C_VISIBILITY_PRESET hidden
        INTERPROCEDURAL_OPTIMIZATION OFF UNITY_BUILD OFF)
    if(NOT DEFINED CMAKE_POSITION_INDEPENDENT_CODE AND NOT P2D_TARGET_WASM OR BUILD_SHARED_LIBS)
        set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    endif()
endfunction()

function(p2d_compile_as_engine target)
    p2d_compile_as_library(${target})
    target_include_directories(${target} PRIVATE include src)
    target_compile_definitions(${target} PRIVATE ${p2d_definitions})
    target_compile_options(${target} PRIVATE ${P2D_LEAN_FLAGS})
endfunction()

# Only the kernels, which are compiled once for each instruction set, are object libraries. The Xcode generator cannot
# link one that has two files of one name, nor a target that has no source of its own.
set(p2d_kernel_objects "")
foreach(set IN LISTS P2D_LANE_SETS)
    string(TOLOWER p2d_kernels_${set} target)
    set(kernels ${p2d_kernels})
    if(set STREQUAL "AVX512")
        list(FILTER kernels EXCLUDE REGEX "grid_kernel\\.c$") # See grid.h.
    endif()
    add_library(${target} OBJECT ${kernels})
    list(APPEND p2d_kernel_objects $<TARGET_OBJECTS:${target}>)
    p2d_compile_as_engine(${target})
    target_compile_definitions(${target} PRIVATE P2_LANES_${set})
    target_compile_options(${target} PRIVATE ${P2D_${set}_FLAGS})
    # Beside a wider set, the scalar one is only the reference that it is held to.
    if(set STREQUAL "SCALAR" AND NOT P2D_LANE_SETS STREQUAL "SCALAR")
        target_compile_options(${target} PRIVATE ${P2D_SMALL_FLAGS})
    endif()
endforeach()

add_library(p2d ${p2d_sources} ${p2d_kernel_objects})
add_library(p2d::p2d ALIAS p2d)
p2d_compile_as_engine(p2d)
target_compile_options(p2d PRIVATE ${P2D_LEAN_SCALAR_FLAGS})
target_include_directories(p2d INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(p2d PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(BUILD_SHARED_LIBS)
    p2d_export_functions(p2d ${P2D_HEADERS})
endif()

# What takes little of a frame's time, or spends it in other files, is compiled for size.
set(p2d_cold_sources ${p2d_sources})
set(p2d_cold_names
    debug/ body/exit body/mass contact/buried contact/cohorts joint/def query/explode sleep/store sleep/wake
    step/failures "snapshot/(load|file|save)" "ccd/(backstop|continuous)"
    "solver/(riders|needs|struck|structures|direct_impacts|direct_reeling)"
    "shape/(trace|scale|cut|splice|patch|outline|quickhull|paths|nesting|clip_[otw]|clip_simplify|compound)"
    "world/(def|trim|world|carve|move_shape|edit_joint|disturb|characters)"
    "api/(loop|world|geometry|clip|snapshot|joint|field|debug|shape|character)")
list(JOIN p2d_cold_names | p2d_cold_names)
list(FILTER p2d_cold_sources INCLUDE REGEX "/src/(${p2d_cold_names})[a-z_]*\\.c$")
# The JavaScript package has all of these at -Oz, and Xcode cannot give one file flags that depend on the build type.
if(NOT P2D_TARGET_WASM AND NOT XCODE)
    set_source_files_properties(${p2d_cold_sources} PROPERTIES COMPILE_OPTIONS "${P2D_SMALL_FLAGS}")
endif()

if(P2D_BUILD_TESTS)
    add_library(p2d_internal INTERFACE)
    target_include_directories(p2d_internal INTERFACE include src)
    target_compile_definitions(p2d_internal INTERFACE ${p2d_definitions})
    if(BUILD_SHARED_LIBS)
        add_library(p2d_archive STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:p2d> ${p2d_kernel_objects})
        set_target_properties(p2d_archive PROPERTIES LINKER_LANGUAGE C)
    else()
        add_library(p2d_archive ALIAS p2d)
    endif()
    target_link_libraries(p2d_internal INTERFACE p2d_archive ${P2D_SYSTEM_LIBRARIES})
endif()
