// Runs a port through `ascsim run` on seeded random data, against values that the test works out in double.
#pragma once

#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "tests/support/command_line.h"

namespace ascsim::test {

using Shape = std::vector<int64_t>;
using Values = std::vector<double>;

inline const std::vector<std::string> kFloatingDtypes{"float32", "float16", "bfloat16"};

int64_t elements_of(const Shape& shape);

class PortCase {
 public:
  // The seed comes from the running test's name.
  explicit PortCase(const std::string& operator_name);

  // For keys such as "attributes", "strategy", "cores" and "defines".
  nlohmann::json& operator[](const char* key) { return case_[key]; }

  int64_t integer(int64_t low, int64_t high);  // both included
  Values uniform(int64_t count, double low, double high);

  // Returns the values as the dtype holds them, which is what a reference must start from.
  Values input(const std::string& name, const std::string& dtype, const Shape& shape, const Values& values);
  Values random_input(const std::string& name, const std::string& dtype, const Shape& shape, double low = -1,
                      double high = 1) {
    return input(name, dtype, shape, uniform(elements_of(shape), low, high));
  }
  // The relative tolerance is two units in the last place of a 16-bit dtype, 2e-5 for float32, and 0 for integers.
  void expect(const std::string& name, const std::string& dtype, const Shape& shape, const Values& values, double atol);

  CommandResult run(const Workspace::Words& options = {});
  // Right values and no finding, in program order and in the late and a random one.
  ::testing::AssertionResult passes();

 private:
  nlohmann::json describe(const std::string& file, const std::string& dtype, const Shape& shape, Values& values);

  Workspace workspace_;
  nlohmann::json case_;
  std::mt19937_64 dice_;
};

}  // namespace ascsim::test
