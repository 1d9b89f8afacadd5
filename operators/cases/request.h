// What the command line says about the operators that it names.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "operators/tables/case_flags.h"
#include "tensor/tolerance.h"

namespace ascsim::tool {

struct OperatorRequest {
  std::vector<std::filesystem::path> case_files{};  // in place of the folder's own tables
  CaseFlags flags{};                                // likewise
  uint64_t seed = 0;
  int64_t max_elements = int64_t{1} << 22;  // of a case's inputs together, and of its outputs
  bool skips_golden = false;
  bool scripts_have_network = false;
  bool is_deterministic = false;
  std::optional<Standard> standard{};
  size_t explored_cases = 0;

  bool names_cases() const { return !case_files.empty() || !flags.empty(); }
};

}  // namespace ascsim::tool
