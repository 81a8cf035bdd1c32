# Kindred's changes to llama.cpp, made while CMake configures it, so that it need not be vendored. They are text
# replacements in copies of its sources, most of which call the code in `edits/`.
#
# The build fails when a replacement finds no target, and the engine does not link unless this script reached its end.
if(NOT PROJECT_NAME STREQUAL "llama.cpp")
  return()
endif()

# llama-cpp-2 always asks for the library of llama.cpp's own programs. Kindred calls none of it, and it takes minutes.
set(LLAMA_BUILD_COMMON OFF CACHE BOOL "" FORCE)

set(KINDRED_NATIVE_DIR "${CMAKE_CURRENT_LIST_DIR}")

# Replaces every `anchor` in the variable `text`.
function(kindred_replace anchor replacement)
  string(FIND "${text}" "${anchor}" position)
  if(position EQUAL -1)
    message(FATAL_ERROR "llama.cpp no longer holds: ${anchor}")
  endif()
  string(REPLACE "${anchor}" "${replacement}" text "${text}")
  set(text "${text}" PARENT_SCOPE)
endfunction()

function(kindred_append anchor addition)
  kindred_replace("${anchor}" "${anchor}\n${addition}")
  set(text "${text}" PARENT_SCOPE)
endfunction()

function(kindred_open source)
  file(READ "${CMAKE_SOURCE_DIR}/${source}" text)
  set(text "#include \"edits.h\"\n${text}" PARENT_SCOPE)
endfunction()

# Compiles `target` with the variable `text` in place of `source`.
function(kindred_save target source)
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
  set_property(TARGET ${target} PROPERTY SOURCES ${others})
  kindred_add(${target} "${copy}")
endfunction()

function(kindred_add target)
  target_sources(${target} PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} TARGET_DIRECTORY ${target} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    INCLUDE_DIRECTORIES "${KINDRED_NATIVE_DIR}/edits")
endfunction()

function(kindred_edit_context)
  kindred_open(src/llama-context.cpp)
  # Every token is flagged as an output, so logits would cost tokens x vocabulary x 4 bytes that nobody reads.
  kindred_replace("bool has_logits     = true;" "bool has_logits     = !cparams.embeddings;")
  # The buffer for outputs is pinned memory. With pooling it only holds a row for each text on its way from the device.
  kindred_append("embd.size       = has_embd       ? n_embd_out*n_outputs_max  : 0;"
    "if (has_embd && cparams.pooling_type != LLAMA_POOLING_TYPE_NONE) embd.size = n_embd_out*LLAMA_MAX_SEQ;")
  # One read-back for a batch, which is complete when `decode` returns.
  kindred_append("GGML_ASSERT(backend_embd != nullptr);" "kindred::PooledRows pooled(backend_embd, t_embd, embd.data);")
  kindred_replace("ggml_backend_tensor_get_async(backend_embd, t_embd, embd_seq_out" "pooled.copy(embd_seq_out")
  kindred_replace("ggml_backend_tensor_get_async(backend_embd," "kindred::read_back(backend_embd,")
  kindred_replace("ctx->synchronize();\n\n    return ctx->get_embeddings_seq(" "return ctx->get_embeddings_seq(")
  kindred_save(llama src/llama-context.cpp)
endfunction()

