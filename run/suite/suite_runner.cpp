#include "run/suite/suite_runner.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstring>

#include "base/input_error.h"
#include "base/message.h"
#include "base/process_pool.h"
#include "base/stop_signals.h"
#include "report/json_report.h"
#include "sim/memory/memory_limits.h"

namespace ascsim::tool {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CaseResult, report, used_suppressions, reach)

namespace {

// Past these, a case that has not stopped by itself is killed.
constexpr double kCompileSeconds = 600;
constexpr double kGraceSeconds = 5;
// Cases that are planned ahead have their data on disk until they have run.
constexpr size_t kPlannedAheadForJob = 8;

RunReport interrupted_report() { return {.stop = {{Stop::Reason::Interrupted, "the suite was interrupted"}}}; }

// A kernel's crash is caught and reported, so none of these is its fault.
RunReport report_of_death(const ProcessEnd& end, double timeout) {
  if (!WIFSIGNALED(end.status)) {
    return {
        .unchecked = {fmt::format("its process exited with status {} and left no report", WEXITSTATUS(end.status))}};
  }
  if (WTERMSIG(end.status) != SIGKILL) {
    return {.unchecked = {fmt::format("its process died: {}", strsignal(WTERMSIG(end.status)))}};
  }
  if (timeout > 0 && end.seconds >= timeout) {
    return {.stop = {{Stop::Reason::Timeout, "it did not stop at the time limit, and was killed"}}};
  }
  return {.unchecked = {"its process was killed, from outside or for lack of memory"}};
}

CaseResult result_of(const ProcessEnd& end, double timeout) {
  CaseResult result;
  if (end.result.empty()) {
    result.report = end.interrupted ? interrupted_report() : report_of_death(end, timeout);
  } else {
    try {
      result = decode_message<CaseResult>(end.result);
    } catch (const std::exception& error) {
      result.report = {.unchecked = {fmt::format("its process left a damaged report: {}", error.what())}};
    }
    // An interrupted compiler looks like a compile error.
    if (end.interrupted && result.report.verdict() == Verdict::BadInput) result.report = interrupted_report();
  }
  result.output = end.output;
  result.report.seconds = end.seconds;
  return result;
}

// Gives the result of a case that is not to run.
std::optional<CaseResult> plan_ahead(const SuiteCase& given, std::optional<Case>& planned) {
  if (!given.skipped.empty()) return CaseResult{{.skipped = given.skipped}};
  if (given.latest_start.has_passed()) return out_of_time();
  if (!given.plans_ahead) return std::nullopt;
  try {
    planned = given.plan();
    if (!planned->skipped.empty()) return CaseResult{{.skipped = planned->skipped}};
    return std::nullopt;
  } catch (const UnsupportedSource& source) {
    return CaseResult{{.stop = {{Stop::Reason::Unsupported, source.what()}}}};
  } catch (const std::bad_alloc& error) {
    return CaseResult{{.stop = {{Stop::Reason::Limit, message_of(error)}}}};
  } catch (const std::exception& error) {
    if (was_interrupted()) return CaseResult{interrupted_report()};
    return CaseResult{.report = {.input_error = error.what()},
                      .was_refused = dynamic_cast<const HostRefusal*>(&error) != nullptr};
  }
}

}  // namespace

bool SuiteRunner::is_interrupted() const { return was_interrupted(); }

std::string SuiteRunner::run_here(const SuiteCase& given, const std::optional<Case>& planned, Purpose purpose) const {
  stop_device_on_interrupt();
  kill_after(options_.timeout > 0 ? kCompileSeconds : 0);
  CaseResult result;
  try {
    CaseRun run = run_case(planned ? *planned : given.plan(), on_chip(options_, gate_.chip()), gate_, purpose,
                           [&](const Simulator& simulator) {
                             kill_after(options_.timeout > 0 ? options_.timeout + kGraceSeconds : 0);
                             Outcome outcome = hooks_.simulate(simulator, given, purpose);
                             kill_after(0);
                             return outcome;
                           });
    if (run.outcome.report.call && run.outcome.session) result.reach = reach_of(*run.simulator, *run.outcome.session);
    result.used_suppressions = std::move(run.used_suppressions);
    result.report = std::move(run.outcome.report);
    // Taking the session down would only cost time.
    end_job(encode_message(result));
  } catch (const std::bad_alloc& error) {
    result.report = {.stop = {{Stop::Reason::Limit, message_of(error)}}};
  } catch (const std::exception& error) {
    result.report = {.input_error = error.what(), .call = planned ? planned->vendor_call : std::nullopt};
  }
  return encode_message(result);
}

