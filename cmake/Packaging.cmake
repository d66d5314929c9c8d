# The ways in which other projects get Spoke: as a subdirectory, by find_package, by pkg-config, and
# as Debian packages.

add_library(spoke_sycl INTERFACE)
add_library(Spoke::sycl ALIAS spoke_sycl)
target_link_libraries(spoke_sycl INTERFACE spoke spoke_recompile m mvec)
target_compile_definitions(spoke_sycl INTERFACE ${SPOKE_USER_DEFINITIONS})
target_compile_features(spoke_sycl INTERFACE cxx_std_17)
set_target_properties(spoke_sycl PROPERTIES SPOKE_COMPILER "${SPOKE_COMPILER}"
                                            SPOKE_LLVM_PREFIX "${SPOKE_LLVM_PREFIX}")
include(cmake/package/AddSyclToTarget.cmake cmake/package/MKLConfig.cmake)

if(BUILD_SHARED_LIBS)
  set(library_kind SHARED)
  set(library_file libspoke.so)
else()
  set(library_kind STATIC)
  set(library_file libspoke.a)
  target_link_options(spoke_sycl INTERFACE "LINKER:-rpath,${PROJECT_BINARY_DIR}/lib")
endif()
list(TRANSFORM SPOKE_USER_DEFINITIONS PREPEND -D OUTPUT_VARIABLE definition_flags)
list(JOIN definition_flags " " definition_flags)

include(CMakePackageConfigHelpers)
set(generated "${PROJECT_BINARY_DIR}/package")
configure_file(cmake/package/SpokeConfig.cmake.in "${generated}/SpokeConfig.cmake" @ONLY)
configure_file(cmake/package/spoke.pc.in "${generated}/spoke.pc" @ONLY)
# What was written against a release works with every later one.
write_basic_package_version_file("${generated}/SpokeConfigVersion.cmake" COMPATIBILITY AnyNewerVersion)
# The build tree serves find_package as an installation does.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/lib/cmake/Spoke")
foreach(file IN ITEMS "${generated}/SpokeConfig.cmake" "${generated}/SpokeConfigVersion.cmake"
                      cmake/package/AddSyclToTarget.cmake cmake/package/MKLConfig.cmake)
  configure_file("${file}" "${PROJECT_BINARY_DIR}/lib/cmake/Spoke/" COPYONLY)
endforeach()
install(FILES "${generated}/SpokeConfig.cmake" "${generated}/SpokeConfigVersion.cmake"
              cmake/package/AddSyclToTarget.cmake cmake/package/MKLConfig.cmake
        DESTINATION lib/cmake/Spoke COMPONENT compiler)
install(FILES "${generated}/spoke.pc" DESTINATION lib/pkgconfig COMPONENT compiler)

# The manual, with the examples that it links to.
install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION share/doc/spoke COMPONENT compiler)
install(DIRECTORY docs examples DESTINATION share/doc/spoke COMPONENT compiler)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Spoke project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEB_COMPONENT_INSTALL ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME spoke-runtime-${SPOKE_SOVERSION})
  set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION libs)
  set(CPACK_DEBIAN_RUNTIME_DESCRIPTION "What programs that were built with Spoke need to run.")
  set(CPACK_DEBIAN_RUNTIME_PACKAGE_DEPENDS "libc6 (>= 2.36), libgcc-s1, libstdc++6 (>= 12)")
  set(CPACK_DEBIAN_RUNTIME_PACKAGE_RECOMMENDS "ocl-icd-libopencl1, spoke-info")
  set(same_runtime "${CPACK_DEBIAN_RUNTIME_PACKAGE_NAME} (= ${PROJECT_VERSION})")
  # The runtimes of all sonames can be installed at once, so none of them can own bin/spoke-info.
  set(CPACK_DEBIAN_INFO_PACKAGE_NAME spoke-info)
  set(CPACK_DEBIAN_INFO_DESCRIPTION "Lists SYCL devices, and the kernels in a program.")
  set(CPACK_DEBIAN_INFO_PACKAGE_DEPENDS "${same_runtime}")
  set(CPACK_DEBIAN_INFO_PACKAGE_REPLACES "spoke-runtime (<< 0.2)")
  set(CPACK_DEBIAN_COMPILER_PACKAGE_NAME spoke)
  set(CPACK_DEBIAN_COMPILER_DESCRIPTION "spoke++, the SYCL headers and the CMake package.")
  set(CPACK_DEBIAN_COMPILER_PACKAGE_DEPENDS
      "${same_runtime}, spoke-info (= ${PROJECT_VERSION}), clang-22")
  include(CPack)
endif()