function(kindred_edit_model)
  kindred_open(src/llama-model.cpp)
  kindred_append("// add on pooling layer" "kindred::drop_head(params, *llm->res);")
  kindred_append("llm->res->set_outputs(params);"
    "kindred::skip_repeated_picks(*llm); kindred::sum_in_single_precision(params, *llm->res);")
  # The GPU looks up the tokens' vectors, so it is sent 4 bytes for a token in place of 4 for each dimension.
  kindred_replace("pimpl->dev_input = { cpu_dev, &pimpl->cpu_buft_list };" "pimpl->dev_input = get_layer_buft_list(0);")
  kindred_replace("    if (use_mmap_buffer) {\n        for (auto & mapping"
    "if (params.n_gpu_layers != 0) kindred::fuse_qkv(*this, pimpl->ctxs_bufs);
    if (use_mmap_buffer) {\n        for (auto & mapping")
  kindred_save(llama src/llama-model.cpp)
endfunction()

function(kindred_edit_graph)
  set(if_padded "if (kindred::is_padded(*this)) return")
  kindred_open(src/llama-graph.cpp)
  # A batch that mixes tokens and vectors has inputs of its own, which would be sent to the GPU with every batch.
  kindred_replace("const bool has_mixed = " "const bool has_mixed = !cparams.embeddings && ")
  kindred_append("llm_graph_context::build_attn_inp_no_cache() const {" "${if_padded} kindred::attention_input(*this);")
  kindred_append("llm_graph_context::build_inp_out_ids() const {" "${if_padded} kindred::pooled_tokens(*this);")
  kindred_append("llm_graph_context::build_inp_cls() const {" "${if_padded} kindred::pooled_tokens(*this);")
  kindred_append("llm_graph_context::build_inp_mean() const {" "${if_padded} nullptr;")
  kindred_replace("ggml_mul_mat(ctx0, ggml_cont(ctx0, ggml_transpose(ctx0, inp)), inp_mean)"
    "!inp_mean ? kindred::mean(*this, inp) : ggml_mul_mat(ctx0, ggml_cont(ctx0, ggml_transpose(ctx0, inp)), inp_mean)")
  kindred_replace("ggml_tensor * v = v_cur;\n\n    ggml_tensor * cur = build_attn_mha("
    "ggml_tensor * v = v_cur;
    ggml_tensor * cur = kindred::is_padded(*this) ? kindred::attend(*this, q, k, v, kq_scale, il) : build_attn_mha(")
  kindred_save(llama src/llama-graph.cpp)
endfunction()

# The expression that splits a text into words would be compiled at every call, which takes a millisecond for the
# multilingual model's. Texts are tokenised word by word, so that was more than the model's own work.
function(kindred_edit_word_splitting)
  kindred_open(src/unicode.cpp)
  kindred_replace("std::basic_regex<CharT> expr(regex, regex_flags);"
    "const auto & expr = kindred::compiled_once<std::basic_regex<CharT>>(regex, regex_flags);")
  kindred_save(llama src/unicode.cpp)
endfunction()

# Loading a large vocabulary is most of a search from a cold start.
function(kindred_edit_vocabulary)
  kindred_open(src/llama-vocab.cpp)
  kindred_append("const int n_merges = gguf_get_arr_n(ctx, merges_keyidx);" "bpe_ranks.reserve(n_merges);")
  # Four loops compare every token with the names of special ones, each of which has a bracket or is a control token.
  kindred_append("id_to_token.resize(n_tokens);"
    "token_to_id.reserve(n_tokens); std::vector<std::pair<std::string, llama_token>> maybe_special;")
  kindred_append("token_to_id[word] = i;"
    "if (word.find_first_of(\"<[]\") != word.npos || (toktypes && toktypes[i] == LLAMA_TOKEN_TYPE_CONTROL))
      maybe_special.emplace_back(word, i);")
  kindred_replace("for (const auto & t : token_to_id) {" "for (const auto & t : maybe_special) {")
  kindred_save(llama src/llama-vocab.cpp)
endfunction()

# A worker on the CPU loads no GPU's library, which would start its driver.
function(kindred_edit_backends)
  kindred_open(ggml/src/ggml-backend-reg.cpp)
  kindred_append("ggml_backend_load_best(const char * name, bool silent, const char * user_search_path) {"
    "if (std::getenv(\"KINDRED_WORKER_CPU_ONLY\") && std::strcmp(name, \"cpu\") != 0) return nullptr;")
  kindred_save(ggml ggml/src/ggml-backend-reg.cpp)
endfunction()

# Kindred's own kernels compute the usual models wherever there is AVX2, so four of ggml's 14 variants for x86 are enough:
# x64, sandybridge, haswell and cascadelake. CMake cannot delete a target, so the others become empty libraries, which
# are not staged.
function(kindred_drop_cpu_variants)
  set(empty "${CMAKE_BINARY_DIR}/kindred/empty.c")
  file(CONFIGURE OUTPUT "${empty}" CONTENT "int kindred_unused;")
  foreach(name sse42 ivybridge piledriver skylakex cannonlake icelake cooperlake zen4 alderlake sapphirerapids)
    if(TARGET ggml-cpu-${name})
      set_target_properties(ggml-cpu-${name} PROPERTIES SOURCES "${empty}" LINK_LIBRARIES "" OUTPUT_NAME unused-${name})
      set_target_properties(ggml-cpu-${name}-feats PROPERTIES SOURCES "${empty}")
    endif()
  endforeach()
endfunction()

function(kindred_edit)
  kindred_drop_cpu_variants()
  target_include_directories(llama PRIVATE "${CMAKE_SOURCE_DIR}/src" "${CMAKE_SOURCE_DIR}/ggml/src")
  target_include_directories(ggml PRIVATE "${CMAKE_SOURCE_DIR}/ggml/src")
  kindred_edit_context()
  kindred_edit_model()
  kindred_edit_graph()
  kindred_edit_word_splitting()
  kindred_edit_vocabulary()
  kindred_edit_backends()
  file(GLOB sources "${KINDRED_NATIVE_DIR}/edits/*.cpp")
  kindred_add(llama ${sources})

  # By these copies, the engine's build script tells whether llama.cpp is older than its edits.
  file(REMOVE_RECURSE "${CMAKE_BINARY_DIR}/kindred/applied")
  file(GLOB applied "${KINDRED_NATIVE_DIR}/edits.cmake" "${KINDRED_NATIVE_DIR}/edits/*")
  foreach(path ${applied})
    file(RELATIVE_PATH name "${KINDRED_NATIVE_DIR}" "${path}")
    configure_file("${path}" "${CMAKE_BINARY_DIR}/kindred/applied/${name}" COPYONLY)
  endforeach()
endfunction()

cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL kindred_edit)
