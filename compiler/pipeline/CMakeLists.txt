find_package(Threads REQUIRED)

spoke_add_passes(pipeline job_limit.cpp jobs.cpp pipeline.cpp save.cpp)
target_link_libraries(spoke_compiler_pipeline PUBLIC
  spoke_compiler_neutral spoke_compiler_targets spoke_image Threads::Threads)

add_executable(spoke_worker worker.cpp)
target_link_libraries(spoke_worker PRIVATE spoke_compiler_targets spoke_image)
set_target_properties(spoke_worker PROPERTIES OUTPUT_NAME worker
                      RUNTIME_OUTPUT_DIRECTORY "${SPOKE_RESOURCE_DIR}")
add_dependencies(sycl-toolchain spoke_worker)
set_property(GLOBAL APPEND PROPERTY SPOKE_compiler_FILES "$<TARGET_FILE:spoke_worker>")
install(TARGETS spoke_worker RUNTIME DESTINATION lib/spoke COMPONENT compiler)
