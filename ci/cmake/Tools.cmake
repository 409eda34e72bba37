# Sets `components`: what the toolchain takes from LLVM's build. Each is the
# name of both a target and an install component.

set(components
  LLVM LTO Remarks clang-cpp clang-resource-headers
  clang clang-linker-wrapper clang-offload-bundler clang-scan-deps lld
  FileCheck count not split-file obj2yaml yaml2obj
  dsymutil llc lli opt sancov sanstats
  llvm-addr2line llvm-ar llvm-as llvm-bcanalyzer llvm-bitcode-strip llvm-cat
  llvm-cfi-verify llvm-cgdata llvm-config llvm-cov llvm-ctxprof-util
  llvm-cvtres llvm-cxxdump llvm-cxxfilt llvm-cxxmap llvm-debuginfo-analyzer
  llvm-debuginfod-find llvm-diff llvm-dis llvm-dlltool llvm-dwarfdump
  llvm-dwarfutil llvm-dwp llvm-exegesis llvm-extract llvm-gsymutil llvm-ifs
  llvm-install-name-tool llvm-jitlink llvm-lib llvm-libtool-darwin llvm-link
  llvm-lipo llvm-lto llvm-lto2 llvm-mc llvm-mca llvm-ml llvm-modextract llvm-nm
  llvm-objcopy llvm-objdump llvm-offload-binary llvm-opt-report llvm-otool
  llvm-pdbutil llvm-profdata llvm-profgen llvm-ranlib llvm-rc llvm-readelf
  llvm-readobj llvm-readtapi llvm-reduce llvm-remarkutil llvm-rtdyld llvm-size
  llvm-split llvm-stress llvm-strings llvm-strip llvm-symbolizer llvm-tblgen
  llvm-undname llvm-windres llvm-xray)
