# The `runtimes` target builds compiler-rt with the new clang, straight into that
# clang's resource folder. The quick build compiles only the profile and MemProf
# runtimes, and takes the others from Debian.

set(runtime_args "")
set(add_stock_runtimes "")
if(TALLY_FULL)
  set(runtime_args "-DLLVM_ENABLE_RUNTIMES=compiler-rt|openmp"
    -DLLVM_ENABLE_PER_TARGET_RUNTIME_DIR=ON
    # For libomp. compiler-rt places its own libraries.
    "-DCMAKE_LIBRARY_OUTPUT_DIRECTORY=${llvm_build}/lib")
else()
  # Debian's layout.
  set(runtime_args -DLLVM_ENABLE_RUNTIMES=compiler-rt
    -DLLVM_ENABLE_PER_TARGET_RUNTIME_DIR=OFF)
  foreach(other BUILTINS CTX_PROFILE GWP_ASAN LIBFUZZER ORC SANITIZERS XRAY)
    list(APPEND runtime_args -DCOMPILER_RT_BUILD_${other}=OFF)
  endforeach()
  set(add_stock_runtimes COMMAND "${CMAKE_COMMAND}" "-DPREFIX=${llvm_build}"
    -P "${CMAKE_CURRENT_LIST_DIR}/CopyStockRuntimes.cmake")
endif()

configure_file("${CMAKE_CURRENT_LIST_DIR}/RuntimeOptions.cmake"
  "${state}/runtime-options.cmake" COPYONLY)

ExternalProject_Add(runtimes
  PREFIX "${state}/steps"
  SOURCE_DIR "${state}"
  SOURCE_SUBDIR llvm-project/runtimes
  BINARY_DIR "${runtimes_build}"
  DOWNLOAD_COMMAND ""
  DEPENDS llvm
  LIST_SEPARATOR |
  CMAKE_GENERATOR Ninja
  CMAKE_ARGS
    -Wno-dev
    -C "${state}/runtime-options.cmake"
    "-DCMAKE_ASM_COMPILER=${llvm_build}/bin/clang"
    "-DCMAKE_C_COMPILER=${llvm_build}/bin/clang"
    "-DCMAKE_CXX_COMPILER=${llvm_build}/bin/clang++"
    "-DPython3_EXECUTABLE=${Python3_EXECUTABLE}"
    "-DLLVM_BINARY_DIR=${llvm_build}"
    ${runtime_args}
  BUILD_COMMAND "${CMAKE_COMMAND}" --build . ${add_stock_runtimes}
  CONFIGURE_HANDLED_BY_BUILD ON
  BUILD_ALWAYS ON
  USES_TERMINAL_BUILD ON
  INSTALL_COMMAND "")
