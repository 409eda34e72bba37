# Gets upstream LLVM, applies the series, builds it, and leaves a toolchain in
# this build folder. The work tree and LLVM's own build trees live in the cache.
# See docs/building.md.
cmake_minimum_required(VERSION 4.4)
project(Tally LANGUAGES NONE)

option(TALLY_FULL "Compile everything, rather than reuse Debian's objects" OFF)
option(TALLY_ASSERTIONS "Assertions: in the series' files, or everywhere if full" OFF)
set(TALLY_SOURCE "" CACHE PATH "An llvm-project tree to use instead of Debian's")
set(TALLY_TOPICS "" CACHE STRING "The topics to apply (default: all)")
set(TALLY_LLVM_ARGS "" CACHE STRING "More arguments for LLVM's own CMake")

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/ci/cmake")
include(ExternalProject)

include(Source)
include(Tools)
include(LLVM)
include(Runtimes)
include(Toolchain)
