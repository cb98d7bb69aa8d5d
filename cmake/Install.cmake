include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/p2d")
install(TARGETS p2d EXPORT p2d INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES ${P2D_HEADERS} DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/p2d")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/p2d")
install(EXPORT p2d NAMESPACE p2d:: FILE p2dTargets.cmake DESTINATION "${package_dir}")

# Lets what is installed in `folder` find our shared libraries, wherever the prefix is moved.
function(p2d_find_libraries_from target folder)
    file(RELATIVE_PATH way "${folder}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    if(BUILD_SHARED_LIBS AND APPLE)
        set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "@loader_path/${way}")
    elseif(BUILD_SHARED_LIBS)
        set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${way}")
    endif()
endfunction()

# Paths are relative to the .pc file, so that `cmake --install --prefix` and a moved prefix both work.
function(p2d_install_pkg_config name description requires libs)
    file(RELATIVE_PATH includedir_from_libdir "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
    if(BUILD_SHARED_LIBS)
        set(private_libs "${libs}")
    else()
        set(public_libs "${libs}") # With only the archive installed, plain `pkg-config --libs` must be enough to link.
    endif()
    configure_file(cmake/p2d.pc.in ${name}.pc @ONLY)
    install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

set(needs_threads OFF)
set(system_libs "")
if(P2D_SYSTEM_LIBRARIES)
    set(system_libs "-lm -pthread")
    if(NOT BUILD_SHARED_LIBS)
        set(needs_threads ON)
    endif()
endif()
p2d_install_pkg_config(p2d "${PROJECT_DESCRIPTION}" "" "${system_libs}")

set(has_static_level OFF)
if(P2D_BUILD_LEVEL)
    p2d_find_libraries_from(p2d_level "${CMAKE_INSTALL_FULL_LIBDIR}")
    install(TARGETS p2d_level EXPORT p2d_level)
    install(FILES "${P2D_LEVEL_HEADER}" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/p2d")
    install(EXPORT p2d_level NAMESPACE p2d:: FILE p2dLevelTargets.cmake DESTINATION "${package_dir}")
    if(NOT BUILD_SHARED_LIBS)
        set(has_static_level ON)
        install(FILES cmake/p2dLevelDependencies.cmake DESTINATION "${package_dir}")
    endif()
    p2d_install_pkg_config(p2d-level "Tiled and LDtk levels for p2d" "p2d >= ${PROJECT_VERSION}"
        "-lexpat -lcjson -lz -lzstd")
endif()

configure_file(cmake/p2dConfig.cmake.in p2dConfig.cmake @ONLY)
write_basic_package_version_file(p2dConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/p2dConfig.cmake" "${PROJECT_BINARY_DIR}/p2dConfigVersion.cmake"
        DESTINATION "${package_dir}")
