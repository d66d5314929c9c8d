# The parts of the host plugin that depend on the machine, against files that stand for it.
spoke_add_test(cgroup_test unit cgroup_test.cpp "${PROJECT_SOURCE_DIR}/plugins/host/cgroup.cpp")
spoke_add_test(topology_test unit topology_test.cpp "${PROJECT_SOURCE_DIR}/plugins/host/topology.cpp")
