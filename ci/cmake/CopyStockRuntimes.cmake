# Copies the runtimes that the series does not touch from Debian's packages into
# the toolchain at PREFIX.

set(stock /usr/lib/llvm-22)
file(COPY "${stock}/lib/clang/22/lib" "${stock}/lib/clang/22/share"
  DESTINATION "${PREFIX}/lib/clang/22"
  REGEX "libclang_rt\\.(profile|memprof)" EXCLUDE)
set(include "${stock}/lib/clang/22/include")
file(GLOB openmp_headers "${include}/omp*.h")
file(COPY ${openmp_headers}
  "${include}/fuzzer" "${include}/orc" "${include}/sanitizer" "${include}/xray"
  DESTINATION "${PREFIX}/lib/clang/22/include"
  REGEX "/(allocator_interface|common_interface_defs|memprof_interface)\\.h" EXCLUDE)
foreach(name libomp.so libomp.so.5)
  file(REAL_PATH "${stock}/lib/${name}" library)
  file(COPY_FILE "${library}" "${PREFIX}/lib/${name}" ONLY_IF_DIFFERENT)
endforeach()
