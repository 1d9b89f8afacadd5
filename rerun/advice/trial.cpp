#include "rerun/advice/trial.h"

#include <set>

#include "base/process_pool.h"
#include "rerun/advice/messages.h"

namespace ascsim::tool::advisor {
namespace {

class TrialWatch final : public RerunWatch, public hazard::FindingListener {
 public:
  TrialWatch(const Survey& survey, const SiteEdits& edits, const UsedIds& used_ids, TrialDepth depth)
      : survey_(survey), depth_(depth) {
    for (const auto& [site, edges] : edits) replacements_[site] = calls_for(edges, used_ids);
  }

  const std::vector<SyncCall>* replacement_for(const Issue& here, const SyncCall& /*call*/) override {
    const auto replacement = replacements_.find(key_of(here.site));
    if (replacement == replacements_.end()) return nullptr;
    if (depth_ == TrialDepth::AllRaces) last_calls_[here.core][replacement->first] = here.sequence;
    return &replacement->second;
  }

  void on_block_begin(CoreId core, BlockId /*block*/) override { last_calls_.erase(core); }

  void on_finding(const hazard::Finding& finding) override {
    if (is_worse(survey_.findings, key_of(finding), {finding.severity, finding.count})) take_new(finding);
  }

  // A program ends here unless its launch did what it does as written, so it never saves a wrong result.
  void on_launch_end() override {
    RerunWatch::on_launch_end();
    // Further occurrences of a finding are only counted.
    for (const hazard::Finding& finding : session().checker().findings()) on_finding(finding);
    const size_t done = launches().size();
    const LaunchValues& values = launches().back();
    if (done > survey_.launches.size() || !values.completed || !survey_.launches[done - 1].agrees_with(values))
      refuse();
    if (done == survey_.launches.size() && depth_ != TrialDepth::Whole) end_job(encode_message(result()));
  }

  Trial result(const RunReport& report) {
    if (report.stop || launches().size() != survey_.launches.size() || ending_of(report) != survey_.ending) refuse();
    return result();
  }

 private:
  [[noreturn]] static void refuse() { end_job(""); }

  Trial result() const { return {races_.empty() ? Trial::Verdict::Clean : Trial::Verdict::Races, cycles(), races_}; }

  void take_new(const hazard::Finding& finding) {
    const bool is_fixable = (finding.code == Code::PipeRace || finding.code == Code::SamePipeRace) && finding.second;
    if (depth_ != TrialDepth::AllRaces || !is_fixable) refuse();
    if (!taken_.insert(key_of(finding)).second) return;
    const Issue& first = finding.first.issue;
    NewRace race{{first.pipe, finding.second->issue.pipe}};
    for (const auto& [site, sequence] : last_calls_[first.core]) {
      if (sequence > first.sequence) race.between.push_back(site);
    }
    races_.push_back(std::move(race));
  }

  const Survey& survey_;
  TrialDepth depth_;
  std::map<SiteKey, std::vector<SyncCall>> replacements_;
  std::map<CoreId, std::map<SiteKey, uint64_t>> last_calls_;  // as places in the block's program order
  std::set<uint64_t> taken_;
  std::vector<NewRace> races_;
};

}  // namespace

Trial trial_of(const Simulator& simulator, const Survey& survey, const SiteEdits& edits, const UsedIds& used_ids,
               TrialDepth depth) {
  TrialWatch watch(survey, edits, used_ids, depth);
  const Outcome outcome = simulator.run(Schedule{}, [&](Session& session) {
    watch.attach(session);
    session.checker().add_listener(watch);
  });
  return watch.result(outcome.report);
}

}  // namespace ascsim::tool::advisor
