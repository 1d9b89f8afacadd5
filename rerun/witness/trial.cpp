#include "rerun/witness/trial.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "report/resolve.h"

namespace ascsim::tool {
namespace {

using Harm = WitnessReport::Outcome;

constexpr size_t kElementsShown = 5;
constexpr size_t kWordBytes = 4;

// A program does not say what its allocations hold, so a word is shown as bits and as a float.
std::string word_text(std::span<const std::byte> bytes) {
  uint32_t bits = 0;
  float number = 0;
  std::memcpy(&bits, bytes.data(), bytes.size());
  std::memcpy(&number, &bits, sizeof number);
  return fmt::format("{:#010x} ({:g})", bits, number);
}

ChangedOutput changes_between(const Bytes& right, const Bytes& wrong, const TensorType* type) {
  ChangedOutput output{.dtype = type != nullptr ? std::string(dtype_name(type->dtype)) : ""};
  const size_t width = type != nullptr ? abi::bytes_of(type->dtype) : kWordBytes;
  for (size_t at = 0; at < right.size(); at += width) {
    const size_t size = std::min(width, right.size() - at);
    size_t changed = 0;
    for (size_t byte = at; byte < at + size; ++byte) changed += right[byte] != wrong[byte] ? 1 : 0;
    if (changed == 0) continue;
    output.changed_bytes += changed;
    if (++output.changed_elements > kElementsShown) continue;
    const auto text = [&](const Bytes& bytes) {
      return type != nullptr ? element_text(type->dtype, load_element(type->dtype, &bytes[at]))
                             : word_text({&bytes[at], size});
    };
    const Shape index =
        type != nullptr ? index_of(static_cast<int64_t>(at / width), type->shape) : Shape{static_cast<int64_t>(at)};
    output.elements.push_back({index, text(right), text(wrong)});
  }
  return output;
}

const Fault* fault_only_in(const RerunEnd& rerun, const RerunEnd& other) {
  for (const Fault& fault : rerun.faults) {
    const auto is_same = [&](const Fault& known) {
      return known.code == fault.code && known.first.issue.site == fault.first.issue.site;
    };
    if (std::none_of(other.faults.begin(), other.faults.end(), is_same)) return &fault;
  }
  return nullptr;
}

}  // namespace

bool was_cut_short(const RerunEnd& rerun) {
  return rerun.stop && (rerun.stop->reason == Stop::Reason::Timeout || rerun.stop->reason == Stop::Reason::Interrupted);
}

RaceTrial::RaceTrial(Session& session, Reruns& reruns, std::span<const Argument> arguments, std::set<BufferId> ignored)
    : session_(session),
      reruns_(reruns),
      arguments_(arguments),
      ignored_(std::move(ignored)),
      in_program_order_(reruns.run({})) {}

const Argument* RaceTrial::tensor_of(const GlobalMemory::Allocation& allocation) const {
  const auto tensor = std::find_if(arguments_.begin(), arguments_.end(), [&](const Argument& argument) {
    return argument.kind == Argument::Kind::Tensor && argument.name == session_.device().buffers()[allocation.id].name;
  });
  return tensor == arguments_.end() ? nullptr : &*tensor;
}

std::vector<ChangedOutput> RaceTrial::changes(const RerunEnd& from, const RerunEnd& to) const {
  std::vector<ChangedOutput> outputs;
  const std::vector<GlobalMemory::Allocation*>& live = session_.device().memory().live();
  for (size_t i = 0; i < live.size(); ++i) {
    const Argument* tensor = tensor_of(*live[i]);
    const GmSnapshot::Contents& right = from.memory.contents[i];
    const GmSnapshot::Contents& wrong = to.memory.contents[i];
    if ((tensor == nullptr && !arguments_.empty()) || ignored_.contains(live[i]->id) || right == wrong) continue;
    outputs.push_back(changes_between(all_bytes(*live[i], right), all_bytes(*live[i], wrong),
                                      tensor != nullptr ? &tensor->data.type : nullptr));
    outputs.back().name = session_.device().buffers()[live[i]->id].name;
  }
  return outputs;
}

bool RaceTrial::differ(const RerunEnd& one, const RerunEnd& other) const {
  if (one.completed != other.completed || fault_only_in(one, other) != nullptr) return true;
  // What a launch that did not end has written means nothing.
  return fault_only_in(other, one) != nullptr || (one.completed && !changes(one, other).empty());
}

void RaceTrial::describe(const RerunEnd& rerun, WitnessReport& witness) const {
  witness.outcome = Harm::Changes;
  if (rerun.completed) witness.outputs = changes(in_program_order_, rerun);
  for (const ChangedOutput& output : witness.outputs) witness.changed_bytes += output.changed_bytes;
  if (const Fault* fault = fault_only_in(rerun, in_program_order_)) {
    const FindingReport shown = resolve(hazard::Finding{*fault}, session_.sources(), session_.device().buffers());
    witness.outcome = fault->code == Code::Deadlock ? Harm::Hangs : Harm::Faults;
    witness.detail = shown.message;
    witness.stack = shown.culprit().stack;
  } else if (rerun.stop) {
    witness.outcome = rerun.stop->reason == Stop::Reason::Limit ? Harm::Hangs : Harm::Unknown;
    witness.detail = rerun.stop->message;
  } else if (!rerun.completed) {
    witness.outcome = Harm::Faults;
    witness.detail = "a block does not reach its end";
  } else if (witness.outputs.empty()) {
    witness.outcome = Harm::Unchanged;
  }
}

RaceTrial::Result RaceTrial::judge(const Attempt& attempt) {
  Result result;
  WitnessReport& witness = result.witness;
  const RerunEnd& rerun = result.rerun =
      in_program_order_.completed ? reruns_.run(attempt.reversed) : in_program_order_;
  if (was_cut_short(rerun)) {
    witness.detail = "its rerun was stopped: " + rerun.stop->message;
  } else if (!in_program_order_.completed) {
    witness.detail = "with stale data in UB the launch does not end even in program order";
  } else if (!differ(rerun, in_program_order_)) {
    witness.outcome = rerun.reversed > 0 ? Harm::Unchanged : Harm::Unturned;
  } else if (const RerunEnd control = reruns_.run(attempt.control); was_cut_short(control)) {
    witness.detail = "its rerun was stopped: " + control.stop->message;
  } else if (!differ(rerun, control)) {
    witness.outcome = Harm::Masked;
  } else {
    witness.alone = !differ(control, in_program_order_);
    describe(rerun, witness);
  }
  return result;
}

RaceTrial::Result RaceTrial::search(std::span<const Attempt> attempts) {
  Result best;
  for (size_t index = 0; index < attempts.size(); ++index) {
    Result result = judge(attempts[index]);
    result.attempt = index;
    const WitnessReport& witness = result.witness;
    if (witness.shows_harm() && witness.alone) return result;
    const bool must_end = was_cut_short(result.rerun);
    if (index == 0 || (!best.witness.shows_harm() && (must_end || witness.outcome < best.witness.outcome))) {
      best = std::move(result);
    }
    if (must_end) break;
  }
  return best;
}

}  // namespace ascsim::tool