void SuiteRunner::run_batch(std::span<const SuiteCase> cases, Purpose purpose, const OnResult& on_result) {
  std::vector<std::optional<Case>> planned(cases.size());
  std::vector<size_t> to_run;
  for (size_t i = 0; i < cases.size() && !is_interrupted(); ++i) {
    if (std::optional<CaseResult> result = plan_ahead(cases[i], planned[i])) {
      on_result(i, *result);
    } else {
      to_run.push_back(i);
    }
  }
  const auto job = [&](size_t i) { return run_here(cases[to_run[i]], planned[to_run[i]], purpose); };
  run_in_processes(to_run.size(), jobs_, job, [&](size_t i, const ProcessEnd& end) {
    CaseResult result = result_of(end, options_.timeout);
    on_result(to_run[i], result);
  });
}

std::vector<CaseResult> SuiteRunner::run_all(std::span<const SuiteCase> cases, Purpose purpose,
                                             const OnResult& on_result) {
  std::vector<CaseResult> results(cases.size(), {interrupted_report()});
  for (size_t i = 0; i < cases.size(); ++i) results[i].report.name = cases[i].name;
  for (size_t first = 0, end = 0; first < cases.size(); first = end) {
    for (size_t ahead = 0; end < cases.size() && ahead < kPlannedAheadForJob * jobs_; ++end) {
      ahead += cases[end].plans_ahead ? 1 : 0;
    }
    run_batch(cases.subspan(first, end - first), purpose, [&](size_t i, CaseResult& result) {
      result.report.name = cases[first + i].name;
      on_result(first + i, results[first + i] = std::move(result));
    });
  }
  return results;
}

void SuiteRunner::show(CaseResult& result) {
  gate_.label(result.report);
  if (result.report.skipped.empty()) gate_.judge(result.report);
  used_suppressions_.merge(result.used_suppressions);
  hooks_.show(result.report, result.output);
}

std::vector<CaseResult> SuiteRunner::run(std::span<const SuiteCase> cases) {
  std::vector<CaseResult> results = run_all(cases, Purpose::InSuite, [&](size_t, CaseResult& result) { show(result); });
  for (size_t i = 0; i < cases.size(); ++i) keep(cases[i], results[i].report);
  return results;
}

std::vector<CaseResult> SuiteRunner::try_out(std::span<const SuiteCase> cases) {
  return run_all(cases, Purpose::Trial,
                 [&](size_t, CaseResult& result) { result.faults = gate_.unknown_faults(result.report); });
}

void SuiteRunner::record(const SuiteCase& given, CaseResult result) {
  show(result);
  keep(given, std::move(result.report));
}

void SuiteRunner::adopt(RunReport report) {
  gate_.label(report);
  has_adopted_ = true;
  hooks_.show(report, "");
  const SuiteCase given{.name = report.name};
  keep(given, std::move(report));
}

void SuiteRunner::keep(SuiteCase given, RunReport report) {
  given.chip = gate_.chip();
  gate_.label(report);
  cases_.push_back(std::move(given));
  reports_.push_back(std::move(report));
}

void SuiteRunner::finish() {
  std::vector<RunReport> gaps;
  if (std::string lack = gate_.lack_of_cycles(reports_); !lack.empty()) {
    gaps.push_back({.name = "the suite", .unchecked = {std::move(lack)}});
  }
  const auto is_skipped = [](const RunReport& report) { return !report.skipped.empty(); };
  if (gaps.empty() && !reports_.empty() && std::all_of(reports_.begin(), reports_.end(), is_skipped)) {
    gaps.push_back({.name = "the suite", .unchecked = {"every case was skipped, so nothing was checked"}});
  }
  // Exploration leaves no report for the cases that it did not come to.
  if (is_interrupted() && verdict_of(reports_) == Verdict::Passed) {
    gaps.emplace_back(interrupted_report()).name = "the suite";
  }
  for (const RunReport& gap : gaps) record({.name = gap.name}, {gap});
  keep_suppressions_unused_by_all(reports_, used_suppressions_);
  // A report does not tell which suppressions its case used.
  for (RunReport& report : reports_) {
    if (has_adopted_) report.unused_suppressions.clear();
  }
}

void keep_suppressions_unused_by_all(std::span<RunReport> reports, std::set<std::string> used) {
  for (RunReport& report : reports) {
    std::erase_if(report.unused_suppressions,
                  [&](const UnusedSuppression& entry) { return !used.insert(text_of(entry)).second; });
  }
}

}  // namespace ascsim::tool
