include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/p2d")
install(TARGETS p2d EXPORT p2d INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES ${P2D_HEADERS} DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/p2d")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/p2d")
install(EXPORT p2d NAMESPACE p2d:: FILE p2dTargets.cmake DESTINATION "${package_dir}")

set(needs_threads OFF)
set(private_libs "")
if(P2D_SYSTEM_LIBRARIES)
    set(private_libs "-lm -pthread")
endif()
if(NOT BUILD_SHARED_LIBS AND P2D_SYSTEM_LIBRARIES)
    # With only the archive installed, plain `pkg-config --libs` must be enough to link.
    set(needs_threads ON)
    set(public_libs " ${private_libs}")
    set(private_libs "")
endif()

configure_file(cmake/p2dConfig.cmake.in p2dConfig.cmake @ONLY)
write_basic_package_version_file(p2dConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/p2dConfig.cmake" "${PROJECT_BINARY_DIR}/p2dConfigVersion.cmake"
        DESTINATION "${package_dir}")

# Paths are relative to the .pc file, so that `cmake --install --prefix` and a moved prefix both work.
file(RELATIVE_PATH includedir_from_libdir "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/p2d.pc.in p2d.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/p2d.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
