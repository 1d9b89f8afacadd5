#include "hazard/vf_order.h"

#include <algorithm>
#include <limits>
#include <unordered_map>
#include <utility>

namespace ascsim::hazard {
namespace {

constexpr StepIndex kNever = std::numeric_limits<StepIndex>::max();

template <class Array>
void keep_least(Array& least, const Array& other) {
  for (size_t i = 0; i < least.size(); ++i) least[i] = std::min(least[i], other[i]);
}

}  // namespace

template <class Visit>
void VfOrder::for_each_predecessor(StepIndex step, Visit&& visit) const {
  for (const StepIndex input : steps_[step].inputs) {
    if (input != kNoStep) visit(input);
  }
  for (const StepIndex access : nodes_[step].same_register) {
    if (access != kNoStep) visit(access);
  }
}

void VfOrder::begin(std::span<const RegisterStep> steps) {
  steps_ = steps;
  nodes_.assign(steps.size(),
                {{kNoStep, kNoStep}, {kNoStep, kNoStep, kNoStep, kNoStep}, {kNever, kNever, kNever, kNever}, 0});
  visit_ = 0;
  follow_registers();
  follow_barriers();
}

void VfOrder::follow_registers() {
  std::unordered_map<uint64_t, StepIndex> last_access;
  for (StepIndex index = 0; index < std::ssize(steps_); ++index) {
    const RegisterStep& step = steps_[index];
    Node& node = nodes_[index];
    for (size_t i = 0; i < step.variables.size(); ++i) {
      if (step.variables[i] == 0 || (i > 0 && step.variables[i] == step.variables[0])) continue;
      node.same_register[i] = std::exchange(last_access.try_emplace(step.variables[i], kNoStep).first->second, index);
    }
    for_each_predecessor(index, [&](StepIndex before) {
      for (size_t which = 0; which < kAccessClassCount; ++which) {
        node.newest_behind[which] = std::max(node.newest_behind[which], nodes_[before].newest_behind[which]);
      }
    });
    if (step.access != AccessClass::None) node.newest_behind[static_cast<size_t>(step.access)] = index;
  }
}

// Backwards, so that each step takes over the barriers of all that it precedes.
void VfOrder::follow_barriers() {
  constexpr ByClass kNone{kNever, kNever, kNever, kNever};
  std::array<ByClass, kAccessClassCount> of_later_accesses{kNone, kNone, kNone, kNone};
  std::array<ByClass, kAccessClassCount> of_earlier_accesses = of_later_accesses;
  for (auto index = static_cast<StepIndex>(steps_.size()); index-- > 0;) {
    const RegisterStep& step = steps_[index];
    for_each_class(step.earlier, [&](size_t earlier) {
      for_each_class(step.later, [&](size_t later) {
        keep_least(of_earlier_accesses[earlier], of_later_accesses[later]);
        of_earlier_accesses[earlier][later] = index;
      });
    });
    ByClass& barred_by = nodes_[index].barred_by;
    if (step.access != AccessClass::None) {
      keep_least(barred_by, of_earlier_accesses[static_cast<size_t>(step.access)]);
      keep_least(of_later_accesses[static_cast<size_t>(step.access)], barred_by);
    }
    for_each_predecessor(index, [&](StepIndex before) { keep_least(nodes_[before].barred_by, barred_by); });
  }
}

bool VfOrder::registers_lead(StepIndex from, StepIndex to) {
  const auto access = static_cast<size_t>(steps_[from].access);
  bool found = false;
  ++visit_;
  pending_.assign(1, to);
  while (!pending_.empty() && !found) {
    const StepIndex step = pending_.back();
    pending_.pop_back();
    // A later access with the same register follows `from` too.
    const StepIndex newest = nodes_[step].newest_behind[access];
    if (newest < from) continue;
    const uint64_t variable = steps_[from].variables[0];
    found = newest == from || (variable != 0 && steps_[newest].variables[0] == variable);
    for_each_predecessor(step, [&](StepIndex before) {
      if (std::exchange(nodes_[before].visit, visit_) != visit_) pending_.push_back(before);
    });
  }
  return found;
}

bool VfOrder::precedes(StepIndex earlier, StepIndex later) {
  for (size_t which = 0; which < kAccessClassCount; ++which) {
    if (nodes_[earlier].barred_by[which] < nodes_[later].newest_behind[which]) return true;
  }
  return registers_lead(earlier, later);
}

}  // namespace ascsim::hazard
