#include "rerun/advice/survey.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "sim/events/cross_core_flags.h"
#include "source/sync_calls.h"

namespace ascsim::tool::advisor {

namespace {

// A launch, a mode, an id, and whether cube cores set it.
using Counter = std::tuple<size_t, uint32_t, uint32_t, bool>;

class Surveyor final : public RerunWatch {
 public:
  const std::vector<SyncCall>* replacement_for(const Issue& here, const SyncCall& call) override {
    const auto [entry, is_new] = index_of_site_.try_emplace(here.site, calls_.size());
    if (is_new) {
      const auto launch = static_cast<uint32_t>(launches().size() - 1);
      calls_.emplace_back(here.site,
                          SurveyedSync::Facts{key_of(here.site), call, 0, launch, here.core, here.block, placement()});
    }
    SurveyedSync::Facts& facts = calls_[entry->second].second;
    ++facts.count;
    facts.among_blocks |= placement().launch_blocks() > 1;
    if (call.kind == SyncCall::Kind::Lock) locks_[{here.core, call.id}] = here.site;
    if (call.kind == SyncCall::Kind::Unlock) partners_.emplace(locks_[{here.core, call.id}], here.site);
    return nullptr;
  }

  void on_sync(const SyncStep& step) override {
    if (step.kind == SyncKind::CrossCore) join_cross_core_flag(step);
    if (step.kind != SyncKind::Flag) return;
    used_ids_.at(number_of({step.from, step.to})) |= 1U << step.id;
    if (step.signals != kNoToken) sets_[step.signals] = step.issue.site;
    for (const TokenId token : step.waits) partners_.emplace(sets_[token], step.issue.site);
  }

  Survey result(const RunReport& report) {
    const auto is_completed = [](const LaunchValues& launch) { return launch.completed; };
    Survey survey{.finished = !report.stop && std::all_of(launches().begin(), launches().end(), is_completed),
                  .cycles = cycles(),
                  .ending = ending_of(report),
                  .used_ids = used_ids_,
                  .launches = launches()};
    for (const hazard::Finding& finding : session().checker().findings()) {
      survey.findings[key_of(finding)] = {finding.severity, finding.count};
    }
    for (const auto& [opens, closes] : partners_) survey.partners.push_back({key_of(opens), key_of(closes)});
    for (const auto& [site, facts] : calls_) {
      SurveyedSync sync{facts, session().api_called_at(site), stack_at(site)};
      sync.api.erase(0, sync.api.rfind(':') + 1);
      // Other functions of ascsim's headers sync too, and those syncs are not the user's to remove.
      const SyncApi* api = find_sync_api(sync.api);
      if (sync.stack.empty() || api == nullptr || !api->advice_may_drop) continue;
      survey.syncs.push_back(std::move(sync));
    }
    return survey;
  }

 private:
  // All the sets and waits of one counter go together. The wait's step has the mode of the sets that it answers.
  void join_cross_core_flag(const SyncStep& step) {
    const auto call = index_of_site_.find(step.issue.site);
    if (call == index_of_site_.end()) return;
    const SyncCall::Kind kind = calls_[call->second].second.call.kind;
    if (kind != SyncCall::Kind::CrossCoreSet && kind != SyncCall::Kind::CrossCoreWait) return;
    const bool answers_other_kind = kind == SyncCall::Kind::CrossCoreWait && step.mode >= kModeOfBlock;
    const bool is_set_by_cube = placement().is_cube_core(step.issue.core) != answers_other_kind;
    const Counter counter{launches().size(), step.mode, step.id % kCrossCoreIds, is_set_by_cube};
    partners_.emplace(first_site_of_counter_.try_emplace(counter, step.issue.site).first->second, step.issue.site);
  }

  // Frames that the optimiser merged stay, with line 0.
  CallStack stack_at(SiteId site) const {
    SourceMap& sources = session().sources();
    CallStack stack;
    for (const SourceFrame& frame : sources.frames(site)) {
      stack.push_back(
          {frame.function, frame.file, frame.line, frame.column, sources.line_text(frame.file, frame.line)});
    }
    return stack;
  }

  std::vector<std::pair<SiteId, SurveyedSync::Facts>> calls_;
  std::map<SiteId, size_t> index_of_site_;
  std::map<std::pair<CoreId, uint8_t>, SiteId> locks_;
  std::map<TokenId, SiteId> sets_;
  std::map<Counter, SiteId> first_site_of_counter_;
  std::set<std::pair<SiteId, SiteId>> partners_;
  UsedIds used_ids_{};
};

}  // namespace

Ending ending_of(const RunReport& report) {
  Ending ending{.program_exit = report.program_exit};
  for (const OutputReport& output : report.outputs) ending.wrong_elements += output.mismatches;
  return ending;
}

Survey survey_of(const Simulator& simulator) {
  Surveyor surveyor;
  const Outcome outcome = simulator.run(Schedule{}, [&](Session& session) { surveyor.attach(session); });
  return outcome.session ? surveyor.result(outcome.report) : Survey{};
}

}  // namespace ascsim::tool::advisor
