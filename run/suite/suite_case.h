// One case of a suite, wherever it comes from.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/deadline.h"
#include "base/input_error.h"
#include "report/report.h"
#include "run/cases/case.h"
#include "run/suite/reach.h"

namespace ascsim::tool {

inline constexpr const char* kOutOfTime = "the time budget left no room for it";

struct SuiteCase {
  std::string name{};
  // Throws InputError and UnsupportedSource. Every call gives the same case.
  std::function<Case()> plan{};
  bool plans_ahead = false;  // in the suite's process, which holds what the cases share
  std::string skipped{};     // why it is not to run

  // How `ascsim run` names it.
  std::string input{};
  std::vector<std::string> input_options{};

  const Chip* chip = nullptr;  // that it ran on, if the command has several

  Deadline latest_start{};

  // A case that cannot be read says so in its turn, and the others still run.
  std::optional<Case> plan_if_readable() const try { return plan(); } catch (const InputError&) {
    return std::nullopt;
  }
};

// Each reason why a run failed, named so that a run of another shape can have the same.
using Faults = std::set<std::string>;

struct CaseResult {
  RunReport report{};
  std::string output{};  // the end of what it printed
  std::set<std::string> used_suppressions{};
  Faults faults{};           // but for those that the baseline knows
  bool was_refused = false;  // by the operator's own host code or scripts
  Reach reach{};             // only of an operator's case
};

inline CaseResult out_of_time() { return {{.stop = {{Stop::Reason::Timeout, kOutOfTime}}}}; }

// Runs cases, for those who make them up as they go.
class CaseRunner {
 public:
  virtual ~CaseRunner() = default;

  // Shows them, and keeps their reports.
  virtual std::vector<CaseResult> run(std::span<const SuiteCase> cases) = 0;
  // Leaves no trace, until record() is given a result.
  virtual std::vector<CaseResult> try_out(std::span<const SuiteCase> cases) = 0;
  virtual void record(const SuiteCase& given, CaseResult result) = 0;
  virtual bool is_interrupted() const = 0;
};

}  // namespace ascsim::tool
