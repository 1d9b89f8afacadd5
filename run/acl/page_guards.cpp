#include "run/acl/page_guards.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <boost/icl/interval_set.hpp>
#include <utility>

#include "run/acl/host_state.h"
#include "sim/core/signals.h"

namespace ascsim::tool {
namespace {

using HostRights = GlobalMemory::HostRights;
using AddressSet = boost::icl::interval_set<uintptr_t>;

// Each takes two signals, so a loop that keeps to the free part of a page is let off after these.
constexpr uint32_t kMostSteps = 1 << 14;

uintptr_t page_below(uintptr_t address) { return address & -page_bytes(); }
uintptr_t page_above(uintptr_t address) { return page_below(address + page_bytes() - 1); }

void protect_range(uintptr_t begin, uintptr_t end, int allowed) {
  if (begin < end) mprotect(reinterpret_cast<void*>(begin), end - begin, allowed);
}

// The last page of registered memory may hold anything else of the program's.
uintptr_t end_of_own_pages(const PinnedBlock& block) {
  return block.mapping ? page_above(block.address + block.size) : page_below(block.address + block.size);
}

void open_block(PinnedBlock& block) {
  if (!std::exchange(block.pages.is_protected, false)) return;
  protect_range(page_above(block.address), end_of_own_pages(block), PROT_READ | PROT_WRITE);
}

// A page that also holds bytes which the host may use is protected for as long as those accesses can be let through,
// one instruction at a time.
void protect_block(PinnedBlock& block) {
  AddressSet used;
  AddressSet written;
  for (const auto& [use, task] : block.pages.uses) {
    const auto& [begin, end, kind, stream] = use;
    const bool is_last = end == block.address + block.size;
    const auto bytes = AddressSet::interval_type::right_open(begin, is_last ? page_above(end) : end);
    used += bytes;
    if (kind != AccessKind::Read) written += bytes;
  }
  const bool takes_shared_pages = block.pages.steps < kMostSteps && catches_page_faults();
  for (const auto& [ranges, allowed] : {std::pair(&used, PROT_READ), std::pair(&written, PROT_NONE)}) {
    for (const auto& range : *ranges) {
      const uintptr_t begin = takes_shared_pages ? page_below(range.lower()) : page_above(range.lower());
      const uintptr_t end = takes_shared_pages ? page_above(range.upper()) : page_below(range.upper());
      protect_range(std::max(begin, page_above(block.address)), std::min(end, end_of_own_pages(block)), allowed);
    }
  }
  block.pages.is_protected = !used.empty();
}

bool conflicts_with_a_use(const PinnedBlock& block, uintptr_t address, AccessKind kind) {
  return std::any_of(block.pages.uses.begin(), block.pages.uses.end(), [=](const auto& use) {
    const auto& [begin, end, used_for, stream] = use.first;
    return begin <= address && address < end && (kind != AccessKind::Read || used_for != AccessKind::Read);
  });
}

PinnedBlock* block_with_page_of(uintptr_t address) {
  HostState& state = host_state();
  const PinnedBlock* block = state.pinned_block_at(reinterpret_cast<const void*>(address));
  if (block == nullptr) block = state.pinned_block_at(reinterpret_cast<const void*>(page_below(address)));
  return block != nullptr ? &state.pinned_blocks.at(block->address) : nullptr;
}

void open_until_unlock(PinnedBlock& block) {
  open_block(block);
  host_state().guarded.changed.insert(block.address);
}

void lend(PinnedBlock& block) {
  open_until_unlock(block);
  host_state().guarded.lent.insert(block.address);
}

void check_pinned_access(const void* data, size_t bytes, AccessKind kind) {
  begin_task(std::nullopt, kHostCode);
  touch_in_task(data, bytes, kind);
  end_task();
}

// The program goes on as if it had made a copy, so that the mistake causes no further findings.
void report_dereference(GlobalMemory::Allocation& allocation, AccessKind kind) {
  HostState& state = host_state();
  const bool reads = kind == AccessKind::Read;
  if (!reads) excuse_unwritten(allocation);
  // A load that faults where loads are allowed was a store after all.
  const bool may_write = !reads || allocation.host_rights == HostRights::Read;
  state.device.memory().set_host_rights(allocation, may_write ? HostRights::All : HostRights::Read);
  state.guarded.lent_allocations.insert(allocation.id);
  if (!state.dereferences.emplace(host_site(), allocation.id).second) return;
  state.report({.code = Code::OutOfBounds,
                .message = fmt::format("host code {} `{}`, which is device memory", reads ? "reads" : "writes",
                                       state.device.buffers()[allocation.id].name),
                .memory = Space::GM,
                .notes = {{"the host cannot reach device memory, so this crashes with a real device"}},
                .help = fmt::format("use a host buffer, and copy it with `aclrtMemcpy` and {}",
                                    reads ? "ACL_MEMCPY_DEVICE_TO_HOST" : "ACL_MEMCPY_HOST_TO_DEVICE")});
}

bool forbids(const GlobalMemory::Allocation& allocation, AccessKind kind) {
  return allocation.host_rights == HostRights::None ||
         (allocation.host_rights == HostRights::Read && kind != AccessKind::Read);
}

// Needs no lock.
bool may_be_guarded(uintptr_t address) {
  HostState* state = running_host();
  if (state == nullptr) return false;
  const GuardedPages& guarded = state->guarded;
  return (guarded.lowest <= address && address < guarded.highest) || state->device.memory().owns(address);
}

}  // namespace

void forbid_to_host_code(const void* data) {
  GlobalMemory& memory = host_state().device.memory();
  memory.set_host_rights(*memory.find(reinterpret_cast<uintptr_t>(data)), HostRights::None);
}

void guard_pinned(const void* data, size_t bytes, AccessKind kind) {
  HostState& state = host_state();
  const auto begin = reinterpret_cast<uintptr_t>(data);
  PinnedBlock& block = *block_with_page_of(begin);
  open_until_unlock(block);
  const hazard::StreamId stream = state.task_stream;
  if (stream == hazard::kHostStream) return;
  const uintptr_t end = begin + std::min(bytes, block.address + block.size - begin);
  block.pages.uses[{begin, end, kind, stream}] = state.streams.progress_of(stream).at(stream);
  block.pages.steps = 0;
  state.guarded.in_use.insert(block.address);
  state.guarded.lowest = std::min(state.guarded.lowest.load(), block.address);
  state.guarded.highest = std::max(state.guarded.highest.load(), page_above(block.address + block.size));
}

void end_pinned_loans() {
  GuardedPages& guarded = host_state().guarded;
  guarded.changed.merge(guarded.lent);
  guarded.lent.clear();
}

void end_loans() {
  HostState& state = host_state();
  GlobalMemory& memory = state.device.memory();
  for (const BufferId id : std::exchange(state.guarded.lent_allocations, {})) {
    memory.set_host_rights(memory.at(id), HostRights::None);
  }
  end_pinned_loans();
}

void note_host_wait() {
  GuardedPages& guarded = host_state().guarded;
  guarded.changed.insert(guarded.in_use.begin(), guarded.in_use.end());
}

void protect_pinned_pages() {
  HostState& state = host_state();
  GuardedPages& guarded = state.guarded;
  for (const uintptr_t address : std::exchange(guarded.changed, {})) {
    const auto found = state.pinned_blocks.find(address);
    if (found == state.pinned_blocks.end()) {
      guarded.in_use.erase(address);
      continue;
    }
    PinnedBlock& block = found->second;
    const size_t ended = std::erase_if(block.pages.uses, [&](const auto& use) {
      return state.streams.host_has_waited_for({{std::get<3>(use.first), use.second}});
    });
    if (ended > 0) open_block(block);
    if (block.pages.uses.empty()) {
      guarded.in_use.erase(address);
    } else if (!block.pages.is_protected && !guarded.lent.contains(address)) {
      protect_block(block);
    }
  }
  if (!guarded.in_use.empty()) return;
  guarded.highest = 0;
  guarded.lowest = UINTPTR_MAX;
}

void unprotect_pinned_pages() {
  for (auto& [address, block] : host_state().pinned_blocks) open_block(block);
}

PageFault answer_page_fault(uintptr_t address, AccessKind kind, bool is_programs) {
  if (!may_be_guarded(address)) return PageFault::Crash;
  const HostLock lock;
  GlobalMemory& memory = host_state().device.memory();
  if (GlobalMemory::Allocation* allocation = memory.find(address)) {
    const auto begin = reinterpret_cast<uintptr_t>(allocation->data);
    if (address < begin || address >= page_above(begin + allocation->size + GlobalMemory::kSlackBytes))
      return PageFault::Crash;
    if (is_programs && allocation->host_rights != HostRights::All) report_dereference(*allocation, kind);
    return PageFault::Retry;
  }
  PinnedBlock* block = block_with_page_of(address);
  if (block == nullptr || address >= end_of_own_pages(*block)) return PageFault::Crash;
  // Another thread may have opened it since.
  protect_range(page_below(address), page_below(address) + page_bytes(), PROT_READ | PROT_WRITE);
  open_until_unlock(*block);
  if (!is_programs) return PageFault::Retry;
  const bool can_step = can_step_over_page_faults();
  if (!can_step && block->pages.steps < kMostSteps && !conflicts_with_a_use(*block, address, kind)) {
    // A loan would last until the next task, so only the shared pages are given up.
    block->pages.steps = kMostSteps;
    return PageFault::Retry;
  }
  check_pinned_access(reinterpret_cast<const void*>(address), 1, kind);
  lend(*block);
  ++block->pages.steps;
  return can_step ? PageFault::Step : PageFault::Retry;
}

bool begin_library_access(const void* data, AccessKind kind) {
  const auto address = reinterpret_cast<uintptr_t>(data);
  if (!in_programs_code() || !may_be_guarded(address)) return false;
  const HostLock lock;
  if (GlobalMemory::Allocation* allocation = host_state().device.memory().find(address)) {
    if (forbids(*allocation, kind)) report_dereference(*allocation, kind);
  } else if (PinnedBlock* block = block_with_page_of(address)) {
    lend(*block);
  }
  return true;
}

void end_library_access(const void* data, size_t bytes, AccessKind kind) {
  const HostLock lock;
  const PinnedBlock* block = host_state().pinned_block_at(data);
  if (block == nullptr) return;
  host_state().guarded.lent.erase(block->address);
  check_pinned_access(data, bytes, kind);
}

}  // namespace ascsim::tool
