// The one entry point of run/: a case in, a judged report out. It prints nothing. It may change the working folder and
// take signals, so a caller that must not be disturbed calls it in a process of its own.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <set>
#include <string>

#include "run/session/simulation.h"
#include "run/suite/gate.h"

namespace ascsim::tool {

enum class Purpose : uint8_t {
  Alone,
  InSuite,  // its expected findings count; the suite's own process applies the baselines, since it records them
  Trial,    // the same, and no wrong output is saved
};

struct CaseRun {
  std::unique_ptr<Simulator> simulator{};
  Outcome outcome{};
  std::set<std::string> used_suppressions{};
};

// Is given the compiled case, and runs it: with observers, say, or with witnesses.
using Simulate = std::function<Outcome(const Simulator&)>;

// The gate must outlive the result. Throws InputError.
CaseRun run_case(Case given, const RunOptions& options, Gate& gate, Purpose purpose = Purpose::Alone,
                 const Simulate& simulate = {});

}  // namespace ascsim::tool
