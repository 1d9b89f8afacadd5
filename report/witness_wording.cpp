#include "report/witness_wording.h"

#include <fmt/format.h>

#include "base/text.h"

namespace ascsim::tool {
namespace {

using WitnessOutcome = WitnessReport::Outcome;

std::string changes_in(const WitnessReport& witness) {
  std::vector<std::string> parts;
  uint64_t total = 0;
  for (const ChangedOutput& output : witness.outputs) {
    const bool has_type = !output.dtype.empty();
    const uint64_t count = has_type ? output.changed_elements : output.changed_bytes;
    parts.push_back(fmt::format("{} of `{}`", counted(count, has_type ? "element" : "byte"), output.name));
    total += count;
  }
  return fmt::format("{} change{}", fmt::join(parts, " and "), total == 1 ? "s" : "");
}

std::string change_of(const ChangedOutput& output, const ElementMismatch& element) {
  const std::string place =
      output.dtype.empty() ? fmt::format("the word at offset {} of `{}`", fmt::join(element.index, ""), output.name)
                           : fmt::format("{}[{}]", output.name, fmt::join(element.index, ", "));
  return fmt::format("{} is {}, and {} in program order", place, element.actual, element.expected);
}

}  // namespace

std::string headline_of(const WitnessReport& witness) {
  constexpr std::string_view kTurned = "with this race the wrong way round";
  switch (witness.outcome) {
    case WitnessOutcome::Changes: return fmt::format("{}, {}", kTurned, changes_in(witness));
    case WitnessOutcome::Faults: return fmt::format("{}, the kernel faults: {}", kTurned, witness.detail);
    case WitnessOutcome::Hangs: return fmt::format("{}, the kernel hangs: {}", kTurned, witness.detail);
    case WitnessOutcome::Unchanged:
      return fmt::format("{}, no output changes for this input; the finding stands", kTurned);
    case WitnessOutcome::Masked:
      return "outputs change only through other races that go wrong with this one; the finding stands";
    case WitnessOutcome::Unturned: return "no schedule that was tried turns this race round; the finding stands";
    case WitnessOutcome::Unknown: break;
  }
  return fmt::format("none, because {}; the finding stands", witness.detail);
}

std::vector<std::string> details_of(const WitnessReport& witness) {
  std::vector<std::string> lines;
  if (!witness.stack.empty()) lines.push_back(fmt::format("at {}:{}", witness.stack[0].file, witness.stack[0].line));
  for (const ChangedOutput& output : witness.outputs) {
    for (const ElementMismatch& element : output.elements) lines.push_back(change_of(output, element));
  }
  if (witness.program_exit)
    lines.push_back(fmt::format("the program then exits with status {}", *witness.program_exit));
  if (witness.outcome == WitnessOutcome::Changes && !witness.detail.empty()) lines.push_back(witness.detail);
  if (witness.shows_harm() && !witness.alone) {
    lines.emplace_back("other races go wrong in this schedule too, but this one's order changes the result");
  }
  if (!witness.replay.empty()) lines.push_back("replay: " + witness.replay);
  return lines;
}

}  // namespace ascsim::tool
