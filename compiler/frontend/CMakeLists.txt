spoke_add_passes(embedding compile.cpp embed.cpp extension_queries.cpp externals.cpp)
target_link_libraries(spoke_compiler_embedding PUBLIC spoke_compiler_pipeline)

add_library(spoke_frontend MODULE attribute_tokens.cpp attributes.cpp captures.cpp device_parse.cpp
            fusing.cpp hidden_inputs.cpp kernel_names.cpp kernel_scan.cpp lambda_numbers.cpp
            native_addresses.cpp parse_plan.cpp plugin.cpp preprocess.cpp ptx_syntax.cpp
            token_rewriting.cpp)
target_link_libraries(spoke_frontend PRIVATE spoke_compiler_embedding "${SPOKE_CLANG_LIBRARY}")
target_precompile_headers(spoke_frontend PRIVATE
  <clang/Frontend/CompilerInstance.h> <clang/Lex/Preprocessor.h> <clang/Sema/Sema.h> <llvm/IR/Module.h>)
set_target_properties(spoke_frontend PROPERTIES PREFIX "" OUTPUT_NAME frontend
                      LIBRARY_OUTPUT_DIRECTORY "${SPOKE_RESOURCE_DIR}")
add_dependencies(sycl-toolchain spoke_frontend)
set_property(GLOBAL APPEND PROPERTY SPOKE_compiler_FILES "$<TARGET_FILE:spoke_frontend>")
install(TARGETS spoke_frontend LIBRARY DESTINATION lib/spoke COMPONENT compiler)
