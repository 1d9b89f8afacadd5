// Adds up what the cases of one operator reached.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "operators/cases/operator_under_test.h"
#include "report/extent.h"
#include "run/suite/suite_case.h"

namespace ascsim::tool {

class ExtentTally {
 public:
  // Gives the number of lines and keys that no earlier case reached.
  size_t add(const CaseResult& result);

  uint64_t cases_with_key(uint64_t key) const;
  Extent extent(const OperatorUnderTest& tested, const RunOptions& options) const;

 private:
  std::map<uint64_t, uint64_t> cases_by_key_;
  Reach reach_;
};

}  // namespace ascsim::tool
