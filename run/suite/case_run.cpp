#include "run/suite/case_run.h"

#include <utility>

#include "run/suite/expectations.h"

namespace ascsim::tool {

CaseRun run_case(Case given, const RunOptions& options, Gate& gate, Purpose purpose, const Simulate& simulate) {
  CaseRun run{std::make_unique<Simulator>(std::move(given), options)};
  Simulator& simulator = *run.simulator;
  simulator.excuse(gate.excuse_for(simulator));
  run.outcome = simulate ? simulate(simulator) : simulator.run();
  RunReport& report = run.outcome.report;
  if (purpose != Purpose::Trial) gate.save_wrong_outputs(simulator.plan(), run.outcome);
  for (const auto& used : gate.suppress_in(simulator, report)) run.used_suppressions.insert(text_of(used));
  if (purpose == Purpose::Alone) {
    gate.judge(report);
    if (std::string lack = gate.lack_of_cycles({&report, 1}); !lack.empty())
      report.unchecked.push_back(std::move(lack));
  } else if (const auto& expected = simulator.plan().findings) {
    expect_exactly(report, *expected);
  }
  return run;
}

}  // namespace ascsim::tool
