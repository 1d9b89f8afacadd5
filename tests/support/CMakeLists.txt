add_library(ascsim_test_support OBJECT kernel_fixture.cpp)
ascsim_expose(ascsim_test_support PUBLIC tests/support)
target_link_libraries(ascsim_test_support PUBLIC ascsim_sim GTest::gtest)
