#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "hazard/finding.h"
#include "sim/events/observer.h"

namespace ascsim::hazard {

struct CheckerOptions {
  bool auto_sync = false;  // the device compiler inserts its syncs (O28)
  bool strict = false;     // also list, as notes, the hazards that are normally silent
  bool vf_fusion = false;  // the device compiler fuses register functions, and may add barriers between them
};

// Every check, behind one observer. Add it to a device as an observer and, for auto-sync, as its sync policy too;
// with auto-sync off the policy adds nothing. It may watch any number of launches.
class Checker final : public Observer, public SyncPolicy {
 public:
  explicit Checker(CheckerOptions options = {});
  ~Checker() override;

  const CheckerOptions& options() const;
  // Between launches.
  void set_options(CheckerOptions options);
  // Drops the findings, and counts launches from 0 again.
  void forget_findings();
  void add_listener(FindingListener& listener);
  // Lists a race that was found outside any launch.
  void add(const Finding& race);
  // Lists a fault of a launch that has ended.
  void add(const Fault& fault, uint32_t launch);

  // In the order of their first occurrences. A finding keeps its index when later occurrences merge into it.
  const std::vector<Finding>& findings() const;
  // For each of them, the worst of its occurrences in the latest launch.
  const std::vector<std::optional<Severity>>& severities_in_launch() const;
  // The site of the SIMT call that made a step of that launch, or kNoSite.
  SiteId thread_call_of(uint32_t launch, const Issue& step) const;
  // Whether the latest launch has accessed, or written, any byte of that GM allocation.
  bool has_touched(BufferId allocation) const;
  bool has_written(BufferId allocation) const;
  // How many hazards auto-sync has fixed, counting every occurrence.
  uint64_t fixed_by_auto_sync() const;
  // How many records of past accesses are in memory.
  size_t live_records() const;

  void on_launch_begin(const LaunchInfo& launch) override;
  void on_block_begin(CoreId core, BlockId block) override;
  void on_held(const Issue& issue, const SyncStep* sync) override;
  void on_work(const WorkStep& step) override;
  void on_scalar(const ScalarStep& step) override;
  void on_sync(const SyncStep& step) override;
  void on_cache(const CacheStep& step) override;
  void on_threads(const ThreadPhase& phase) override;
  void on_registers(const Issue& call, const RegisterTrace& trace) override;
  void on_fault(const Fault& fault) override;
  void on_block_end(const Issue& last, bool completed) override;
  void on_launch_end() override;

  void before_work(const Issue& issue, std::span<const Access> accesses, std::vector<SyncEdge>& edges) override;
  void before_scalar(const Issue& issue, const ScalarAccess& access, std::vector<SyncEdge>& edges) override;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace ascsim::hazard
