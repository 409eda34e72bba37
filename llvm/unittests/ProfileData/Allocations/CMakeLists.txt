set(LLVM_LINK_COMPONENTS
  ProfileData
  Support
  )

add_llvm_unittest(ProfileDataAllocationTests
  MemProfAllocationsTest.cpp
  )
