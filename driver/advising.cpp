#include "driver/advising.h"

#include <algorithm>
#include <csignal>
#include <thread>

#include "base/stop_signals.h"
#include "kernels/operators.h"
#include "rerun/fix/mender.h"

namespace ascsim::tool {
namespace {

advisor::SuppressionsOf suppressions_by(const Gate& gate) {
  return [&gate](const Simulator& simulator) { return gate.suppressions_of(simulator); };
}

bool was_stopped_by_user(const RunReport& report) {
  return report.stop && report.stop->reason == Stop::Reason::Interrupted;
}

}  // namespace

advisor::Advice advice_for_run(const Simulator& simulator, const Gate& gate, const FixOutput& fix) {
  const size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
  advisor::Advice advice = advisor::advise({simulator}, suppressions_by(gate), {cores, fix.is_wanted()});
  // The reruns have taken a Ctrl-C that was meant for the whole run.
  if (advice.interrupted && !was_interrupted()) std::raise(SIGINT);
  return advice;
}

std::optional<std::string> deliver(advisor::Advice& advice, std::span<RunReport* const> reports, const FixOutput& fix) {
  const auto has_race = [](const RunReport* report) { return needs_sync(*report); };
  const bool gives_patch = fix.is_wanted() && std::none_of(reports.begin(), reports.end(), has_race);
  if (gives_patch && !advice.patch.remark.empty()) {
    advice.total.remarks.push_back(advice.patch.remark);
    for (advisor::CaseAdvice& one : advice.cases) one.summary.remarks.push_back(advice.patch.remark);
  }
  for (size_t i = 0; i < reports.size(); ++i) advice.cases[i].add_to(*reports[i]);
  return gives_patch ? std::optional(advice.patch.diff) : std::nullopt;
}

std::optional<std::string> advise_suite(const TestCommand& command, std::span<const SuiteCase> cases, const Gate& gate,
                                        const ReportFiles& files, const FixOutput& fix, std::span<RunReport> reports) {
  if (std::any_of(reports.begin(), reports.end(), was_stopped_by_user)) return std::nullopt;
  std::vector<Simulator> simulators;
  std::vector<RunReport*> pooled;
  std::vector<std::string> left_out;
  for (size_t i = 0; i < cases.size(); ++i) {
    if (reports[i].launches.empty()) {
      left_out.push_back(reports[i].name + ": it reported no launch, so the syncs that it needs are not known");
      continue;
    }
    simulators.emplace_back(cases[i].plan(), command.options, kernels::operators());
    pooled.push_back(&reports[i]);
  }
  advisor::Advice advice =
      advisor::advise(std::move(simulators), suppressions_by(gate), {command.jobs, fix.is_wanted()});
  advice.total.remarks.insert(advice.total.remarks.end(), left_out.begin(), left_out.end());
  std::optional<std::string> patch = deliver(advice, pooled, fix);
  write_advice(files.console(), advice.notes(), advice.total, files.text_options());
  return patch;
}

}  // namespace ascsim::tool
