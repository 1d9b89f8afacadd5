#include "operators/explore/first_calls.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "operators/tables/case_flags.h"
#include "operators/tables/stated_tensors.h"

namespace ascsim::tool {
namespace {

constexpr size_t kMostGuesses = 1500;
// What the folder suggests is likelier to make sense, so it comes first.
constexpr size_t kGuessesFromHintsAlone = 60;

bool depends_on_the_call(const FindingReport& finding) {
  const bool is_in_gm =
      finding.memory == Space::GM || (finding.first.touched && finding.first.touched->memory == Space::GM);
  const bool is_of_data = finding.code == Code::OutOfBounds || finding.code == Code::Uninitialised ||
                          finding.code == Code::CoreRace || finding.code == Code::SimtRace;
  return finding.severity == Severity::Error &&
         ((is_in_gm && is_of_data) || finding.code == Code::Crash || finding.code == Code::Assertion);
}

}  // namespace

FirstCallSearch::FirstCallSearch(OperatorUnderTest& tested, const VariationLimits& limits, std::mt19937_64& random)
    : tested_(tested),
      limits_(limits),
      random_(random),
      guesser_(tested.definition(), random),
      hints_(hints_in_folder(tested.folder().path)) {}

bool FirstCallSearch::has_ended() const { return !guesser_.can_guess() || tries_ >= kMostGuesses; }

SystemCase FirstCallSearch::next_guess() {
  if (!hints_.empty() && (tries_ < kGuessesFromHintsAlone || random_() % 5 == 0)) {
    return guesser_.guess(hints_[random_() % hints_.size()]);
  }
  if (refused_.empty() || random_() % 5 == 0) return guesser_.guess({});
  const Refused& parent = refused_[std::max(random_() % refused_.size(), random_() % refused_.size())];
  return guesser_.amend(parent.call, parent.words);
}

void FirstCallSearch::note_refusal(SystemCase call, const std::string& words) {
  spdlog::debug("a guess is dropped: {}", words);
  std::string wording = words;
  std::erase_if(wording, [](unsigned char letter) { return std::isalpha(letter) == 0; });
  if (wordings_.insert(wording).second) refused_.push_back({std::move(call), words});
}

std::optional<FirstCall> FirstCallSearch::try_next() {
  ++tries_;
  SystemCase guess = next_guess();
  guess.operator_name = tested_.folder().path.filename();
  if (!tried_.insert(flags_text(guess, tested_.definition())).second) return std::nullopt;
  try {
    SystemCase call = guess;
    Tiling tiling = tested_.try_tiling(call);
    if (std::max(input_elements(call), output_elements(call)) > limits_.input_elements) {
      call = cut_to_limit(call, tested_.definition(), limits_, random_);
      tiling = tested_.try_tiling(call);
    }
    const int64_t elements = std::max(input_elements(call), output_elements(call));
    if (tiling.blocks > 0 && elements <= tested_.request().max_elements) return FirstCall{std::move(call), tiling.key};
  } catch (const std::runtime_error& refusal) {
    note_refusal(std::move(guess), refusal.what());
  }
  return std::nullopt;
}

std::string FirstCallSearch::obstacle() const {
  if (!guesser_.can_guess()) return "it takes only dtypes or formats that cannot be guessed";
  return refused_.empty() ? "its tiling launches nothing" : "the last new refusal was: " + refused_.back().words;
}

bool may_be_senseless(const RunReport& report) {
  return report.stop || report.launches.empty() || std::ranges::any_of(report.findings, depends_on_the_call) ||
         !std::ranges::all_of(report.outputs, &OutputReport::passes);
}

void doubt_the_call(RunReport& report) {
  for (FindingReport& finding : report.findings) {
    if (depends_on_the_call(finding)) finding.severity = Severity::Warning;
  }
  for (const OutputReport& output : report.outputs) {
    if (!output.passes()) report.warnings.push_back("output `" + output.name + "` is not as expected");
  }
  report.outputs.clear();
  if (report.launches.empty() || report.stop) return;
  report.stop = {Stop::Reason::Unsupported,
                 "each call guessed for this key goes wrong, and may make no sense; describe one with --input"};
}

}  // namespace ascsim::tool
