#include "run/suite/gate.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "base/input_error.h"
#include "report/causes.h"
#include "report/repeats.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

// One path component, whatever the name holds.
std::string flattened(std::string name) {
  constexpr size_t kLongest = 200;
  std::replace(name.begin(), name.end(), '/', '-');
  name.erase(0, name.size() - std::min(name.size(), kLongest));
  return name.erase(0, name.find_first_not_of("-."));
}

// Suppressing the fault that ended a launch must not pass a run whose outputs were never compared.
void require_cause_of_early_end(RunReport& report) {
  const auto is_error = [](const FindingReport& finding) { return finding.severity == Severity::Error; };
  if (report.stop || std::any_of(report.findings.begin(), report.findings.end(), is_error)) return;
  for (const LaunchReport& launch : report.launches) {
    if (launch.completed) continue;
    report.failures.push_back("a suppressed finding ended the launch of `" + launch.kernel + "` early");
  }
}

}  // namespace

Gate::Gate(GateOptions options) : options_(std::move(options)) {
  for (const fs::path& file : options_.suppressions) {
    const std::vector<Suppression> more = read_suppressions(file);
    suppressions_.insert(suppressions_.end(), more.begin(), more.end());
  }
  if (!options_.baseline.empty() && !options_.cycle_baseline.empty() &&
      fs::weakly_canonical(fs::absolute(options_.baseline)) ==
          fs::weakly_canonical(fs::absolute(options_.cycle_baseline))) {
    throw InputError("--baseline and --cycle-baseline name one file");
  }
  const BaselineUse use = options_.update_baselines ? BaselineUse::Record : BaselineUse::Compare;
  if (!options_.baseline.empty()) findings_.emplace(options_.baseline, use);
  if (!options_.cycle_baseline.empty()) cycles_.emplace(options_.cycle_baseline, use);
}

fs::path Gate::out_folder() const {
  return chip_ != nullptr ? options_.mismatch_folder / chip_->own_name() : options_.mismatch_folder;
}

void Gate::label(RunReport& report) const {
  if (chip_ == nullptr) return;
  report.chip = chip_->name;
  report.part = chip_->part;
  report.has_other_chips = true;
}

std::vector<Suppression> Gate::suppressions_of(const Simulator& simulator) const {
  std::vector<Suppression> suppressions = suppressions_;
  for (const auto& [file, text] : simulator.sources()) {
    const std::vector<Suppression> more = suppressions_in_source(file, text);
    suppressions.insert(suppressions.end(), more.begin(), more.end());
  }
  return suppressions;
}

Simulator::Excuse Gate::excuse_for(const Simulator& simulator) const {
  const Chip& chip = *simulator.plan().chip;
  const RunReport blank{.name = simulator.plan().name, .chip = std::string(chip.name), .part = std::string(chip.part)};
  return [this, blank, suppressions = suppressions_of(simulator)](const FindingReport& finding) {
    RunReport alone = blank;
    alone.findings = {finding};
    suppress(alone, suppressions);
    std::optional<FindingBaseline> known = findings_;
    if (known && options_.update_baselines) known->record(alone);
    if (known) known->apply(alone);
    return alone.findings.empty();
  };
}

void Gate::save_wrong_outputs(const Case& given, Outcome& outcome) const {
  for (OutputReport& output : outcome.report.outputs) {
    if (output.passes()) continue;
    const fs::path file = out_folder() / flattened(outcome.report.name) / (flattened(output.name) + ".npy");
    try {
      for (const fs::path& input : given.files()) {
        if (std::error_code missing; fs::equivalent(input, file, missing)) {
          throw InputError(file.string() + " is an input of this run");
        }
      }
      fs::create_directories(file.parent_path());
      save(outcome.arguments->read(output.name), file);
      output.saved_to = file;
    } catch (const std::runtime_error& error) {
      // The verdict matters more than the copy.
      spdlog::warn("output `{}` is not saved: {}", output.name, error.what());
    }
  }
}

std::vector<UnusedSuppression> Gate::suppress_in(const Simulator& simulator, RunReport& report) const {
  merge_repeats(report.findings);
  return suppress(report, suppressions_of(simulator));
}

void Gate::add_suppressions_of(const SourceTexts& sources) {
  for (const auto& [file, text] : sources) {
    if (!sources_read_.insert(file).second) continue;
    const std::vector<Suppression> more = suppressions_in_source(file, text);
    suppressions_.insert(suppressions_.end(), more.begin(), more.end());
  }
}

Faults Gate::unknown_faults(RunReport report) const {
  if (findings_) findings_->apply(report);
  Faults faults(report.failures.begin(), report.failures.end());
  for (const FindingReport& finding : report.findings) {
    if (report.fails_on(finding)) faults.insert(fingerprint_of(finding));
  }
  for (const OutputReport& output : report.outputs) {
    if (!output.passes()) faults.insert("output " + output.name);
  }
  return faults;
}

void Gate::excuse_known(RunReport& report) {
  if (findings_ && options_.update_baselines) findings_->record(report);
  if (cycles_ && options_.update_baselines) cycles_->record(report);
  if (findings_) findings_->apply(report);
  if (cycles_) cycles_->apply(report, options_.cycle_tolerance);
  require_cause_of_early_end(report);
}

void Gate::judge(RunReport& report) {
  excuse_known(report);
  group_by_cause(report.findings);
}

std::string Gate::lack_of_cycles(std::span<const RunReport> reports) const {
  return cycles_ ? cycles_->lack_of_entries(reports) : "";
}

void Gate::save_baselines() const {
  if (findings_ && options_.update_baselines) findings_->save();
  if (cycles_ && options_.update_baselines) cycles_->save();
}

}  // namespace ascsim::tool
