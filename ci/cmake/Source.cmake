# The `source` target brings the work tree up to date with patches/.
#
# Sets `state`, the cache folder of this kind of build, and `llvm_source`,
# `llvm_build` and `runtimes_build` inside it.

set(series "${Python3_EXECUTABLE}" "${PROJECT_SOURCE_DIR}/ci/series")
set(which_tree "")
if(TALLY_FULL)
  list(APPEND which_tree --full)
endif()
if(TALLY_SOURCE)
  list(APPEND which_tree --source "${TALLY_SOURCE}")
endif()

execute_process(COMMAND ${series} path ${which_tree}
  OUTPUT_VARIABLE llvm_source
  OUTPUT_STRIP_TRAILING_WHITESPACE
  COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET llvm_source PARENT_PATH state)
cmake_path(GET state PARENT_PATH cache)
set(llvm_build "${state}/llvm-build")
set(runtimes_build "${state}/runtimes-build")
set(with_cache "${CMAKE_COMMAND}" -E env "TALLY_CACHE=${cache}")

add_custom_target(source
  COMMAND ${with_cache} ${series} apply ${which_tree} ${TALLY_TOPICS}
  COMMENT "Applying the series"
  USES_TERMINAL VERBATIM)
