# Kindred's two changes to llama.cpp, made while CMake configures it, so that it need not be vendored:
#
# 1. An embedding context neither reserves nor computes logits. Every token is flagged as an output, so they would
#    cost tokens x vocabulary x 4 bytes that nobody reads.
# 2. The CPU backend first offers each operation to the kernels in kernels.cpp.
#
# Each change is a text replacement in a copy of one source. It fails the build when llama.cpp no longer has the text.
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
  list(FILTER sources EXCLUDE REGEX "(^|/)${name}$")
  set_property(TARGET ${target} PROPERTY SOURCES ${sources} "${copy}")
  set_source_files_properties("${copy}" TARGET_DIRECTORY ${target} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

function(kindred_drop_logits)
  target_include_directories(llama PRIVATE "${CMAKE_SOURCE_DIR}/src" "${CMAKE_SOURCE_DIR}/ggml/src" "${KINDRED_NATIVE_DIR}")
  kindred_edit(llama src/llama-context.cpp
    "bool has_logits     = true;"
    "bool has_logits     = !cparams.embeddings;")
  kindred_edit(llama src/llama-model.cpp
    "    // add on pooling layer"
    "    void kindred_drop_head(const llm_graph_params &, llm_graph_result &);\n    kindred_drop_head(params, *llm->res);")
  target_sources(llama PRIVATE "${KINDRED_NATIVE_DIR}/drop_head.cpp")
  set_source_files_properties("${KINDRED_NATIVE_DIR}/drop_head.cpp" TARGET_DIRECTORY llama
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

function(kindred_add_kernels)
  get_property(targets DIRECTORY "${CMAKE_SOURCE_DIR}/ggml/src" PROPERTY BUILDSYSTEM_TARGETS)
  # One target in the plain build, one for each CPU variant in the full one.
  list(FILTER targets INCLUDE REGEX "^ggml-cpu")
  list(FILTER targets EXCLUDE REGEX "-feats$")
  set(signature "(struct ggml_compute_params * params, struct ggml_tensor * op)")
  foreach(target IN LISTS targets)
    target_sources(${target} PRIVATE "${KINDRED_NATIVE_DIR}/kernels.cpp")
    kindred_edit(${target} ggml/src/ggml-cpu/traits.cpp
      "bool ggml_cpu_extra_compute_forward${signature} {"
      "bool kindred_compute${signature};\nbool ggml_cpu_extra_compute_forward${signature} {\n    if (kindred_compute(params, op)) return true;")
  endforeach()
endfunction()

cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL kindred_drop_logits)
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL kindred_add_kernels)
