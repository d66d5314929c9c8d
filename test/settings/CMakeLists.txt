spoke_add_test(settings_test unit settings_test.cpp)
