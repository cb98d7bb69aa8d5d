# Defines p2d::level, the loader of Tiled's and LDtk's files.
include(cmake/p2dLevelDependencies.cmake)
if(P2D_LEVEL_MISSING)
    message(FATAL_ERROR "P2D_BUILD_LEVEL needs ${P2D_LEVEL_MISSING}. level/packages.txt names Debian's packages.")
endif()

file(GLOB p2d_level_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/level/*.c")
add_library(p2d_level ${p2d_level_sources})
add_library(p2d::level ALIAS p2d_level)
p2d_compile_as_library(p2d_level)
target_link_libraries(p2d_level PUBLIC p2d::p2d PRIVATE p2d::level_dependencies)
set_target_properties(p2d_level PROPERTIES
    OUTPUT_NAME p2d-level EXPORT_NAME level VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(BUILD_SHARED_LIBS)
    p2d_export_functions(p2d_level "${P2D_LEVEL_HEADER}")
endif()
