# Defines p2d::p2d, and p2d_internal for tests that call functions which are not exported.
file(GLOB P2D_HEADERS CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/p2d/*.h")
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

# Compiles the sources, and adds their objects to p2d_objects.
function(p2d_add_objects target)
    add_library(${target} OBJECT ${ARGN})
    target_include_directories(${target} PRIVATE include src)
    target_compile_definitions(${target} PRIVATE ${p2d_definitions} $<$<BOOL:${BUILD_SHARED_LIBS}>:P2D_BUILDING_SHARED>)
    target_compile_options(${target} PRIVATE ${P2D_EXACT_FLAGS} ${P2D_LEAN_FLAGS})
    target_link_libraries(${target} PRIVATE ${P2D_SYSTEM_LIBRARIES})
    set_target_properties(${target} PROPERTIES
        C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS ON C_VISIBILITY_PRESET hidden
        INTERPROCEDURAL_OPTIMIZATION OFF UNITY_BUILD OFF)
    if(NOT DEFINED CMAKE_POSITION_INDEPENDENT_CODE AND NOT P2D_TARGET_WASM OR BUILD_SHARED_LIBS)
        set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    endif()
    set(p2d_objects ${p2d_objects} $<TARGET_OBJECTS:${target}> PARENT_SCOPE)
endfunction()

set(p2d_objects "")
p2d_add_objects(p2d_common ${p2d_sources})
# What is not part of every frame, and spends its time in other files or in none, is compiled for size.
set(p2d_cold_sources ${p2d_sources})
set(p2d_cold_names
    debug/ joint/def query/explode "snapshot/(load|file)" "shape/(trace|scale|cut|splice|patch)"
    "world/(def|trim|world|carve|move_shape|edit_joint)" "api/(world|geometry|clip|snapshot|joint|field|debug)")
list(JOIN p2d_cold_names | p2d_cold_names)
list(FILTER p2d_cold_sources INCLUDE REGEX "/src/(${p2d_cold_names})[a-z_]*\\.c$")
if(NOT MSVC AND NOT P2D_TARGET_WASM) # The WebAssembly build has all of these at -Oz.
    set_source_files_properties(${p2d_cold_sources} PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-Os>)
endif()
foreach(set IN LISTS P2D_LANE_SETS)
    string(TOLOWER p2d_kernels_${set} target)
    set(kernels ${p2d_kernels})
    if(set STREQUAL "AVX512")
        list(FILTER kernels EXCLUDE REGEX "grid_kernel\\.c$") # See grid.h.
    endif()
    p2d_add_objects(${target} ${kernels})
    target_compile_definitions(${target} PRIVATE P2_LANES_${set})
    target_compile_options(${target} PRIVATE ${P2D_${set}_FLAGS})
    # Beside a wider set, the scalar one is only the reference that it is held to.
    if(set STREQUAL "SCALAR" AND NOT P2D_LANE_SETS STREQUAL "SCALAR" AND NOT MSVC)
        target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Os>)
    endif()
endforeach()

add_library(p2d ${p2d_objects})
add_library(p2d::p2d ALIAS p2d)
target_include_directories(p2d PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(p2d PRIVATE ${P2D_SYSTEM_LIBRARIES})
set_target_properties(p2d PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINKER_LANGUAGE C)
if(BUILD_SHARED_LIBS)
    include(cmake/Exports.cmake)
endif()

if(P2D_BUILD_TESTS)
    add_library(p2d_internal STATIC ${p2d_objects})
    target_include_directories(p2d_internal PUBLIC include src)
    target_compile_definitions(p2d_internal PUBLIC ${p2d_definitions})
    target_link_libraries(p2d_internal PUBLIC ${P2D_SYSTEM_LIBRARIES})
    set_target_properties(p2d_internal PROPERTIES LINKER_LANGUAGE C)
endif()
