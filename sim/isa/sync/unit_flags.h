// The unit flag, by which M and FIX hand each other the fractals of L0C (O75, O76).
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "sim/core/api_call.h"

namespace ascsim {

// One instruction's use of the flag: it waits when this is made, and flips the bits at finish().
class UnitFlagUse {
 public:
  UnitFlagUse(const ApiCall& call, const Instruction& instruction, uint32_t unit_flag);
  void finish() const;

 private:
  const ApiCall& call_;
  Pipe pipe_;
  std::vector<uint16_t> flipped_;
};

// For an instruction of M or FIX. Its accesses to L0C tell the fractals.
template <class I>
void issue_with_unit_flag(const ApiCall& call, I instruction, uint32_t unit_flag) {
  const UnitFlagUse use(call, instruction, unit_flag);
  call.issue(std::move(instruction));
  use.finish();
}

void clear_unit_flags(const ApiCall& call);

}  // namespace ascsim
