#include "rerun/witness/each_line.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <set>

#include "report/resolve.h"
#include "rerun/witness/trial.h"
#include "sim/core/schedules/every_reversal.h"

namespace ascsim::tool {
namespace {

std::string failure_at(SiteId site, SourceMap& sources) {
  const CallStack stack = stack_of(site, sources);
  const std::string place = stack.empty() ? "an unknown line" : fmt::format("{}:{}", stack[0].file, stack[0].line);
  return fmt::format("the outputs depend on when the accesses of {} take effect", place);
}

}  // namespace

Outcome run_with_each_line_late(const Simulator& simulator, const std::function<void(Session&)>& attach) {
  EveryReversal lines;
  std::set<std::string> failures;
  const auto rerun_launch = [&](Session& session, Reruns& reruns) {
    RaceTrial trial(session, reruns, simulator.plan().arguments, lines.summed_in_any_order());
    const std::vector<Reversal> reversals = lines.reversals();
    for (const Reversal& reversal : reversals) {
      const RerunEnd rerun = reruns.run(reversal);
      if (was_cut_short(rerun)) return reruns.adopt(rerun);
      if (trial.differ(rerun, trial.in_program_order())) {
        failures.insert(failure_at(reversal.late.issue.site, session.sources()));
      }
    }
    spdlog::info("reran the launch under {} schedules", reversals.size());
  };
  Outcome outcome = simulator.run([&](Session& session) {
    if (attach) attach(session);
    session.device().add_observer(lines);
    session.device().set_rerunner([&](Reruns& reruns, const LaunchResult& result) {
      if (!result.completed) return;
      const GmSnapshot as_judged = GmSnapshot::of(session.device().memory());
      rerun_launch(session, reruns);
      as_judged.restore(session.device().memory());
    });
  });
  outcome.report.failures.insert(outcome.report.failures.end(), failures.begin(), failures.end());
  return outcome;
}

}  // namespace ascsim::tool
