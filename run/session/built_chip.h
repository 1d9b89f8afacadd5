#pragma once

#include <vector>

#include "compile/options.h"
#include "sim/chip/chip.h"

namespace ascsim::tool {

// A chip as one binary finds it. The device's compiler reserves the top of UB, and its options can give that back.
class BuiltChip {
 public:
  BuiltChip(const Chip& chip, const CompileOptions& built);
  BuiltChip(const BuiltChip&) = delete;
  BuiltChip& operator=(const BuiltChip&) = delete;

  const Chip& chip() const { return chip_; }

 private:
  std::vector<CoreKind> kinds_;
  Chip chip_;
};

}  // namespace ascsim::tool
