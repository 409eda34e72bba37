# The `toolchain` target, the default, copies the result out of the cache into
# bin/ and lib/ of this build folder. `cmake --install` copies those on, and the
# `package` target makes a tarball of them.

configure_file("${CMAKE_CURRENT_LIST_DIR}/CopyToolchain.cmake.in"
  CopyToolchain.cmake @ONLY)
add_custom_target(toolchain ALL
  COMMAND "${CMAKE_COMMAND}" -P CopyToolchain.cmake
  COMMENT "Copying the toolchain to ${PROJECT_BINARY_DIR}/bin"
  VERBATIM)
add_dependencies(toolchain runtimes)

install(DIRECTORY
  "${PROJECT_BINARY_DIR}/bin" "${PROJECT_BINARY_DIR}/lib"
  DESTINATION . USE_SOURCE_PERMISSIONS MESSAGE_NEVER)
install(FILES LICENSE DESTINATION share/doc/tally)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME "tally-${CMAKE_SYSTEM_PROCESSOR}")
include(CPack)
