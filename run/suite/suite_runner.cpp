#include "run/suite/suite_runner.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstring>
#include <sstream>

#include "base/process_pool.h"
#include "base/stop_signals.h"
#include "compile/compiler.h"
#include "kernels/operators.h"
#include "operators/host/operator_host.h"
#include "report/json_report.h"
#include "run/suite/expectations.h"
#include "sim/memory/memory_limits.h"

namespace ascsim::tool {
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

// The suppressions that it used, one a line, then an empty line, the reach and the report.
std::string encoded(const CaseResult& result) {
  std::ostringstream text;
  for (const std::string& used : result.used_suppressions) text << used << '\n';
  text << '\n';
  write_reach(text, result.reach);
  write_whole_json(text, result.report);
  return text.str();
}

CaseResult result_of(const ProcessEnd& end, double timeout) {
  CaseResult result{.output = end.output};
  if (end.result.empty()) {
    result.report = end.interrupted ? interrupted_report() : report_of_death(end, timeout);
  } else {
    try {
      std::istringstream in(end.result);
      for (std::string used; std::getline(in, used) && !used.empty();) result.used_suppressions.insert(used);
      result.reach = read_reach(in);
      result.report = read_json(in);
    } catch (const std::exception& error) {
      result.report = {.unchecked = {fmt::format("its process left a damaged report: {}", error.what())}};
    }
    // An interrupted compiler looks like a compile error.
    if (end.interrupted && result.report.verdict() == Verdict::BadInput) result.report = interrupted_report();
  }
  result.report.seconds = end.seconds;
  return result;
}

// Gives the result of a case that is not to run.
std::optional<CaseResult> plan_ahead(const SuiteCase& given, std::optional<Case>& planned) {
  if (!given.skipped.empty()) return CaseResult{{.skipped = given.skipped}};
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

bool SuiteRunner::is_interrupted() const { return was_told_to_stop_ || was_interrupted(); }

std::string SuiteRunner::run_here(const SuiteCase& given, const std::optional<Case>& planned, Purpose purpose) const {
  const RunOptions& options = command_.options;
  stop_device_on_interrupt();
  kill_after(options.timeout > 0 ? kCompileSeconds : 0);
  CaseResult result;
  try {
    Simulator simulator(planned ? *planned : given.plan(), options, kernels::operators());
    simulator.excuse(gate_.excuse_for(simulator));
    kill_after(options.timeout > 0 ? options.timeout + kGraceSeconds : 0);
    WitnessOptions witness = command_.witness;
    witness.wanted = witness.wanted && purpose == Purpose::Report;
    witness.repeat(given.input_options);
    Outcome outcome = run_with_witnesses(simulator, witness, given.input);
    kill_after(0);
    const auto used =
        purpose == Purpose::Report ? gate_.review(simulator, outcome) : gate_.suppress_in(simulator, outcome.report);
    for (const UnusedSuppression& suppression : used) result.used_suppressions.insert(text_of(suppression));
    if (const auto& expected = simulator.plan().findings) expect_exactly(outcome.report, *expected);
    if (outcome.report.call && outcome.session) result.reach = reach_of(simulator, *outcome.session);
    result.report = std::move(outcome.report);
    // Taking the session down would only cost time.
    end_job(encoded(result));
  } catch (const std::bad_alloc& error) {
    result.report = {.stop = {{Stop::Reason::Limit, message_of(error)}}};
  } catch (const std::exception& error) {
    result.report = {.input_error = error.what(), .call = planned ? planned->vendor_call : std::nullopt};
  }
  return encoded(result);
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
  if (is_interrupted()) return;
  const auto job = [&](size_t i) { return run_here(cases[to_run[i]], planned[to_run[i]], purpose); };
  size_t ended = 0;
  run_in_processes(to_run.size(), command_.jobs, job, [&](size_t i, const ProcessEnd& end) {
    CaseResult result = result_of(end, command_.options.timeout);
    was_told_to_stop_ = was_told_to_stop_ || end.interrupted;
    ++ended;
    on_result(to_run[i], result);
  });
  was_told_to_stop_ = was_told_to_stop_ || ended < to_run.size();
}

std::vector<CaseResult> SuiteRunner::run_all(std::span<const SuiteCase> cases, Purpose purpose,
                                             const OnResult& on_result) {
  std::vector<CaseResult> results(cases.size(), {interrupted_report()});
  for (size_t i = 0; i < cases.size(); ++i) results[i].report.name = cases[i].name;
  for (size_t first = 0, end = 0; first < cases.size(); first = end) {
    for (size_t ahead = 0; end < cases.size() && ahead < kPlannedAheadForJob * command_.jobs; ++end) {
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
  if (result.report.skipped.empty()) gate_.judge(result.report);
  used_suppressions_.merge(result.used_suppressions);
  progress_.add(result.report, result.output);
}

std::vector<CaseResult> SuiteRunner::run(std::span<const SuiteCase> cases) {
  std::vector<CaseResult> results = run_all(cases, Purpose::Report, [&](size_t, CaseResult& result) { show(result); });
  cases_.insert(cases_.end(), cases.begin(), cases.end());
  for (const CaseResult& result : results) reports_.push_back(result.report);
  return results;
}

std::vector<CaseResult> SuiteRunner::try_out(std::span<const SuiteCase> cases) {
  return run_all(cases, Purpose::Trial,
                 [&](size_t, CaseResult& result) { result.faults = gate_.unknown_faults(result.report); });
}

void SuiteRunner::record(const SuiteCase& given, CaseResult result) {
  show(result);
  cases_.push_back(given);
  reports_.push_back(std::move(result.report));
}

void SuiteRunner::keep_truly_unused_suppressions() {
  for (RunReport& report : reports_) {
    std::erase_if(report.unused_suppressions,
                  [&](const UnusedSuppression& entry) { return !used_suppressions_.insert(text_of(entry)).second; });
  }
}

}  // namespace ascsim::tool
