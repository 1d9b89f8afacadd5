// Runs the operators of a library one after another, within a time budget, and passes over those that have finished.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <vector>

#include "operators/operator_suite.h"
#include "operators/sweep/finished_operators.h"
#include "run/suite/suite_runner.h"

namespace ascsim::tool {

class Sweep {
 public:
  // The budget, in seconds, starts now. Without one it is 0.
  Sweep(SuiteRunner& runner, size_t operators, double budget, std::optional<FinishedOperators> finished);

  void run(const OperatorSuite& suite, const std::filesystem::path& out_folder);
  std::vector<Extent>& extents() { return extents_; }

 private:
  Deadline end_of_turn(size_t operators_left) const;

  SuiteRunner& runner_;
  size_t operators_left_;
  Deadline end_;
  std::optional<FinishedOperators> finished_;
  std::vector<Extent> extents_;
};

}  // namespace ascsim::tool
