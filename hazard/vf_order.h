#pragma once

#include <array>
#include <span>
#include <vector>

#include "sim/events/registers.h"

namespace ascsim::hazard {

// Which accesses of one register vector function are ordered: by barriers (O43), by registers (O44), and by chains
// of both.
class VfOrder {
 public:
  void begin(std::span<const RegisterStep> steps);
  bool precedes(StepIndex earlier, StepIndex later);

 private:
  using ByClass = std::array<StepIndex, kAccessClassCount>;

  struct Node {
    std::array<StepIndex, 2> same_register;  // the last accesses with each of its variables
    ByClass newest_behind;                   // the last access of each class that registers put before it, or itself
    ByClass barred_by;                       // the first barrier that puts it before all later accesses of each class
    uint32_t visit;
  };

  template <class Visit>
  void for_each_predecessor(StepIndex step, Visit&& visit) const;
  void follow_registers();
  void follow_barriers();
  bool registers_lead(StepIndex from, StepIndex to);

  std::span<const RegisterStep> steps_;
  std::vector<Node> nodes_;
  std::vector<StepIndex> pending_;
  uint32_t visit_ = 0;
};

}  // namespace ascsim::hazard
