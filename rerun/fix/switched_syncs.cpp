#include "rerun/fix/switched_syncs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "ascsim/abi/core.h"

namespace ascsim::tool {
namespace {

constexpr std::string_view kSwitchCall = "ascsim_switched_sync(";

// These two are set only in the process of a rerun.
Switches switches_of_process;
Survey survey_of_process;

class FlagSurveyor final : public Observer {
 public:
  void on_work(const WorkStep& step) override {
    for (const Access& access : step.accesses) survey_of_process.has_atomics |= access.kind == AccessKind::Atomic;
  }

  void on_scalar(const ScalarStep& step) override {
    survey_of_process.has_atomics |= step.access.kind == AccessKind::Atomic;
  }

  void on_sync(const SyncStep& step) override {
    if (step.kind == SyncKind::CrossCore && step.mode != kNoMode)
      survey_of_process.cross_core_ids |= 1U << step.id % 32;
    if (step.kind != SyncKind::Flag) return;
    Survey::Ids& ids = survey_of_process.ids[fmt::format("{}_{}", name_of(step.from), name_of(step.to))];
    ids.used |= 1U << step.id;
    uint64_t& last_set = last_sets_[{step.issue.core, step.from, step.to, step.id}];
    if (step.issue.pipe == step.from) {
      last_set = step.issue.sequence;
    } else if (step.issue.sequence != last_set + 1) {
      ids.held |= 1U << step.id;
    }
  }

 private:
  std::map<std::tuple<CoreId, Pipe, Pipe, uint8_t>, uint64_t> last_sets_;
};

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Survey::Place, executions, on_cube_cores, lacks_pipe)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Survey::Ids, used, held)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Survey, places, ids, cross_core_ids, has_atomics)

// Declared in ascsim/rewritten.h.
extern "C" int ascsim_switched_sync(int number, bool lacks_pipe) {
  Survey::Place& place = survey_of_process.places[number];
  ++place.executions;
  place.on_cube_cores += abi::running_core.is_cube ? 1 : 0;
  place.lacks_pipe = place.lacks_pipe || lacks_pipe;
  const auto found = switches_of_process.find(number);
  return found != switches_of_process.end() ? found->second : -1;
}

CodeLines switched_code(const PlacedSync& placed, size_t number) {
  const bool is_flag = placed.sync.kind == Sync::Kind::Flag;
  const std::string id =
      !is_flag ? "ascsim_id"
               : fmt::format("ascsim_id == {} ? ::GetTPipePtr()->FetchEventID(::AscendC::HardEvent::{}) : ascsim_id",
                             kFetchedId, placed.sync.name());
  // On one line, so that any complaint about it quotes its number.
  std::string line = fmt::format("{{ if constexpr ({}) if (const int ascsim_id = {}{}, {}); ascsim_id >= 0) {{",
                                 placed.condition.empty() ? "true" : placed.condition, kSwitchCall, number,
                                 is_flag ? "::GetTPipePtr() == nullptr" : "false");
  CodeLines code =
      code_of(placed.sync, {"::AscendC::", "::AscendC::Reg::"}, is_matmul_wait(placed.sync) ? placed.object : id);
  if (is_cross_core_flag(placed.sync)) code = only_on(runs_on_cube_core(placed.sync), code);
  for (const std::string& statement : code) line += ' ' + statement;
  return {line + " } }"};
}

std::set<size_t> switches_named_in(const std::string& diagnostics) {
  std::set<size_t> numbers;
  for (size_t at = 0; (at = diagnostics.find(kSwitchCall, at)) != std::string::npos;) {
    at += kSwitchCall.size();
    numbers.insert(std::strtoul(diagnostics.c_str() + at, nullptr, 10));
  }
  return numbers;
}

Rerun rerun_with(const Simulator& copy, Switches switches) {
  return {.simulator = &copy, .attach = [switches = std::move(switches)](Session&) { switches_of_process = switches; }};
}

Rerun surveying_rerun(const Simulator& copy) {
  return {.simulator = &copy,
          .attach =
              [](Session& session) {
                static FlagSurveyor surveyor;
                session.device().add_observer(surveyor);
              },
          .notes = [] { return nlohmann::json(survey_of_process); }};
}

Survey survey_of(const RerunResult& result) { return result.notes.is_null() ? Survey{} : result.notes.get<Survey>(); }

}  // namespace ascsim::tool
