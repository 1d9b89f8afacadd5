# The folders are fixed: the library looks for share/ascsim above itself, which lets an installation move.
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

install(TARGETS ascsim ascsim_exported_headers EXPORT ascsimTargets RUNTIME DESTINATION bin)
install(TARGETS ascsim_library LIBRARY DESTINATION lib)

install(DIRECTORY sdk/kernel/ DESTINATION share/ascsim/include)
install(DIRECTORY sdk/host/ DESTINATION share/ascsim/host)
install(DIRECTORY sdk/scripts/ DESTINATION share/ascsim/python FILES_MATCHING PATTERN *.py PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ascsim/vendor DESTINATION share/ascsim)
install(DIRECTORY sdk/toolkit/include sdk/toolkit/runtime ${PROJECT_BINARY_DIR}/share/ascsim/toolkit/names
        ${PROJECT_BINARY_DIR}/share/ascsim/toolkit/opdev_names DESTINATION share/ascsim/toolkit)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ascsim/cann DESTINATION share/ascsim USE_SOURCE_PERMISSIONS)
# Operators are compiled when a case first names them.
install(DIRECTORY kernels DESTINATION share/ascsim PATTERN CMakeLists.txt EXCLUDE PATTERN *.sh EXCLUDE)

install(FILES README.md CHANGELOG.md DESTINATION share/doc/ascsim OPTIONAL)
install(DIRECTORY docs examples DESTINATION share/doc/ascsim PATTERN build EXCLUDE PATTERN ascsim-out EXCLUDE)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(ascsimConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(EXPORT ascsimTargets NAMESPACE ascsim:: DESTINATION share/cmake/ascsim)
install(FILES cmake/ascsimConfig.cmake cmake/ascsimFunctions.cmake ${PROJECT_BINARY_DIR}/ascsimConfigVersion.cmake
        DESTINATION share/cmake/ascsim)
