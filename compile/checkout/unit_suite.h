// An operator's GoogleTest kernel suite (`tests/ut/op_kernel`), as its `AddOpTestCase` call would build it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "compile/checkout/kernel_build.h"
#include "compile/checkout/layout.h"
#include "sim/chip/chip.h"

namespace ascsim::tool {

// Of an operator, and of the checkout, which keeps the helpers of all suites there.
inline constexpr const char* kUnitSuiteFolder = "tests/ut/op_kernel";

struct UnitSuite {
  OperatorFolder folder{};
  const Chip* chip = nullptr;
  KernelBuild device_build{};
  std::vector<std::filesystem::path> sources{};  // the tests, then the kernel unless they include it
  std::vector<std::string> defines{};
  std::vector<std::filesystem::path> includes{};
  std::vector<std::filesystem::path> forced_includes{};
  std::vector<std::filesystem::path> helpers{};  // sources, each with a header of its name
  uint64_t first_key = 0;                        // that a test sets; a kernel that needs a constant key is built for it
};

// Whether `input` is a suite's folder, or a test file that its operator registers.
bool is_unit_suite(const std::filesystem::path& input);

// For `chip`, or else for the newest that has tests. Throws InputError.
UnitSuite read_unit_suite(const std::filesystem::path& input, const Chip* chip);

}  // namespace ascsim::tool
