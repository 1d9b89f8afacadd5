// Runs the cases of `ascsim test`, each in a process of its own, and keeps their reports.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "run/suite/case_run.h"
#include "run/suite/suite_case.h"

namespace ascsim::tool {

class SuiteRunner final : public CaseRunner {
 public:
  struct Hooks {
    // Runs a compiled case, in its own process.
    std::function<Outcome(const Simulator&, const SuiteCase&, Purpose)> simulate;
    // Is told of each judged report, with the end of what its case printed.
    std::function<void(const RunReport&, const std::string&)> show;
  };

  SuiteRunner(RunOptions options, size_t jobs, Gate& gate, Hooks hooks)
      : options_(std::move(options)), jobs_(jobs), gate_(gate), hooks_(std::move(hooks)) {}

  std::vector<CaseResult> run(std::span<const SuiteCase> cases) override;
  std::vector<CaseResult> try_out(std::span<const SuiteCase> cases) override;
  void record(const SuiteCase& given, CaseResult result) override;
  bool is_interrupted() const override;
  // Of a case that an earlier command has run and judged.
  void adopt(RunReport report);

  // Side by side, in the order in which the cases were given.
  std::span<const SuiteCase> cases() const { return cases_; }
  std::span<RunReport> reports() { return reports_; }
  // After the last case. Records what the suite as a whole left unchecked.
  void finish();

 private:
  using OnResult = std::function<void(size_t, CaseResult&)>;

  std::vector<CaseResult> run_all(std::span<const SuiteCase> cases, Purpose purpose, const OnResult& on_result);
  void run_batch(std::span<const SuiteCase> cases, Purpose purpose, const OnResult& on_result);
  std::string run_here(const SuiteCase& given, const std::optional<Case>& planned, Purpose purpose) const;
  void show(CaseResult& result);
  void keep(SuiteCase given, RunReport report);

  RunOptions options_;
  size_t jobs_;
  Gate& gate_;
  Hooks hooks_;
  std::vector<SuiteCase> cases_;
  std::vector<RunReport> reports_;
  std::set<std::string> used_suppressions_;
  bool has_adopted_ = false;
};

// A suppression is unused only if no run used it, and is then listed once.
void keep_suppressions_unused_by_all(std::span<RunReport> reports, std::set<std::string> used);

}  // namespace ascsim::tool
