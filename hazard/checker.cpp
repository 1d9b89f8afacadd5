#include "hazard/checker.h"

#include <map>
#include <utility>

#include "hazard/auto_sync.h"
#include "hazard/flag_counters.h"
#include "hazard/handovers.h"
#include "hazard/race_detector.h"
#include "hazard/read_caches.h"
#include "hazard/scalar_cache.h"
#include "hazard/stray_writes.h"
#include "hazard/thread_races.h"
#include "hazard/vf_races.h"

namespace ascsim::hazard {

struct Checker::Parts {
  explicit Parts(CheckerOptions chosen) : options(chosen) {}

  bool is_auto_synced(CoreId core) const { return options.auto_sync && !ordering.is_cube(core); }

  CheckerOptions options;
  FindingLog log{options.strict};
  Ordering ordering;
  AccessHistory history;
  SyncTrail trail;
  Handovers handovers{ordering, log};
  FlagCounters flag_counters{ordering, log};
  RaceReporter reporter{log, trail, handovers};
  RaceDetector races{options, ordering, history, reporter, handovers};
  AutoSync auto_sync{ordering, history, reporter};
  ScalarCache cache{ordering, history, log};
  VfRaces vf_races{log, options.vf_fusion};
  ThreadRaces thread_races{log};
  ReadCaches read_caches{log};
  StrayWrites strays{log};
  std::vector<std::map<std::pair<BlockId, uint64_t>, SiteId>> thread_calls;  // for each launch
};

Checker::Checker(CheckerOptions options) : parts_(std::make_unique<Parts>(options)) {}
Checker::~Checker() = default;

const CheckerOptions& Checker::options() const { return parts_->options; }

void Checker::set_options(CheckerOptions options) {
  parts_->options = options;
  parts_->log.keep_notes(options.strict);
  parts_->races.set_options(options);
  parts_->vf_races.set_fused(options.vf_fusion);
}

void Checker::forget_findings() {
  parts_->log.clear();
  parts_->thread_calls.clear();
}

void Checker::add_listener(FindingListener& listener) { parts_->log.add_listener(listener); }

void Checker::add(const Finding& race) {
  parts_->log.add({race.code, race.hazard, race.first.issue.site, race.second.value_or(race.first).issue.site},
                  race.severity, [&] { return race; });
}

void Checker::add(const Fault& fault, uint32_t launch) { parts_->log.add(fault, launch); }

const std::vector<Finding>& Checker::findings() const { return parts_->log.findings(); }

const std::vector<std::optional<Severity>>& Checker::severities_in_launch() const {
  return parts_->log.severities_in_launch();
}

SiteId Checker::thread_call_of(uint32_t launch, const Issue& step) const {
  if (launch >= parts_->thread_calls.size()) return kNoSite;
  const auto call = parts_->thread_calls[launch].find({step.block, step.sequence});
  return call != parts_->thread_calls[launch].end() ? call->second : kNoSite;
}

bool Checker::has_touched(BufferId allocation) const { return parts_->history.has_touched(allocation); }
bool Checker::has_written(BufferId allocation) const { return parts_->cache.has_written(allocation); }

uint64_t Checker::fixed_by_auto_sync() const { return parts_->reporter.fixed_by_auto_sync(); }
size_t Checker::live_records() const { return parts_->history.record_count(); }

// The end of a launch orders everything before the next (O49), so nothing but the findings carries over.
void Checker::on_launch_begin(const LaunchInfo& launch) {
  parts_->log.begin_launch(launch);
  parts_->strays.begin_launch(launch);
  parts_->thread_calls.emplace_back();
  parts_->ordering.begin_launch(launch);
  parts_->history.begin_launch(launch);
  parts_->trail.begin_launch(launch.cores);
  parts_->races.begin_launch(launch);
  parts_->handovers.begin_launch(launch);
  parts_->flag_counters.begin_launch(launch);
  parts_->cache.begin_launch(launch);
  parts_->read_caches.begin_launch(launch);
  if (parts_->options.auto_sync) parts_->auto_sync.begin_launch(launch.cores);
}

void Checker::on_block_begin(CoreId core, BlockId block) {
  parts_->ordering.begin_block(core, block);
  parts_->history.begin_block(core);
  parts_->races.begin_block(core);
  parts_->handovers.begin_block(core);
  parts_->strays.begin_block(core);
  parts_->cache.begin_block(core);
  parts_->read_caches.begin_block(core);
  if (parts_->options.auto_sync) parts_->auto_sync.begin_block(core);
}

void Checker::on_held(const Issue& issue, const SyncStep* /*sync*/) { parts_->ordering.hold(issue); }

void Checker::on_work(const WorkStep& step) {
  if (step.issue.was_held && parts_->options.auto_sync) parts_->auto_sync.on_held_work_run(step.issue);
  parts_->ordering.start(step);
  parts_->races.on_work(step);
  if (parts_->handovers.is_watching()) parts_->handovers.on_work(step);
  if (parts_->strays.watches(step.issue.core)) parts_->strays.on_work(step);
  for (const Access& access : step.accesses) {
    if (access.space != Space::GM || access.bytes.empty()) continue;
    parts_->cache.on_copy(issue_of(step.issue, access), access);
    parts_->read_caches.on_work(step.issue, access);
  }
}

void Checker::on_scalar(const ScalarStep& step) {
  parts_->races.on_scalar(step);
  if (parts_->strays.watches(step.issue.core)) parts_->strays.on_scalar(step);
  if (step.access.space != Space::GM) return;
  parts_->cache.on_scalar(step.issue, step.access);
  parts_->read_caches.on_scalar(step);
}

void Checker::on_registers(const Issue& call, const RegisterTrace& trace) {
  parts_->vf_races.on_registers(call, trace);
}

void Checker::on_threads(const ThreadPhase& phase) {
  parts_->thread_calls.back()[{phase.call.block, phase.call.sequence}] = phase.call.site;
  parts_->thread_races.on_threads(phase);
  parts_->read_caches.on_threads(phase);
}

void Checker::on_sync(const SyncStep& step) {
  parts_->ordering.sync(step);
  parts_->trail.add(step);
  if (!parts_->handovers.is_watching()) return;
  parts_->handovers.on_sync(step);
  if (joins_kinds(step)) parts_->flag_counters.on_sync(step);
}

void Checker::on_cache(const CacheStep& step) {
  if (step.of_dma_cache) return parts_->read_caches.invalidate_dma_cache(step.issue.core);
  parts_->races.on_cache(step);
  parts_->cache.on_cache(step);
  parts_->ordering.next_epoch(step.issue.core);
}

void Checker::on_fault(const Fault& fault) {
  parts_->log.add(fault);
  parts_->strays.on_fault(fault);
}

void Checker::on_block_end(const Issue& last, bool completed) {
  parts_->cache.end_block(last, completed);
  parts_->ordering.end_block(last);
  parts_->flag_counters.end_block(last, completed);
}

void Checker::on_launch_end() { parts_->handovers.end_launch(); }

void Checker::before_work(const Issue& issue, std::span<const Access> accesses, std::vector<SyncEdge>& edges) {
  if (parts_->is_auto_synced(issue.core)) parts_->auto_sync.before_work(issue, accesses, edges);
}

void Checker::before_scalar(const Issue& issue, const ScalarAccess& access, std::vector<SyncEdge>& edges) {
  if (parts_->is_auto_synced(issue.core)) parts_->auto_sync.before_scalar(issue, access, edges);
}

}  // namespace ascsim::hazard
