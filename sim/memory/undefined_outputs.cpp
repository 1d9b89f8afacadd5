#include "sim/memory/undefined_outputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace ascsim {

void UndefinedOutputs::may_be_scratch(const void* allocation) {
  const BufferId id = gm_.find(reinterpret_cast<uintptr_t>(allocation))->id;
  if (id >= uses_.size()) uses_.resize(id + 1);
  uses_[id].may_be_scratch = true;
}

bool UndefinedOutputs::forget(BufferId allocation) {
  if (allocation >= uses_.size()) return true;
  Use& use = uses_[allocation];
  if (use.holds_deferred_stores && !use.is_read_by_host) return false;
  use = {};
  return true;
}

void UndefinedOutputs::begin_launch(Placement placement) {
  ++launches_;
  placement_ = placement;
  blank_.clear();
  for (const GlobalMemory::Allocation* allocation : gm_.live()) {
    if (allocation->size > 0 && allocation->undefined.is_all({0, 1}, kFreshTag)) blank_.push_back(allocation->id);
  }
}

void UndefinedOutputs::on_work(const WorkStep& step) {
  for (const Access& access : step.accesses) {
    if (access.space == Space::GM && !access.writes() && !access.bytes.empty()) note_read(access.buffer);
  }
}

void UndefinedOutputs::on_scalar(const ScalarStep& step) {
  if (step.access.space == Space::GM && !step.access.writes()) note_read(step.access.buffer);
}

void UndefinedOutputs::note_read(BufferId allocation) {
  if (allocation >= uses_.size()) return;
  Use& use = uses_[allocation];
  if (use.may_be_scratch && (use.holds_deferred_stores || gm_.at(allocation).holds_undefined_stores))
    use.is_read_by_kernel = true;
}

UndefinedOutputs::Store UndefinedOutputs::store_in_launch(BufferId allocation) const {
  return {launches_ - 1, placement_, std::find(blank_.begin(), blank_.end(), allocation) != blank_.end()};
}

const UndefinedOutputs::Store* UndefinedOutputs::deferred_store(UndefinedTag tag, BufferId allocation) const {
  const auto& stores =
      allocation < uses_.size() && uses_[allocation].stores.contains(tag) ? uses_[allocation].stores : deferred_;
  const auto found = stores.find(tag);
  return found != stores.end() ? &found->second : nullptr;
}

Fault UndefinedOutputs::describe(UndefinedTag tag, Store store, BufferId allocation, ByteRange run) const {
  const Origin& origin = origins_[tag];
  const Issue issue{.core = store.placement.core_of(origin.stored_by),
                    .pipe = origin.stored.pipe,
                    .block = origin.stored_by,
                    .site = origin.stored.site,
                    .api = origin.stored.api};
  const FaultAccess writer{issue, ScalarAccess{Space::GM, AccessKind::Write, allocation, run}};
  Fault fault = origins_.describe_use(tag, writer, fmt::format("ends up in `{}`", buffers_[allocation].name));
  if (origin.replaced_data && store.was_blank) {
    fault.severity = Severity::Error;
    fault.help =
        "it fills out the copy's last block, over results that the kernel had stored: copy the exact length with "
        "DataCopyPad";
  } else if (origin.pads_block) {
    fault.severity = Severity::Warning;
    fault.help = "it only fills out the copy's last block: copy the exact length with DataCopyPad";
  }
  return fault;
}

void UndefinedOutputs::judge_launch(const Report& report) {
  for (GlobalMemory::Allocation* allocation : gm_.live()) {
    if (!std::exchange(allocation->holds_undefined_stores, false)) continue;
    if (allocation->role == GlobalMemory::Role::Workspace) continue;
    if (allocation->id < uses_.size() && uses_[allocation->id].may_be_scratch) {
      defer(*allocation);
      continue;
    }
    // Once reported, the bytes count as defined: later launches have nothing to add.
    allocation->undefined.update({0, allocation->size}, [&](ByteRange run, UndefinedTag tag) {
      if (!is_stored(tag)) return tag;
      report(describe(tag, store_in_launch(allocation->id), allocation->id, run));
      return kDefinedTag;
    });
  }
}

// The bytes stay undefined, since a later launch may carry them into an output.
void UndefinedOutputs::defer(const GlobalMemory::Allocation& allocation) {
  Use& use = uses_[allocation.id];
  const bool is_first = !std::exchange(use.holds_deferred_stores, true);
  if (is_first) use.was_blank = std::find(blank_.begin(), blank_.end(), allocation.id) != blank_.end();
  use.faults.clear();
  std::set<UndefinedTag> seen;
  allocation.undefined.for_each({0, allocation.size}, [&](ByteRange run, UndefinedTag tag) {
    if (!is_stored(tag) || !seen.insert(tag).second) return;
    const auto [known, is_new] = use.stores.try_emplace(tag);
    if (is_new) deferred_[tag] = known->second = store_in_launch(allocation.id);
    use.faults.push_back({describe(tag, known->second, allocation.id, run), known->second});
  });
}

bool UndefinedOutputs::judge_copy_to_host(const void* data, size_t size) {
  GlobalMemory::Allocation& allocation = *gm_.locate(data);
  host_has_read_ = true;
  if (allocation.id < uses_.size()) {
    Use& use = uses_[allocation.id];
    use.is_read_by_host = use.is_read_by_host || use.holds_deferred_stores;
  }
  if (deferred_.empty()) return false;
  bool has_reported = false;
  allocation.undefined.update(allocation.range_of(data, size), [&](ByteRange run, UndefinedTag tag) {
    const Store* store = deferred_store(tag, allocation.id);
    if (store == nullptr) return tag;
    report_late_(describe(tag, *store, allocation.id, run), store->launch, store->placement);
    has_reported = true;
    return kDefinedTag;
  });
  return has_reported;
}

void UndefinedOutputs::judge_unread() {
  for (Use& use : uses_) {
    // If the host reads nothing, data that it put there and that a kernel then changed is taken for a result in place.
    const bool is_scratch = use.is_read_by_kernel && (host_has_read_ || use.was_blank);
    if (is_scratch || use.is_read_by_host) continue;
    for (auto& [fault, store] : std::exchange(use.faults, {})) {
      if (host_has_read_) {
        fault.severity = Severity::Warning;
        fault.notes.push_back({"this is a warning because neither the host nor a kernel reads that allocation"});
      }
      report_late_(fault, store.launch, store.placement);
    }
  }
}

}  // namespace ascsim
