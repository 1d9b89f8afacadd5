#include "sim/timing/register_schedule.h"

#include <algorithm>

namespace ascsim::timing {

uint32_t RegisterSchedule::claim_port(const RegisterCost& cost, uint32_t ready) {
  // In the order of RegisterCost::Ports. The lowest bit goes first, which spares the port that can do more.
  constexpr std::array<unsigned, 5> kUsable{0, 0b0011, 0b0010, 0b1100, 0b1000};
  for (uint32_t start = ready;; ++start) {
    if (start + cost.interval > busy_ports_.size()) busy_ports_.resize(size_t{2} * (start + cost.interval));
    unsigned free = kUsable[static_cast<size_t>(cost.ports)];
    for (uint32_t cycle = start; free != 0 && cycle < start + cost.interval; ++cycle) free &= ~busy_ports_[cycle];
    if (free == 0) continue;
    for (uint32_t cycle = start; cycle < start + cost.interval; ++cycle) busy_ports_[cycle] |= free & -free;
    return start;
  }
}

uint64_t RegisterSchedule::cycles(std::span<const RegisterStep> steps, const RegisterProfile& profile) {
  result_at_.clear();
  left_at_.clear();
  busy_ports_.clear();
  // By access class, and one more for the steps that are no access.
  std::array<uint32_t, kAccessClassCount + 1> done_at{};
  std::array<uint32_t, kAccessClassCount + 1> barred_until{};
  uint32_t dispatched_at = 0;
  uint32_t dispatched = 0;
  uint32_t end = 0;
  for (const RegisterStep& step : steps) {
    const auto access = static_cast<size_t>(step.access);
    uint32_t ready = barred_until[access];
    for (const StepIndex input : step.inputs) {
      if (input != kNoStep) ready = std::max(ready, result_at_[input]);
    }
    for_each_class(step.earlier, [&](size_t earlier) {
      for_each_class(step.later,
                     [&](size_t later) { barred_until[later] = std::max(barred_until[later], done_at[earlier]); });
    });
    const RegisterCost& cost = profile.work[static_cast<size_t>(step.work)];
    if (cost.ports == RegisterCost::Ports::None) {
      result_at_.push_back(ready);
      continue;
    }
    const uint32_t room_at = left_at_.size() < profile.window ? 0 : left_at_[left_at_.size() - profile.window];
    if (dispatched == profile.dispatch_per_cycle || room_at > dispatched_at) {
      dispatched_at = std::max(dispatched_at + 1, room_at);
      dispatched = 0;
    }
    ++dispatched;
    const uint32_t start = claim_port(cost, std::max(ready, dispatched_at));
    result_at_.push_back(start + cost.delay);
    done_at[access] = std::max(done_at[access], start + cost.latency);
    end = std::max(end, start + cost.latency);
    left_at_.push_back(end);
  }
  return uint64_t{profile.start} + end + profile.drain;
}

}  // namespace ascsim::timing
