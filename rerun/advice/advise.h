// `--advise`: the syncs that the cases do not need, found by rerunning them with syncs dropped or replaced.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rerun/advice/patch.h"
#include "run/session/simulation.h"
#include "run/suite/gate.h"

namespace ascsim::tool::advisor {

struct CaseAdvice {
  AdviceSummary summary{};
  std::vector<FindingReport> notes{};  // each note is given once, to the first case that reaches its sync

  void add_to(RunReport& report) const;
};

struct Advice {
  std::vector<CaseAdvice> cases{};
  AdviceSummary total{};
  AdvicePatch patch{};

  std::vector<FindingReport> notes() const;
  // Adds it to the reports of its cases. Gives its patch, if one is wanted and there is no race to fix first.
  std::optional<std::string> deliver(std::span<RunReport* const> reports, bool wants_patch);
};

struct AdviceOptions {
  size_t at_once = 1;
  bool wants_patch = false;
};

// A line of source is judged by all the cases that reach it. A sync that is suppressed stays, and the rest of the
// advice may rely on it. The reruns have processes of their own, and no session may exist in this one.
Advice advise(std::vector<Simulator> cases, const Gate& gate, AdviceOptions options);

// Pools the cases of a suite that has run, and delivers the advice. `patch` is as from Advice::deliver.
struct SuiteAdvice {
  Advice advice;
  std::optional<std::string> patch;
};
SuiteAdvice advise_suite(std::span<const SuiteCase> cases, std::span<RunReport> reports, const RunOptions& run_options,
                         const Gate& gate, AdviceOptions options);

}  // namespace ascsim::tool::advisor
