# Initial cache for the quick build, on top of Options.cmake: the settings that
# Debian compiled its objects with. The launcher compiles whatever depends on a
# setting that differs.

tally_option(CMAKE_C_COMPILER /usr/bin/clang-22)
tally_option(CMAKE_CXX_COMPILER /usr/bin/clang++-22)
tally_option(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
tally_option(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# A configuration file beside clang may choose a newer GCC's headers. Debian
# compiled with those of libstdc++ 12, which warn about themselves.
tally_option(CMAKE_C_FLAGS --no-default-config)
tally_option(CMAKE_CXX_FLAGS "--no-default-config -Wno-deprecated-declarations")
tally_option(LLVM_TABLEGEN /usr/lib/llvm-22/bin/llvm-tblgen)
tally_option(CLANG_TABLEGEN /usr/lib/llvm-22/bin/clang-tblgen)
tally_option(LLVM_USE_LINKER lld)
tally_option(LLVM_HOST_TRIPLE x86_64-pc-linux-gnu)
tally_option(LLVM_VERSION_SUFFIX "")
tally_option(LLVM_ENABLE_CURL ON)
tally_option(LLVM_ENABLE_DUMP ON)
tally_option(LLVM_ENABLE_FFI ON)
tally_option(LLVM_ENABLE_RTTI ON)
tally_option(LLVM_ENABLE_Z3_SOLVER ON)
tally_option(LLVM_USE_PERF ON)
tally_option(CLANG_DEFAULT_LINKER ld)
tally_option(CLANG_DEFAULT_RTLIB libgcc)
tally_option(CLANG_SYSTEMZ_DEFAULT_ARCH z196)
tally_option(ENABLE_LINKER_BUILD_ID ON)
