#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "sim/events/observer.h"
#include "sim/memory/global_memory.h"
#include "sim/memory/origins.h"

namespace ascsim {

// Reports the undefined bits that kernels leave in their outputs (O69).
//
// Most allocations are known to be outputs or workspaces, and an output is judged when its launch ends. A program does
// not say which of its allocations are scratch, so those are judged by who reads them:
//  - bytes that the host copies back are an output, and are judged at that copy;
//  - an allocation that a kernel goes on to read is scratch, whose undefined bits flow on to the real outputs;
//  - one that nothing reads is judged when the program ends.
class UndefinedOutputs final : public Observer {
 public:
  using Report = std::function<void(const Fault&)>;
  // `launch` counts from 0.
  using LateReport = std::function<void(const Fault&, uint32_t launch, Placement placement)>;

  UndefinedOutputs(GlobalMemory& gm, const BufferTable& buffers, const Origins& origins)
      : gm_(gm), buffers_(buffers), origins_(origins) {}

  void report_late_faults_to(LateReport report) { report_late_ = std::move(report); }
  void may_be_scratch(const void* allocation);
  // For one that is released. False if a report may yet name it.
  bool forget(BufferId allocation);
  // Whether it must observe the next launch.
  bool is_watching() const { return !uses_.empty(); }

  void begin_launch(Placement placement);
  void judge_launch(const Report& report);
  // The bytes must be held. True if it reported anything.
  bool judge_copy_to_host(const void* data, size_t size);
  void judge_unread();

  void on_work(const WorkStep& step) override;
  void on_scalar(const ScalarStep& step) override;

 private:
  // What a report needs to know of the launch in which a kernel stored undefined bits.
  struct Store {
    uint32_t launch;
    Placement placement;
    bool was_blank;  // nothing had written the allocation's first byte when the launch began
  };

  struct LateFault {
    Fault fault;
    Store store;
  };

  // What has become of an allocation that may be scratch. It outlives the allocation.
  struct Use {
    bool may_be_scratch = false;
    bool holds_deferred_stores = false;
    bool was_blank = false;  // at the first of those
    bool is_read_by_kernel = false;
    bool is_read_by_host = false;
    std::unordered_map<UndefinedTag, Store> stores{};  // launches of one kernel share their tags
    std::vector<LateFault> faults{};                   // in case nothing reads it
  };

  bool is_stored(UndefinedTag tag) const { return tag != kDefinedTag && origins_[tag].stored.happened(); }
  Store store_in_launch(BufferId allocation) const;
  // Null unless the tag is that of a deferred store.
  const Store* deferred_store(UndefinedTag tag, BufferId allocation) const;
  Fault describe(UndefinedTag tag, Store store, BufferId allocation, ByteRange run) const;
  void defer(const GlobalMemory::Allocation& allocation);
  void note_read(BufferId allocation);

  GlobalMemory& gm_;
  const BufferTable& buffers_;
  const Origins& origins_;
  LateReport report_late_;
  uint32_t launches_ = 0;
  Placement placement_;
  std::vector<BufferId> blank_;
  std::vector<Use> uses_;                             // by buffer
  std::unordered_map<UndefinedTag, Store> deferred_;  // the latest of each, for bytes that were copied elsewhere
  bool host_has_read_ = false;
};

}  // namespace ascsim
