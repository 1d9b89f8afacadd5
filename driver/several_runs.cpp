#include "driver/several_runs.h"

#include <algorithm>
#include <vector>

#include "rerun/advice/advise.h"

namespace ascsim::tool {

void spare_inputs(const OutputGuard& guard, std::span<const SuiteCase> cases, const RunOptions& options) {
  if (!guard.replaces_files()) return;
  for (const SuiteCase& given : cases) {
    guard.spare(std::filesystem::path(given.input));
    std::optional<Case> planned;
    try {
      planned = given.plan();
    } catch (const std::runtime_error&) {
      continue;  // the case says why in its turn
    }
    guard.spare(*planned);
    SourceTexts sources;
    try {
      sources = Simulator(*planned, on_chip(options, given.chip)).sources();
    } catch (const InputError&) {
      continue;  // the case says why in its turn
    }
    guard.spare(sources);
  }
}

WitnessOptions witnesses_on(WitnessOptions witness, const Chip* chip) {
  if (chip == nullptr) return witness;
  std::vector<std::string>& words = witness.repeated_words;
  for (auto at = words.begin(); (at = std::find(at, words.end(), "--chip")) != words.end();)
    at = words.erase(at, at + 2);
  words.insert(words.end(), {"--chip", std::string(chip->own_name())});
  return witness;
}

std::optional<std::string> advise_on(const PooledRuns& runs, const Gate& gate, const ReportFiles& files,
                                     const FixOutput& fix) {
  const auto was_stopped = [](const RunReport& report) {
    return report.stop && report.stop->reason == Stop::Reason::Interrupted;
  };
  if (std::ranges::any_of(runs.reports, was_stopped)) return std::nullopt;
  const auto [advice, patch] =
      advisor::advise_suite(runs.cases, runs.reports, runs.options, gate, {runs.jobs, fix.is_wanted()});
  write_advice(files.console(), advice.notes(), advice.total, files.text_options());
  return patch;
}

}  // namespace ascsim::tool
