# Initial cache for the runtimes' own CMake, in both builds.

set(CMAKE_BUILD_TYPE Release CACHE STRING "")
set(LLVM_INCLUDE_TESTS ON CACHE BOOL "")
set(COMPILER_RT_USE_LIBCXX OFF CACHE BOOL "")

# Given the version, compiler-rt builds into clang's resource folder.
include("${CMAKE_SOURCE_DIR}/../cmake/Modules/LLVMVersion.cmake")
set(PACKAGE_VERSION
  "${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}.${LLVM_VERSION_PATCH}"
  CACHE STRING "")
