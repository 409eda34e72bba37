# Initial cache for LLVM's own CMake, in both builds.

macro(tally_option name value)
  set(${name} "${value}" CACHE STRING "" FORCE)
endmacro()

tally_option(CMAKE_BUILD_TYPE Release)
tally_option(LLVM_ENABLE_PROJECTS "clang;lld")
tally_option(LLVM_TARGETS_TO_BUILD "Native;AMDGPU")
tally_option(LLVM_LINK_LLVM_DYLIB ON)
tally_option(CLANG_LINK_CLANG_DYLIB ON)
tally_option(LLVM_INCLUDE_BENCHMARKS OFF)
tally_option(LLVM_INSTALL_UTILS ON)
# Otherwise every commit in the work tree would relink everything.
tally_option(LLVM_APPEND_VC_REV OFF)
