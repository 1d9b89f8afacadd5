#include "sim/core/scalar_unit.h"

#include <fmt/core.h>

#include <cstring>
#include <utility>

#include "sim/core/core.h"
#include "sim/core/flag_turns.h"
#include "sim/core/lane_trace.h"
#include "sim/core/schedules/reverser.h"
#include "sim/memory/memory_limits.h"
#include "sim/memory/overruns.h"

namespace ascsim {
namespace {

constexpr int64_t kPollWork = 256;
constexpr uintptr_t kSsbufferReach = uintptr_t{1} << 18;
constexpr uintptr_t kNullPageBytes = uintptr_t{1} << 16;

}  // namespace

void ScalarUnit::reset() {
  unsettled_.reset();
  threads_ = nullptr;
  function_ = nullptr;
  lent_ = {};
  next_lent_ = 0;
  stack_copies_.reset();
  forget_poll();
}

bool ScalarUnit::admit(Place at, int64_t bytes, AccessKind kind, AccessTraits traits, uint32_t alignment) {
  settle();
  Core::spend(kAccessWork);
  if ((core_.kind().is_cube || at.space > Space::Register) && !is_reachable(at.space)) [[unlikely]]
    return false;
  ScalarAccess access{at.space, kind, at.buffer, at.range(bytes), element_bytes_of(bytes), traits};
  if (!is_within_bounds(core_.memory(), at.space, at.buffer, access.bytes, access.writes() && traits.through_pointer) &&
      !check_bounds(access)) {
    return false;
  }
  if (access.bytes.end > at.limit) [[unlikely]]
    check_overrun(at, access);
  if ((at.offset & (alignment - 1)) != 0) {
    core_.report({.code = Code::Misaligned,
                  .message = fmt::format("{} needs an address that is a multiple of {} bytes, and offset {} is not",
                                         core_.api(), alignment, at.offset),
                  .first = {core_.here(pipe()), access},
                  .memory = at.space,
                  .cause = misaligned_at(at)});
    return false;
  }
  // A SIMT call that was put off may run while a later register function is being recorded.
  if (function_ != nullptr && threads_ == nullptr && at.space == Space::UB) {
    give_to_function(at, bytes, access);
    return true;
  }
  if (running.lane != nullptr) running.lane->add_access(core_.here(Pipe::V).site, access, alignment);
  if (core_.pass().reverser != nullptr) wait_for_turn(access);
  if (access.writes() && at.space == Space::GM && threads_ == nullptr) {
    core_.states().get<FlagTurns>().before_store(core_, at.buffer, access.bytes);
  }
  // A thread's plain loads are cached, so only the others can see a flag change.
  const bool may_poll = threads_ == nullptr ? at.space == Space::GM || at.space == Space::SSBuffer
                                            : traits.is_volatile || traits.bypasses_cache;
  if (may_poll && kind != AccessKind::Write) {
    yield_if_polling(at);
  } else {
    forget_poll();
  }
  if (threads_ == nullptr) {
    core_.apply_sync_policy([&](SyncPolicy& policy, std::vector<SyncEdge>& edges) {
      if (!access.bytes.empty()) policy.before_scalar(core_.here(Pipe::S), access, edges);
    });
    EffectOrder* order = core_.effect_order();
    if (order != nullptr) order->add_scalar(core_.here(Pipe::S).site, kind, at, bytes);
  }
  if (kind == AccessKind::Read) {
    load(at, bytes, access);
  } else {
    store(at, access);
  }
  return true;
}

// A core passes over accesses to the other kind's memories, as over its calls.
bool ScalarUnit::is_reachable(Space space) {
  if (space == Space::GM || space == Space::SSBuffer) return !core_.skips_call();
  if (core_.kind().is_cube && space > Space::Register) {
    core_.report({.code = Code::BadArgument,
                  .message = fmt::format("{}: the scalar unit cannot reach {}", core_.api(), name_of(space)),
                  .first = {core_.here(Pipe::S)},
                  .memory = space});
  }
  return false;
}

void ScalarUnit::give_to_function(Place at, int64_t bytes, const ScalarAccess& access) {
  function_->take(core_, access);
  if (!core_.pass().gives_verdict()) return;
  if (access.writes()) {
    core_.memory().undefined(Space::UB, access.buffer).assign(access.bytes, kDefinedTag);
  } else if (access.bytes.size() != bytes || !is_defined(access)) {
    report_undefined(at, bytes, core_.here(Pipe::V), access);
  }
}

Issue ScalarUnit::next_issue() { return threads_ == nullptr ? core_.stamp(Pipe::S) : core_.here(Pipe::V); }

void ScalarUnit::announce(const ScalarStep& step) {
  if (threads_ != nullptr) return threads_->record(step);
  core_.announce(&Observer::on_scalar, step);
}

void ScalarUnit::name_thread(Fault& fault) const {
  const std::optional<uint16_t> thread = threads_->running_thread();
  if (!thread || fault.code == Code::Deadlock) return;
  FaultAccess& here = fault.second ? *fault.second : fault.first;
  if (here.issue.site != core_.here(Pipe::V).site) return;
  here.issue.pipe = Pipe::V;
  here.thread = thread;
  fault.message += fmt::format(" (thread {})", *thread);
}

bool ScalarUnit::check_bounds(ScalarAccess& access) {
  const Access whole{access.space,         access.kind,  access.buffer, Footprint(access.bytes),
                     access.element_bytes, access.traits};
  const Trespass trespass = judge_trespass(core_.memory(), core_.here(pipe()), whole, /*moves_whole_blocks=*/false);
  if (trespass.fault) core_.report(*trespass.fault);
  if (!access.writes()) access.bytes = access.bytes.intersection(core_.memory().bounds(access.space, access.buffer));
  return trespass.outcome == Trespass::Outcome::Allowed;
}

void ScalarUnit::check_overrun(Place at, ScalarAccess& access) {
  const CoreMemory& memory = core_.memory();
  if (!access.writes()) {
    access.bytes = access.bytes.intersection(readable_through(memory, at, access.bytes.end));
  } else if (memory.bounds(at.space, at.buffer).contains(access.bytes)) {
    if (const std::optional<Fault> fault = judge_overrun(memory, core_.here(pipe()), at, access)) core_.report(*fault);
  }
}

void ScalarUnit::wait_for_turn(const ScalarAccess& access) {
  Reverser& reverser = *core_.pass().reverser;
  // Waiting must not hide that the code polls.
  const Load last_load = last_load_;
  const Issue issue = core_.here(pipe());
  if (reverser.stops(issue, access, core_.pass().work)) core_.wait_at_turnstile();
  if (threads_ != nullptr && reverser.reverses(Reversal::Scope::Threads)) {
    threads_->wait_for_turn(issue.site, reverser.is_contested(access.space, access.buffer, access.bytes));
  }
  last_load_ = last_load;
}

void ScalarUnit::yield_if_polling(Place at) {
  const Load load{core_.here(pipe()).site, at.data()};
  if (last_load_ == load) {
    Core::spend(kPollWork);
    threads_ == nullptr ? core_.suspend_polling(1) : threads_->yield_to_writers(at.space);
  }
  load_before_ = std::exchange(last_load_, load);
}

bool ScalarUnit::is_defined(const ScalarAccess& access) {
  return !core_.pass().gives_verdict() ||
         core_.memory().undefined(access.space, access.buffer).is_all(access.bytes, kDefinedTag);
}

void ScalarUnit::load(Place at, int64_t bytes, const ScalarAccess& access) {
  const Issue issue = next_issue();
  if (!access.bytes.empty()) announce({issue, access, false});
  // A load past the end of GM has been reported as that.
  const bool strays_in_ub = access.bytes.size() != bytes && access.space != Space::GM;
  if (core_.pass().gives_verdict() &&
      (strays_in_ub || (!access.bytes.empty() && !is_defined(access) && !is_only_copied(at, bytes))))
    report_undefined(at, bytes, issue, access);
}

void ScalarUnit::begin_copy(const void* to, int64_t bytes) {
  if (threads_ == nullptr) stack_copies_.begin_copy(to, bytes, core_.stack());
}

bool ScalarUnit::is_only_copied(Place at, int64_t bytes) {
  if (at.space != Space::GM || !core_.memory().extent(at.space, at.buffer).contains(at.range(bytes))) return false;
  const TagMap& tags = core_.memory().undefined(at.space, at.buffer);
  if (stack_copies_.take(at, bytes, tags)) return true;
  // A loop that copies a struct word by word passes over the padding before each field of 8 bytes.
  return bytes == 4 && at.offset % 8 == 4 && core_.memory().gm().at(at.buffer).is_written_unseen &&
         load_before_ == Load{core_.site(), at.data() - 4} && tags.is_all({at.offset - 4, at.offset}, kDefinedTag);
}

void ScalarUnit::access_stack(uintptr_t address, int64_t bytes, AccessKind kind, const void* frame) {
  if (kind != AccessKind::Read) return stack_copies_.store(address, bytes);
  const std::optional<StackCopies::Run> run = stack_copies_.load(address, bytes);
  if (!run) return;
  const ScalarAccess access{Space::GM, kind, run->source.buffer, run->source.range(run->bytes)};
  if (is_defined(access)) return;
  core_.enter("load from a copy", frame);
  report_undefined(run->source, run->bytes, core_.here(Pipe::S), access);
}

void ScalarUnit::report_undefined(Place at, int64_t bytes, const Issue& issue, const ScalarAccess& access) {
  core_.flow().begin(issue);
  FaultAccess reader{issue, access};
  reader.touched->bytes = at.range(bytes);
  Fault fault = core_.device().origins.describe_use(
      core_.flow().worst_in(at, bytes), reader,
      threads_ == nullptr ? "is loaded by the scalar unit" : "is loaded by a SIMT thread");
  // We cannot follow the value through C++ to see whether it matters.
  fault.severity = Severity::Warning;
  core_.report(fault);
}

void ScalarUnit::store(Place at, const ScalarAccess& access) {
  Store store{{next_issue(), access, true}, at.data(), {}};
  const auto bytes = static_cast<size_t>(access.bytes.size());
  if (is_defined(access)) {
    if (bytes <= store.before.size()) {
      std::memcpy(store.before.data(), store.at, bytes);
      unsettled_ = store;
      return;
    }
  } else {
    if (access.kind == AccessKind::Atomic) report_undefined(at, access.bytes.size(), store.step.issue, access);
    core_.memory().undefined(access.space, access.buffer).assign(access.bytes, kDefinedTag);
  }
  announce(store.step);
}

void ScalarUnit::announce_store() {
  Store store = *std::exchange(unsettled_, std::nullopt);
  store.step.changed = std::memcmp(store.before.data(), store.at, store.step.access.bytes.size()) != 0;
  if (store.step.changed) forget_poll();
  announce(store.step);
}

void ScalarUnit::admit_pointer(uintptr_t address, int64_t bytes, AccessKind kind, bool is_volatile, uint32_t alignment,
                               const void* frame) {
  DeviceState& device = core_.device();
  const bool in_ub = device.ub_arena.contains(address);
  if (in_ub && device.ub_arena.is_in_closed_view(address) && !device.ub_arena.open_views()) [[unlikely]]
    core_.stop_launch(Stop::Reason::Limit, out_of_memory_message());
  if (!in_ub && !device.gm.owns(address)) {
    if (threads_ == nullptr && core_.stack().contains(address)) return access_stack(address, bytes, kind, frame);
    // Kernels read constants and library data on the host. A write there could harm the simulator.
    if (kind == AccessKind::Read ? address >= kNullPageBytes : device.images.contains(address)) return;
    if (core_.device().debug_heap.contains(address, bytes)) return;
  }
  const auto is_lent = [=](abi::LocalRef ref) { return ref.address == address; };
  const auto lent = next_lent_ == 0 ? lent_.end() : std::find_if(lent_.begin(), lent_.end(), is_lent);
  const bool through_pointer = lent == lent_.end();
  core_.enter(!through_pointer ? "operator()" : kind == AccessKind::Read ? "pointer load" : "pointer store", frame);
  const CoreMemory& memory = core_.memory();
  const Place ssbuffer = memory.start_of(Space::SSBuffer);
  const uintptr_t in_ssbuffer = address - reinterpret_cast<uintptr_t>(ssbuffer.base);
  const bool is_shared = in_ub && ssbuffer.base != nullptr && in_ssbuffer < kSsbufferReach;
  // It lands in the cube core's stand-in for UB.
  if (in_ub && !is_shared && core_.kind().is_cube) return;
  const Place at = !in_ub            ? memory.global(address)
                   : is_shared       ? ssbuffer + static_cast<int64_t>(in_ssbuffer)
                   : through_pointer ? memory.local_pointer(address)
                                     : memory.local(*lent);
  if (!admit(at, bytes, kind, {.through_pointer = through_pointer, .is_volatile = is_volatile}, alignment)) {
    core_.end_block(false);
  }
  if (running.threads != nullptr && through_pointer && !is_volatile)
    threads_->learn(address, at, bytes, kind, alignment);
}

}  // namespace ascsim
