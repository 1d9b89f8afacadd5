// `--advise`: the syncs that the cases do not need, found by rerunning them with syncs dropped or replaced.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "rerun/advice/patch.h"
#include "run/session/simulation.h"
#include "run/suite/suppressions.h"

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
  bool interrupted = false;

  std::vector<FindingReport> notes() const;
};

struct AdviceOptions {
  size_t at_once = 1;
  bool wants_patch = false;
};

using SuppressionsOf = std::function<std::vector<Suppression>(const Simulator&)>;

// A line of source is judged by all the cases that reach it. A sync that is suppressed stays, and the rest of the
// advice may rely on it. The reruns have processes of their own, and no session may exist in this one.
Advice advise(std::vector<Simulator> cases, const SuppressionsOf& suppressions_of, AdviceOptions options);

}  // namespace ascsim::tool::advisor
