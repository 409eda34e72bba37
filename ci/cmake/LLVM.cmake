# The `llvm` target configures and builds LLVM, clang and lld.
#
# Everything that a compile command names lives in the cache, not the checkout,
# so that all checkouts give the same commands and share the objects.

set(options "${state}/options.cmake")
file(READ "${CMAKE_CURRENT_LIST_DIR}/Options.cmake" option_text)
set(llvm_args "-DPython3_EXECUTABLE=${Python3_EXECUTABLE}" -DCLANG_VENDOR=Tally)
set(before_build "")

# The user's variables that go on to LLVM's own CMake.
set(forwarded "^(LLVM|CLANG|LLD)_")

if(TALLY_FULL)
  list(APPEND llvm_args "-DLLVM_ENABLE_ASSERTIONS=${TALLY_ASSERTIONS}")
  string(APPEND forwarded
    "|^CMAKE_BUILD_TYPE$|^CMAKE_(C|CXX)_(COMPILER|COMPILER_LAUNCHER|FLAGS.*)$")
else()
  file(READ "${CMAKE_CURRENT_LIST_DIR}/QuickOptions.cmake" quick_text)
  string(APPEND option_text "${quick_text}")

  set(launcher env "PYTHONPATH=${state}/python" "${Python3_EXECUTABLE}" -PS
    -m tally.launcher "${state}" "${cache}/reference")
  list(JOIN launcher "|" launcher)
  list(APPEND llvm_args
    "-DCMAKE_C_COMPILER_LAUNCHER=${launcher}"
    "-DCMAKE_CXX_COMPILER_LAUNCHER=${launcher}"
    "-DCMAKE_PROJECT_LLVM_INCLUDE=${state}/StaticTools.cmake")
  configure_file("${CMAKE_CURRENT_LIST_DIR}/StaticTools.cmake"
    "${state}/StaticTools.cmake" COPYONLY)

  file(WRITE "${PROJECT_BINARY_DIR}/own-launcher" "${CMAKE_CXX_COMPILER_LAUNCHER}")
  file(CONFIGURE OUTPUT assertions CONTENT "${TALLY_ASSERTIONS}")
  file(GLOB launcher_files "${PROJECT_SOURCE_DIR}/ci/tally/launcher/*.py")
  set(launcher_copy "${state}/python/tally/launcher")
  set(python ${with_cache} "PYTHONPATH=${PROJECT_SOURCE_DIR}/ci"
    "${Python3_EXECUTABLE}")
  set(reference ${python} -m tally.reference)
  set(before_build
    ${reference} check "${state}"
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different
      "${PROJECT_BINARY_DIR}/assertions" "${PROJECT_BINARY_DIR}/own-launcher"
      "${state}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${launcher_copy}"
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different
      ${launcher_files} "${launcher_copy}"
    COMMAND ${python} -m tally.prescan "${llvm_build}" ${components}
    COMMAND)
  add_custom_target(reference
    COMMAND ${reference} create "${cache}/reference" "${options}"
    VERBATIM)
  add_dependencies(reference source)
endif()

get_cmake_property(names CACHE_VARIABLES)
list(FILTER names INCLUDE REGEX "${forwarded}")
foreach(name IN LISTS names)
  string(REPLACE ";" "|" value "${${name}}")
  if(NOT name STREQUAL CMAKE_BUILD_TYPE OR value)
    list(APPEND llvm_args "-D${name}=${value}")
  endif()
endforeach()

file(WRITE "${options}" "${option_text}")
string(SHA256 options_hash "${option_text}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  "${CMAKE_CURRENT_LIST_DIR}/Options.cmake"
  "${CMAKE_CURRENT_LIST_DIR}/QuickOptions.cmake")

ExternalProject_Add(llvm
  PREFIX "${state}/steps"
  SOURCE_DIR "${state}"
  BINARY_DIR "${llvm_build}"
  DOWNLOAD_COMMAND ""
  DEPENDS source
  LIST_SEPARATOR |
  # A setting that the user has taken away would stay in the cache. `--fresh`
  # would also delete TableGen's depfiles, and so have every table made again.
  CONFIGURE_COMMAND "${CMAKE_COMMAND}" -E rm -f CMakeCache.txt
    COMMAND "${CMAKE_COMMAND}" -GNinja -S "${llvm_source}/llvm" -B .
      -C "${options}" "-DTALLY_OPTIONS:STRING=${options_hash}"
      -Wno-unused-cli ${llvm_args} ${TALLY_LLVM_ARGS}
  BUILD_COMMAND ${before_build} "${CMAKE_COMMAND}" --build . --target ${components}
  BUILD_ALWAYS ON
  USES_TERMINAL_BUILD ON
  INSTALL_COMMAND ""
  STEP_TARGETS configure)
if(NOT TALLY_FULL)
  ExternalProject_Add_StepDependencies(llvm build reference)
endif()
