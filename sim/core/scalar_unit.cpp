#include "sim/core/scalar_unit.h"

#include <fmt/core.h>

#include <cstring>

#include "sim/core/core.h"

namespace ascsim {
namespace {

constexpr int64_t kAccessWork = 16;
constexpr int64_t kPollWork = 256;
constexpr uintptr_t kNullReach = uintptr_t{1} << 16;

}  // namespace

void ScalarUnit::reset() {
  unsettled_.reset();
  lent_ = {};
  forget_poll();
}

bool ScalarUnit::admit(Place at, int64_t bytes, AccessKind kind, AccessTraits traits, uint32_t alignment) {
  settle();
  Core::spend(kAccessWork);
  ScalarAccess access{at.space, kind, at.buffer, at.range(bytes), static_cast<uint8_t>(bytes <= 8 ? bytes : 1), traits};
  if (!is_within_bounds(core_.memory(), at.space, at.buffer, access.bytes, access.writes() && traits.through_pointer) &&
      !check_bounds(access)) {
    return false;
  }
  if ((at.offset & (alignment - 1)) != 0) {
    core_.report({.code = Code::Misaligned,
                  .message = fmt::format("{} needs an address that is a multiple of {} bytes, and offset {} is not",
                                         core_.api(), alignment, at.offset),
                  .first = {core_.here(Pipe::S), access},
                  .memory = at.space});
  }
  if (at.space == Space::GM && kind != AccessKind::Write) {
    yield_if_polling(at);
  } else {
    forget_poll();
  }
  core_.apply_sync_policy([&](SyncPolicy& policy, std::vector<SyncEdge>& edges) {
    if (!access.bytes.empty()) policy.before_scalar(core_.here(Pipe::S), access, edges);
  });

  if (EffectOrder* order = core_.effect_order()) {
    if (kind == AccessKind::Write) order->add_store(at.space, at.data(), bytes);
  } else if (kind == AccessKind::Read) {
    load(at, bytes, access);
  } else {
    store(at, access);
  }
  return true;
}

bool ScalarUnit::check_bounds(ScalarAccess& access) {
  const Access whole{access.space,         access.kind,  access.buffer, Footprint(access.bytes),
                     access.element_bytes, access.traits};
  const Trespass trespass = judge_trespass(core_.memory(), core_.here(Pipe::S), whole, /*moves_whole_blocks=*/false);
  if (trespass.fault) core_.report(*trespass.fault);
  if (!access.writes()) access.bytes = access.bytes.intersection(core_.memory().bounds(access.space, access.buffer));
  return trespass.outcome == Trespass::Outcome::Allowed;
}

void ScalarUnit::yield_if_polling(Place at) {
  const GmLoad load{core_.here(Pipe::S).site, at.data()};
  if (std::exchange(last_load_, load) != load) return;
  Core::spend(kPollWork);
  core_.suspend(Core::Turn::Polled);
}

bool ScalarUnit::is_defined(const ScalarAccess& access) {
  UnsetTag any = kDefinedTag;
  core_.memory().unset(access.space, access.buffer).for_each(access.bytes, [&](ByteRange, UnsetTag tag) {
    any |= tag;
  });
  return any == kDefinedTag;
}

void ScalarUnit::load(Place at, int64_t bytes, const ScalarAccess& access) {
  const Issue issue = core_.stamp(Pipe::S);
  if (!access.bytes.empty()) core_.announce(&Observer::on_scalar, ScalarStep{issue, access, false});
  if (access.bytes.size() != bytes || !is_defined(access)) report_unset(at, bytes, issue, access);
}

void ScalarUnit::report_unset(Place at, int64_t bytes, const Issue& issue, const ScalarAccess& access) {
  core_.flow().begin(issue);
  Party reader{issue, access};
  reader.access->bytes = at.range(bytes);
  Fault fault =
      core_.machine().origins.describe_use(core_.flow().worst_in(at, bytes), reader, "is loaded by the scalar unit");
  // We cannot follow the value through C++ to see whether it matters.
  fault.severity = Severity::Warning;
  core_.report(fault);
}

void ScalarUnit::store(Place at, const ScalarAccess& access) {
  Store store{{core_.stamp(Pipe::S), access, true}, at.data(), {}};
  const auto bytes = static_cast<size_t>(access.bytes.size());
  if (is_defined(access)) {
    if (bytes <= store.before.size()) {
      std::memcpy(store.before.data(), store.at, bytes);
      unsettled_ = store;
      return;
    }
  } else {
    if (access.kind == AccessKind::Atomic) report_unset(at, access.bytes.size(), store.step.issue, access);
    core_.memory().unset(access.space, access.buffer).assign(access.bytes, kDefinedTag);
  }
  core_.announce(&Observer::on_scalar, store.step);
}

void ScalarUnit::announce_store() {
  Store store = *std::exchange(unsettled_, std::nullopt);
  store.step.changed = std::memcmp(store.before.data(), store.at, store.step.access.bytes.size()) != 0;
  if (store.step.changed) forget_poll();
  core_.announce(&Observer::on_scalar, store.step);
}

void ScalarUnit::admit_pointer(uintptr_t address, int64_t bytes, AccessKind kind, bool is_volatile, uint32_t alignment,
                               const void* frame) {
  const Machine& machine = core_.machine();
  const bool in_ub = machine.ub_arena.contains(address);
  if (!in_ub && !machine.gm.owns(address)) {
    // Kernels read constants and library data on the host. A write there could harm the simulator.
    if (kind == AccessKind::Read ? address >= kNullReach : machine.images.contains(address)) return;
  }
  const auto lent = std::find_if(lent_.begin(), lent_.end(), [=](abi::LocalRef ref) { return ref.address == address; });
  const bool through_pointer = lent == lent_.end();
  core_.enter(!through_pointer ? "operator()" : kind == AccessKind::Read ? "pointer load" : "pointer store", frame);
  const CoreMemory& memory = core_.memory();
  const Place at = !in_ub            ? memory.global(address)
                   : through_pointer ? memory.local_pointer(address)
                                     : memory.local(*lent);
  if (!admit(at, bytes, kind, {.through_pointer = through_pointer, .is_volatile = is_volatile}, alignment)) {
    core_.end_block(false);
  }
}

}  // namespace ascsim
