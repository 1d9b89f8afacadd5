#include "rerun/rerun.h"

#include <xxhash.h>

#include <optional>
#include <tuple>

#include "base/private_files.h"
#include "base/stop_signals.h"
#include "report/json_report.h"
#include "rerun/runner.h"

namespace ascsim::tool {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RerunResult, report, values, notes)

namespace {

RerunResult rerun_here(const Rerun& request) {
  RerunResult result;
  try {
    std::optional<Simulator> copy;
    if (request.revision != nullptr) copy = request.simulator->with_edits(request.revision->texts());
    const Simulator& simulator = copy ? *copy : *request.simulator;
    // Where the system cannot do this, a program writes its files once more.
    if (simulator.is_program()) std::ignore = keep_files_private();
    Outcome outcome = simulator.run(request.schedule, [&](Session& session) {
      session.after_each_launch([&] { result.values = hash_of(session.device().memory(), result.values); });
      if (request.attach) request.attach(session);
    });
    if (request.notes) result.notes = request.notes();
    result.report = std::move(outcome.report);
    if (request.revision != nullptr) request.revision->map_back(result.report);
  } catch (const std::exception& error) {
    result.report = {.input_error = error.what()};
  }
  return result;
}

}  // namespace

uint64_t RerunResult::cycles() const {
  uint64_t sum = 0;
  for (const LaunchReport& launch : report.launches) sum += launch.cycles;
  return sum;
}

uint64_t hash_of(const GlobalMemory& memory, uint64_t seed) {
  memory.open_all();
  for (const GlobalMemory::Allocation* allocation : memory.live()) {
    if (allocation->role == GlobalMemory::Role::Workspace) continue;
    seed = XXH3_64bits_withSeed(allocation->data, allocation->size, seed);
  }
  return seed;
}

std::vector<RerunResult> rerun_all(std::span<const Rerun> reruns, size_t at_once) {
  std::vector<RerunResult> results;
  for (auto& result : run_jobs<RerunResult>(reruns.size(), at_once, [&](size_t i) { return rerun_here(reruns[i]); })) {
    const RunReport lost = was_interrupted() ? RunReport{.stop = {{Stop::Reason::Interrupted, "it was interrupted"}}}
                                             : RunReport{.input_error = "the process of the rerun died"};
    results.push_back(std::move(result).value_or(RerunResult{lost}));
  }
  return results;
}

RerunResult rerun(const Rerun& request) { return std::move(rerun_all({&request, 1}, 1).front()); }

}  // namespace ascsim::tool
