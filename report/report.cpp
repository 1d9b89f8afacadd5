#include "report/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace ascsim::tool {
namespace {

size_t wrong_outputs(const RunReport& report) {
  return std::count_if(report.outputs.begin(), report.outputs.end(),
                       [](const OutputReport& output) { return !output.passes(); });
}

size_t unexpected_findings(const RunReport& report, Severity severity) {
  return std::count_if(report.findings.begin(), report.findings.end(),
                       [&](const FindingReport& finding) { return !finding.expected && finding.severity == severity; });
}

}  // namespace

bool RunReport::fails_on(const FindingReport& finding) const {
  return !finding.expected && finding.severity >= (werror ? Severity::Warning : Severity::Error);
}

std::vector<std::string> RunReport::causes_of_no_verdict() const {
  const bool says_why = !unchecked.empty() || stop || !skipped.empty() || !input_error.empty() || !failures.empty();
  if (!launches.empty() || says_why) return unchecked;
  return {"there was no launch, so no kernel was checked"};
}

Verdict RunReport::verdict() const {
  if (!input_error.empty()) return Verdict::BadInput;
  const bool faulty =
      std::any_of(findings.begin(), findings.end(), [&](const FindingReport& finding) { return fails_on(finding); });
  if (faulty || wrong_outputs(*this) > 0 || program_exit != 0 || !failures.empty()) return Verdict::Failed;
  return stop || !skipped.empty() || !causes_of_no_verdict().empty() ? Verdict::NoVerdict : Verdict::Passed;
}

Verdict worse_of(Verdict a, Verdict b) {
  for (const Verdict verdict : {Verdict::BadInput, Verdict::Failed, Verdict::NoVerdict}) {
    if (a == verdict || b == verdict) return verdict;
  }
  return Verdict::Passed;
}

Verdict verdict_of(std::span<const RunReport> suite) {
  Verdict worst = Verdict::Passed;
  for (const RunReport& report : suite) {
    if (report.skipped.empty()) worst = worse_of(worst, report.verdict());
  }
  return worst;
}

LaunchReport report_of(const LaunchResult& launch) {
  const LaunchTiming& timing = launch.timing;
  LaunchReport report{.kernel = launch.kernel,
                      .blocks = launch.blocks,
                      .cycles = timing.cycles,
                      .time_us = timing.time_us,
                      .instructions = launch.instructions,
                      .completed = launch.completed};
  BusyTimes cube{};
  BusyTimes vector{};
  for (const Pipe pipe : kVectorCorePipes) {
    if (launch.mix.vector != 0) vector[pipe] = timing.busy_us[pipe];
  }
  for (const Pipe pipe : kPipes) {
    if (timing.cube_pipes[pipe]) cube[pipe] = timing.cube_busy_us[pipe];
    report.busy_us[pipe] = cube[pipe] ? cube[pipe] : vector[pipe];
    if (cube[pipe] && vector[pipe]) {
      report.busy_us[pipe] = (*cube[pipe] * launch.mix.cube + *vector[pipe] * launch.mix.vector) / launch.mix.cores();
    }
  }
  if (launch.mix.cube != 0) {
    report.kernel_type = launch.mix.is_mixed() ? "mixed 1:" + std::to_string(launch.mix.vector) : "cube";
    report.type_is_inferred = launch.mix_is_inferred;
  }
  if (launch.mix.is_mixed()) {
    report.cube_busy_us = cube;
    report.vector_busy_us = vector;
  }
  return report;
}

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 4> kNames{"passed", "failed", "bad-input", "no-verdict"};
  return kNames.at(static_cast<size_t>(verdict));
}

std::string_view name_of(Stop::Reason reason) {
  constexpr std::array<std::string_view, 4> kNames{"unsupported", "limit", "timeout", "interrupted"};
  return kNames.at(static_cast<size_t>(reason));
}

std::string_view name_of(AccessKind kind) {
  constexpr std::array<std::string_view, 3> kNames{"read", "write", "atomic"};
  return kNames.at(static_cast<size_t>(kind));
}

std::string_view name_of(WitnessReport::Outcome outcome) {
  constexpr std::array<std::string_view, 7> kNames{"changes", "faults",   "hangs",  "unchanged",
                                                   "masked",  "unturned", "unknown"};
  return kNames.at(static_cast<size_t>(outcome));
}

std::string_view name_of(WaitReason reason) {
  constexpr std::array<std::string_view, 4> kNames{"none", "sync", "drain", "full-queue"};
  return kNames.at(static_cast<size_t>(reason));
}

std::string summary_of(const RunReport& report) {
  if (!report.input_error.empty()) return report.input_error.substr(0, report.input_error.find('\n'));
  if (!report.skipped.empty()) return report.skipped;
  std::string summary;
  const auto add = [&](const std::string& part) { summary += (summary.empty() ? "" : ", ") + part; };
  const auto add_count = [&](uint64_t count, std::string_view noun) {
    if (count > 0) add(counted(count, noun));
  };
  const std::vector<std::string> causes = report.causes_of_no_verdict();
  if (report.findings.empty() && (causes.empty() || !report.launches.empty())) add("no findings");
  add_count(unexpected_findings(report, Severity::Error), "error");
  add_count(unexpected_findings(report, Severity::Warning), "warning");
  add_count(unexpected_findings(report, Severity::Note), "note");
  add_count(std::count_if(report.findings.begin(), report.findings.end(),
                          [](const FindingReport& finding) { return finding.expected; }),
            "expected finding");
  if (report.suppressed > report.baselined) add(fmt::format("{} suppressed", report.suppressed - report.baselined));
  if (report.baselined > 0) add(fmt::format("{} in the baseline", report.baselined));
  const size_t wrong = wrong_outputs(report);
  add_count(wrong, "wrong output");
  if (wrong == 0 && !report.outputs.empty()) add(counted(report.outputs.size(), "output") + " as expected");
  if (report.call && !report.call->unchecked.empty() && causes.empty()) add("values not checked");
  add_count(report.failures.size(), "unmet expectation");
  if (report.program_exit != 0) add(fmt::format("program exit status {}", report.program_exit));
  if (report.stop) add(fmt::format("stopped ({})", name_of(report.stop->reason)));
  if (!causes.empty()) add(causes[0].substr(0, causes[0].find('\n')));
  return summary;
}

}  // namespace ascsim::tool
