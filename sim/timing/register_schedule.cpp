#include "sim/timing/register_schedule.h"

#include <algorithm>
#include <utility>

namespace ascsim::timing {
namespace {

bool is_scattered(const RegisterStep& step) {
  using enum RegisterWork;
  return step.work == ScatteredLoad || step.work == Gather || step.work == ScatteredStore || step.work == Scatter;
}

// Hands instructions to the window, in order.
class Dispatcher {
 public:
  explicit Dispatcher(const RegisterProfile& profile) : profile_(profile) {}

  uint32_t dispatch(const RegisterStep& step, uint32_t room_at) {
    const uint32_t earliest = std::max(room_at, switches_loop(step) ? switched_at_ + profile_.loop_switch : 0);
    if (in_this_cycle_ == profile_.dispatch_per_cycle || earliest > cycle_) {
      cycle_ = std::max(cycle_ + 1, earliest);
      in_this_cycle_ = 0;
    }
    ++in_this_cycle_;
    if (switches_loop(step)) {
      switched_at_ = cycle_;
      loop_ = {step.line, last_line_};
    }
    if (step.access != AccessClass::None) last_line_ = step.line;
    return cycle_;
  }

 private:
  using Jump = std::pair<int64_t, int64_t>;

  // Lines are numbered as they are first met, so an access that does not go on to a later one has jumped back.
  bool switches_loop(const RegisterStep& step) const {
    return step.access != AccessClass::None && step.line <= last_line_ && loop_ != Jump{step.line, last_line_};
  }

  const RegisterProfile& profile_;
  uint32_t cycle_ = 0;
  uint32_t in_this_cycle_ = 0;
  uint32_t switched_at_ = 0;
  int64_t last_line_ = -1;
  Jump loop_{-1, -1};
};

}  // namespace

uint64_t RegisterSchedule::cycles(const RegisterTrace& trace) {
  Known& same = by_identity_[trace.identity % by_identity_.size()];
  if (trace.identity != 0 && same.key == trace.identity) return same.cycles;
  const uint64_t hash = hash_of(trace);
  Known& alike = by_hash_[hash >> 56];
  if (alike.key != hash) alike = {hash, schedule(trace.steps)};
  same = {trace.identity, alike.cycles};
  return alike.cycles;
}

uint64_t RegisterSchedule::hash_of(const RegisterTrace& trace) {
  constexpr uint64_t kOdd = 0x9E3779B97F4A7C15U;
  stalls_.clear();
  uint64_t hash = kOdd;
  for (const RegisterStep& step : trace.steps) {
    const auto pair = [](uint32_t low, uint32_t high) { return uint64_t{high} << 32 | low; };
    const uint32_t kind = static_cast<uint32_t>(step.work) | static_cast<uint32_t>(step.access) << 8 |
                          uint32_t{step.earlier} << 16 | uint32_t{step.later} << 24;
    const std::array words{pair(step.inputs[0], step.inputs[1]), pair(step.inputs[2], step.inputs[3]),
                           pair(step.inputs[4], kind)};
    uint64_t rest = step.line;
    if (is_scattered(step)) {
      const auto runs = trace.runs.subspan(step.first_run, step.end_run - step.first_run);
      rest |= uint64_t{stalls_.emplace_back(banks_.stalls(runs, !is_store(step.access)))} << 32;
    }
    const uint64_t mixed = ((words[0] * kOdd + words[1]) * kOdd + words[2]) * kOdd + rest;
    hash = (hash ^ hash >> 29 ^ mixed) * kOdd;
  }
  return hash;
}

uint32_t RegisterSchedule::claim_port(RegisterCost::Ports ports, uint32_t interval, uint32_t ready) {
  // In the order of RegisterCost::Ports. The lowest bit goes first, which spares the port that can do more.
  constexpr std::array<unsigned, 6> kUsable{0, 0b0011, 0b0010, 0b0011, 0b1100, 0b1000};
  const unsigned usable = kUsable[static_cast<size_t>(ports)];
  const bool needs_all = ports == RegisterCost::Ports::BothCompute;
  const auto suffices = [&](unsigned free) { return needs_all ? free == usable : free != 0; };
  for (uint32_t start = ready;; ++start) {
    if (start + interval > busy_ports_.size()) busy_ports_.resize(size_t{2} * (start + interval));
    unsigned free = usable;
    for (uint32_t cycle = start; suffices(free) && cycle < start + interval; ++cycle) free &= ~busy_ports_[cycle];
    if (!suffices(free)) continue;
    for (uint32_t cycle = start; cycle < start + interval; ++cycle)
      busy_ports_[cycle] |= needs_all ? free : free & -free;
    return start;
  }
}

uint64_t RegisterSchedule::schedule(std::span<const RegisterStep> steps) {
  result_at_.clear();
  left_at_.clear();
  busy_ports_.clear();
  // By access class, and one more for the steps that are no access.
  std::array<uint32_t, kAccessClassCount + 1> done_at{};
  std::array<uint32_t, kAccessClassCount + 1> barred_until{};
  Dispatcher dispatcher(profile_);
  auto next_stalls = stalls_.begin();
  uint32_t end = 0;
  for (const RegisterStep& step : steps) {
    const auto access = static_cast<size_t>(step.access);
    uint32_t ready = barred_until[access];
    for (const StepIndex input : step.inputs) {
      if (input != kNoStep) ready = std::max(ready, result_at_[input]);
    }
    for_each_class(step.earlier, [&](size_t earlier) {
      for_each_class(step.later, [&](size_t later) {
        barred_until[later] = std::max(barred_until[later], done_at[earlier] + profile_.barrier);
      });
    });
    const RegisterCost& cost = profile_.work[static_cast<size_t>(step.work)];
    if (cost.ports == RegisterCost::Ports::None) {
      result_at_.push_back(ready);
      continue;
    }
    const uint32_t stalls = is_scattered(step) ? *next_stalls++ : 0;
    const uint32_t room_at = left_at_.size() < profile_.window ? 0 : left_at_[left_at_.size() - profile_.window];
    ready = std::max(ready, dispatcher.dispatch(step, room_at));
    const uint32_t served = claim_port(cost.ports, cost.interval + stalls, ready) + stalls;
    result_at_.push_back(served + cost.delay);
    done_at[access] = std::max(done_at[access], served + cost.latency);
    end = std::max(end, served + cost.latency);
    left_at_.push_back(end);
  }
  return uint64_t{profile_.start} + end + profile_.drain;
}

}  // namespace ascsim::timing
