# The runtime's parts that have no threads and call no plugin, each alone.
set(runtime "${PROJECT_SOURCE_DIR}/runtime")

spoke_add_test(engine_test unit busy_time_test.cpp engine_test.cpp history_test.cpp partition_test.cpp
               happens_before_test.cpp "${runtime}/schedule/node.cpp" "${runtime}/support/locks.cpp"
               "${runtime}/memory/layout.cpp" "${runtime}/graph/partition.cpp"
               "${runtime}/observe/happens_before.cpp")

# Here the engine hands control to the test at each of its locks and shared loads.
spoke_add_test(interleavings_test unit interleavings_test.cpp "${runtime}/schedule/node.cpp")
target_compile_definitions(interleavings_test PRIVATE SPOKE_EXPLORE_INTERLEAVINGS)

add_test(NAME runtime-layers COMMAND "${PROJECT_SOURCE_DIR}/buildbot/layers.py")
set_tests_properties(runtime-layers PROPERTIES LABELS unit)
