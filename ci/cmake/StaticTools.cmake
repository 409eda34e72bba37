# Included in LLVM's own project by the quick build. The `static-tools` target
# links the objects of the tools that llvm/test runs most once more, without
# libLLVM, into static/. Loading that library is most of a short test's time.

function(tally_add_static_tools)
  get_property(components GLOBAL PROPERTY LLVM_COMPONENT_LIBS)
  add_custom_target(static-tools)

  foreach(tool FileCheck yaml2obj obj2yaml llc opt llvm-as llvm-dis llvm-mc
      llvm-mca llvm-dwarfdump llvm-nm llvm-objdump llvm-readobj)
    set(twin static-${tool})
    add_executable(${twin} EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${tool}>)
    add_dependencies(static-tools ${twin})
    set_target_properties(${twin} PROPERTIES
      OUTPUT_NAME ${tool}
      RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/static"
      LINKER_LANGUAGE CXX)
    # The archives come first, so libLLVM is left with nothing to define.
    target_link_libraries(${twin} PRIVATE
      ${components} $<TARGET_PROPERTY:${tool},LINK_LIBRARIES>)
    target_link_options(${twin} PRIVATE -no-pie LINKER:--as-needed,--gc-sections)
    if(tool MATCHES "^(llc|opt)$")
      target_link_options(${twin} PRIVATE -rdynamic)
    else()
      target_link_options(${twin} PRIVATE -static-libstdc++ -static-libgcc)
    endif()
  endforeach()

  # The tests' plugins take LLVM from the tool that loads them, of either kind.
  foreach(plugin Bye ExampleIRTransforms CGTestPlugin)
    if(TARGET ${plugin})
      set_property(TARGET ${plugin} PROPERTY LINK_LIBRARIES "")
    endif()
  endforeach()
endfunction()

cmake_language(DEFER CALL tally_add_static_tools)
