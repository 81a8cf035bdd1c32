# Kindred's change to llama.cpp, made while CMake configures it, so that it need not be vendored: an embedding context
# neither reserves nor computes logits. Every token is flagged as an output, so they would cost tokens x vocabulary x 4
# bytes that nobody reads.
#
# It is two text replacements in copies of the sources. The build fails when either finds no target, and the engine
# does not link unless this script reached its end.
if(NOT PROJECT_NAME STREQUAL "llama.cpp")
  return()
endif()

# llama-cpp-2 always asks for the library of llama.cpp's own programs. Kindred calls none of it, and it takes minutes.
set(LLAMA_BUILD_COMMON OFF CACHE BOOL "" FORCE)

set(KINDRED_NATIVE_DIR "${CMAKE_CURRENT_LIST_DIR}")

# Compiles `target` with a copy of `source` in which `anchor` has become `replacement`.
function(kindred_edit target source anchor replacement)
  file(READ "${CMAKE_SOURCE_DIR}/${source}" text)
  string(FIND "${text}" "${anchor}" position)
  if(position EQUAL -1)
    message(FATAL_ERROR "llama.cpp's ${source} no longer holds: ${anchor}")
  endif()
  string(REPLACE "${anchor}" "${replacement}" text "${text}")

  set(copy "${CMAKE_BINARY_DIR}/kindred/${source}")
  file(WRITE "${copy}.next" "${text}")
  configure_file("${copy}.next" "${copy}" COPYONLY)

  get_filename_component(name "${source}" NAME)
  get_target_property(sources ${target} SOURCES)
  set(others ${sources})
  list(FILTER others EXCLUDE REGEX "(^|/)${name}$")
  if("${others}" STREQUAL "${sources}")
    message(FATAL_ERROR "llama.cpp's target ${target} no longer compiles ${source}")
  endif()
  set_property(TARGET ${target} PROPERTY SOURCES ${others} "${copy}")
  set_source_files_properties("${copy}" TARGET_DIRECTORY ${target} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

function(kindred_drop_logits)
  target_include_directories(llama PRIVATE "${CMAKE_SOURCE_DIR}/src" "${CMAKE_SOURCE_DIR}/ggml/src")
  kindred_edit(llama src/llama-context.cpp
    "bool has_logits     = true;"
    "bool has_logits     = !cparams.embeddings;")
  kindred_edit(llama src/llama-model.cpp
    "    // add on pooling layer"
    "    void kindred_drop_head(const llm_graph_params &, llm_graph_result &);\n    kindred_drop_head(params, *llm->res);")
  target_sources(llama PRIVATE "${KINDRED_NATIVE_DIR}/drop_head.cpp")
  set_source_files_properties("${KINDRED_NATIVE_DIR}/drop_head.cpp" TARGET_DIRECTORY llama
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

  # By these copies, the engine's build script tells whether llama.cpp is older than its edits.
  foreach(name edits.cmake drop_head.cpp)
    configure_file("${KINDRED_NATIVE_DIR}/${name}" "${CMAKE_BINARY_DIR}/kindred/applied/${name}" COPYONLY)
  endforeach()
endfunction()

cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL kindred_drop_logits)
