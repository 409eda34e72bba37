set(LLVM_LINK_COMPONENTS
  Core
  FuzzerCLI
  ProfileData
  Support
  )

add_llvm_fuzzer(llvm-profdata-fuzzer
  llvm-profdata-fuzzer.cpp
  DUMMY_MAIN DummyProfdataFuzzer.cpp
  )
