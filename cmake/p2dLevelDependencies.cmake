# Finds what p2d::level links, for its build and for the users of a static one. Defines p2d::level_dependencies, or
# names what is missing in P2D_LEVEL_MISSING.
find_package(EXPAT QUIET)
find_package(ZLIB QUIET)
find_path(P2D_CJSON_INCLUDE_DIR cJSON.h PATH_SUFFIXES cjson)
find_library(P2D_CJSON_LIBRARY cjson)
find_path(P2D_ZSTD_INCLUDE_DIR zstd.h)
find_library(P2D_ZSTD_LIBRARY NAMES zstd zstd_static)
mark_as_advanced(P2D_CJSON_INCLUDE_DIR P2D_CJSON_LIBRARY P2D_ZSTD_INCLUDE_DIR P2D_ZSTD_LIBRARY)

set(P2D_LEVEL_MISSING "")
if(NOT EXPAT_FOUND)
    list(APPEND P2D_LEVEL_MISSING expat)
endif()
if(NOT P2D_CJSON_INCLUDE_DIR OR NOT P2D_CJSON_LIBRARY)
    list(APPEND P2D_LEVEL_MISSING cJSON)
endif()
if(NOT ZLIB_FOUND)
    list(APPEND P2D_LEVEL_MISSING zlib)
endif()
if(NOT P2D_ZSTD_INCLUDE_DIR OR NOT P2D_ZSTD_LIBRARY)
    list(APPEND P2D_LEVEL_MISSING zstd)
endif()
list(JOIN P2D_LEVEL_MISSING ", " P2D_LEVEL_MISSING)

if(NOT P2D_LEVEL_MISSING AND NOT TARGET p2d::level_dependencies)
    add_library(p2d::level_dependencies INTERFACE IMPORTED GLOBAL)
    target_include_directories(p2d::level_dependencies INTERFACE "${P2D_CJSON_INCLUDE_DIR}" "${P2D_ZSTD_INCLUDE_DIR}"
        ${EXPAT_INCLUDE_DIRS} ${ZLIB_INCLUDE_DIRS})
    target_link_libraries(p2d::level_dependencies INTERFACE "${P2D_CJSON_LIBRARY}" "${P2D_ZSTD_LIBRARY}"
        ${EXPAT_LIBRARIES} ${ZLIB_LIBRARIES})
endif()
