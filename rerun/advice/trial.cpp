#include "rerun/advice/trial.h"

#include <algorithm>
#include <set>

#include "base/process_pool.h"

namespace ascsim::tool::advisor {

// Parcel finds these by its own namespace.
void pack(Parcel& parcel, NewRace& race) { parcel(race.mend, race.between); }
void pack(Parcel& parcel, Trial& trial) { parcel(trial.verdict, trial.cycles, trial.races); }

namespace {

class TrialWatch final : public RerunWatch, public hazard::FindingListener {
 public:
  TrialWatch(const Survey& survey, const SiteEdits& edits, const UsedIds& used_ids, TrialDepth depth)
      : survey_(survey), depth_(depth) {
    for (const auto& [site, edges] : edits) replacements_[site] = calls_for(edges, used_ids);
    for (const KnownFinding& finding : survey.findings) known_[finding.key] = finding;
  }

  const std::vector<SyncCall>* replacement_for(const Issue& here, const SyncCall& /*call*/) override {
    const auto replacement = replacements_.find(key_of(here.site));
    if (replacement == replacements_.end()) return nullptr;
    if (depth_ == TrialDepth::AllRaces) last_calls_[here.core][replacement->first] = here.sequence;
    return &replacement->second;
  }

  void on_block_begin(CoreId core, BlockId /*block*/) override { last_calls_.erase(core); }

  void on_finding(const hazard::Finding& finding) override {
    if (is_worse_than_before(finding)) take_new(finding);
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
    if (done == survey_.launches.size() && depth_ != TrialDepth::Whole) end_job(result());
  }

  std::string result(const RunReport& report) {
    if (report.stop || launches().size() != survey_.launches.size() || ending_of(report) != survey_.ending) refuse();
    return result();
  }

 private:
  [[noreturn]] static void refuse() { end_job(""); }

  std::string result() {
    Trial trial{races_.empty() ? Trial::Verdict::Clean : Trial::Verdict::Races, cycles(), races_};
    return Parcel::of(trial);
  }

  bool is_worse_than_before(const hazard::Finding& finding) {
    const KnownFinding now = known_as(finding);
    const auto before = known_.find(now.key);
    return before == known_.end() || now.severity > before->second.severity || now.count > before->second.count;
  }

  void take_new(const hazard::Finding& finding) {
    const bool is_mendable = (finding.code == Code::PipeRace || finding.code == Code::SamePipeRace) && finding.second;
    if (depth_ != TrialDepth::AllRaces || !is_mendable) refuse();
    if (!taken_.insert(known_as(finding).key).second) return;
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
  std::map<uint64_t, KnownFinding> known_;
  std::map<CoreId, std::map<SiteKey, uint64_t>> last_calls_;  // as places in the block's program order
  std::set<uint64_t> taken_;
  std::vector<NewRace> races_;
};

}  // namespace

std::string trial_of(const Simulator& simulator, const Survey& survey, const SiteEdits& edits, const UsedIds& used_ids,
                     TrialDepth depth) {
  TrialWatch watch(survey, edits, used_ids, depth);
  const Outcome outcome = simulator.run(Schedule{}, [&](Session& session) {
    watch.attach(session);
    session.checker().add_listener(watch);
  });
  return watch.result(outcome.report);
}

Trial open_trial(std::string_view parcel) { return parcel.empty() ? Trial{} : Parcel::open<Trial>(parcel); }

}  // namespace ascsim::tool::advisor
