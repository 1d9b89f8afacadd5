// Runs the cases of `ascsim test`, each in a process of its own, and keeps their reports.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "driver/commands.h"
#include "driver/progress.h"
#include "run/suite/suite_case.h"

namespace ascsim::tool {

class SuiteRunner final : public CaseRunner {
 public:
  SuiteRunner(const TestCommand& command, Gate& gate, Progress& progress)
      : command_(command), gate_(gate), progress_(progress) {}

  std::vector<CaseResult> run(std::span<const SuiteCase> cases) override;
  std::vector<CaseResult> try_out(std::span<const SuiteCase> cases) override;
  void record(const SuiteCase& given, CaseResult result) override;
  bool is_interrupted() const override;

  // Side by side, in the order in which the cases were given.
  std::span<const SuiteCase> cases() const { return cases_; }
  std::span<RunReport> reports() { return reports_; }
  // A suppression is unused only if no case used it, and is then listed once.
  void keep_truly_unused_suppressions();

 private:
  enum class Purpose : uint8_t { Report, Trial };
  using OnResult = std::function<void(size_t, CaseResult&)>;

  std::vector<CaseResult> run_all(std::span<const SuiteCase> cases, Purpose purpose, const OnResult& on_result);
  void run_batch(std::span<const SuiteCase> cases, Purpose purpose, const OnResult& on_result);
  std::string run_here(const SuiteCase& given, const std::optional<Case>& planned, Purpose purpose) const;
  void show(CaseResult& result);

  const TestCommand& command_;
  Gate& gate_;
  Progress& progress_;
  std::vector<SuiteCase> cases_;
  std::vector<RunReport> reports_;
  std::set<std::string> used_suppressions_;
  bool was_told_to_stop_ = false;
};

}  // namespace ascsim::tool
