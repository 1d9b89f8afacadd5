#include "sim/isa/sync/flags.h"

#include <bit>

#include "ascsim/abi/operand_watch.h"
#include "sim/core/core.h"
#include "sim/isa/sync/edited_syncs.h"

namespace ascsim {
namespace {

// The device compiler takes these for the flags that it inserts.
constexpr uint8_t kFirstReservedId = 6;

SyncOp flag_op(Flag flag, Pipe pipe, bool by_queue) {
  SyncOp op(SyncKind::Flag, pipe);
  op.step.from = flag.from;
  op.step.to = flag.to;
  op.step.id = flag.id;
  op.step.by_queue = by_queue;
  return op;
}

// Empty for a pair that is no flag of this core.
std::optional<Flag> flag_of(const ApiCall& call, abi::PipePair pair, int32_t id) {
  const std::optional<Pipe> from = pipe_named(call, pair.from);
  const std::optional<Pipe> to = pipe_named(call, pair.to);
  if (!from || !to || from == to) return std::nullopt;
  return Flag{*from, *to, static_cast<uint8_t>(id & (Flags::kIds - 1))};
}

bool exists(const Core& core, Flag flag) {
  return core.kind().pipes[flag.from] && core.kind().pipes[flag.to] && !core.skips_call();
}

void check_id(const ApiCall& call, Flag flag, int32_t id) {
  if (static_cast<uint32_t>(id) == UINT32_MAX / UINT8_MAX * abi::kUndefinedByte) {
    call.fault(Code::Uninitialised, Severity::Error,
               "the event id comes from a variable or member that was never given a value",
               "initialise it; on the device it holds whatever the stack held, and may name a flag that is in use");
  } else if (id != flag.id) {
    call.fault(Code::FlagMisuse, Severity::Error,
               fmt::format("event id {} does not exist, and the hardware takes it for {}", id, flag.id),
               "use an id from 0 to 7", misuse_of(flag));
  } else if (id >= kFirstReservedId && call.core().pass().sync_policy != nullptr && !call.core().kind().is_cube &&
             !call.state<Flags>().is_allocated(flag)) {
    call.fault(Code::FlagMisuse, Severity::Warning,
               fmt::format("event id {} may collide with the flags that auto-sync inserts", id),
               "use an id from 0 to 5", misuse_of(flag));
  }
}

void named_barrier(const ApiCall& call, Pipe pipe) {
  if (call.core().kind().ordered_pipes[pipe] || is_edited_out(call, {SyncCall::Kind::Barrier, pipe, pipe})) return;
  call.barrier(pipe);
}

}  // namespace

std::optional<Pipe> pipe_named(const ApiCall& call, abi::PipeName name) {
  using abi::PipeName;
  if (name == PipeName::Cube || name == PipeName::All) return std::nullopt;
  const Pipe pipe = name == PipeName::M      ? Pipe::M
                    : name == PipeName::MTE1 ? Pipe::MTE1
                    : name == PipeName::FIX  ? Pipe::FIX
                                             : static_cast<Pipe>(name);
  return call.core().kind().pipes[pipe] ? std::optional(pipe) : std::nullopt;
}

std::string Flag::name() const { return fmt::format("{}_{} {}", name_of(from), name_of(to), id); }

void issue_flag_pair(const ApiCall& call, Pipe from, Pipe to) {
  auto& flags = call.state<Flags>();
  const Flag flag{from, to, flags.lowest_free_id(call, from, to)};
  flags.set(call, flag);
  flags.wait(call, flag);
}

Cause misuse_of(Flag flag) { return {fmt::format("flag {} is misused", flag.name())}; }

Cause misuse_of_queue(BufferId first_slot) { return {"has its calls out of turn", first_slot}; }

// For a flag that is up.
Cause Flags::cause_of_set(Flag flag) const {
  const BufferId queue = state_of(flag).unpaired.back().queue;
  return queue == kNoBuffer ? misuse_of(flag) : misuse_of_queue(queue);
}

Flags::Unpaired Flags::State::take_oldest() {
  Unpaired oldest = std::move(unpaired.front());
  unpaired.erase(unpaired.begin());
  return oldest;
}

void Flags::set(const ApiCall& call, Flag flag, bool by_queue, BufferId queue) {
  Core& core = call.core();
  if (!exists(core, flag)) return;
  State& state = state_of(flag);
  const Issue here = core.here(flag.from);
  SyncOp op = flag_op(flag, flag.from, by_queue);
  if (state.is_awaited()) {
    Unpaired wait = state.take_oldest();
    core.report({.code = Code::FlagMisuse,
                 .severity = Severity::Warning,
                 .message = fmt::format("flag {} is waited for before it is set", flag.name()),
                 .first = {wait.issue, std::nullopt, "waits here"},
                 .second = FaultAccess{here, std::nullopt, "sets it only here"},
                 .help = "this works, but is often a loop that is off by one; set the flag first",
                 .cause = misuse_of(flag)});
    op.signal(std::move(wait.token));
  } else {
    if (state.is_up()) {
      core.report({.code = Code::FlagMisuse,
                   .message = fmt::format("flag {} is set again before it has been waited for", flag.name()),
                   .first = {state.unpaired.back().issue, std::nullopt, "sets it here"},
                   .second = FaultAccess{here, std::nullopt, "sets it again here"},
                   .help = "wait in between, or take a second id with AllocEventID",
                   .cause = cause_of_set(flag)});
    }
    op.signal(core.device().tokens.make());
    state.waits_lead = false;
    state.unpaired.push_back({op.signals, here, queue});
  }
  state.last_set = here.site;
  core.issue(std::move(op));
}

void Flags::wait(const ApiCall& call, Flag flag, bool by_queue) {
  Core& core = call.core();
  if (!exists(core, flag)) return;
  State& state = state_of(flag);
  SyncOp op = flag_op(flag, flag.to, by_queue);
  if (state.is_up()) {
    op.wait_for(state.take_oldest().token);
    state.last_wait = core.here(flag.to).site;
  } else {
    op.wait_for(core.device().tokens.make());
    state.waits_lead = true;
    state.unpaired.push_back({op.waits.back(), core.here(flag.to)});
  }
  core.issue(std::move(op));
}

uint8_t Flags::lowest_free_id(const ApiCall& call, Pipe from, Pipe to) const {
  const int id = std::countr_one(allocated_[from][to]);
  if (id < kIds) return static_cast<uint8_t>(id);
  call.fault(Code::FlagMisuse, Severity::Error,
             fmt::format("all {} ids of {}_{} are taken", kIds, name_of(from), name_of(to)),
             "release ids with ReleaseEventID, or those of freed queue buffers with FreeAllEvent",
             state_of({from, to, 0}).is_up() ? cause_of_set({from, to, 0}) : misuse_of({from, to, 0}));
  return 0;
}

Flag Flags::allocate(const ApiCall& call, Pipe from, Pipe to) {
  const Flag flag{from, to, lowest_free_id(call, from, to)};
  if (exists(call.core(), flag)) allocated_[from][to] |= 1U << flag.id;
  return flag;
}

template <class Visit>
void Flags::for_each_raised(Visit&& visit) const {
  for (const Pipe from : kPipes) {
    for (const Pipe to : kPipes) {
      for (uint8_t id = 0; states_[from][to] && id < kIds; ++id) {
        const State& state = state_of({from, to, id});
        if (state.is_up()) visit(Flag{from, to, id}, state.unpaired.back().issue);
      }
    }
  }
}

void Flags::at_kernel_exit(const ApiCall& call) {
  for_each_raised([&](Flag flag, const Issue& set) {
    call.core().report({.code = Code::FlagMisuse,
                        .message = fmt::format("flag {} is still set when the kernel ends", flag.name()),
                        .first = {set, std::nullopt, "sets it here"},
                        .notes = {{"it survives into the next kernel, and releases one of its waits early"}},
                        .help = "wait for it before the kernel ends",
                        .cause = cause_of_set(flag)});
  });
}

void Flags::explain_stuck(const SyncStep& wait, Fault& deadlock) const {
  if (wait.kind != SyncKind::Flag) return;
  const Flag flag{wait.from, wait.to, wait.id};
  const State& state = state_of(flag);
  if (state.last_set == kNoSite) {
    deadlock.notes.push_back({fmt::format("this block has never set {}", flag.name())});
  } else {
    deadlock.notes.push_back({fmt::format("{} was last set here", flag.name()), state.last_set});
    deadlock.notes.push_back({"and this wait took that set", state.last_wait});
  }
  for_each_raised([&](Flag other, const Issue& set) {
    const bool reversed = other.from == flag.to && other.to == flag.from;
    if (reversed || (other.from == flag.from && other.to == flag.to)) {
      deadlock.notes.push_back({fmt::format("{} is set here, and nothing has waited for it", other.name()), set.site});
    }
  });
  deadlock.help = fmt::format(
      "every path to this wait needs a SetFlag<HardEvent::{0}_{1}>({2}) of its own before it, after "
      "the work on {0} that it guards",
      name_of(flag.from), name_of(flag.to), flag.id);
}

void abi::set_flag(PipePair pair, int32_t id) {
  const ApiCall call("SetFlag");
  if (pair.from == pair.to && (pair.to == PipeName::V || pair.to == PipeName::FIX)) {
    if (const std::optional<Pipe> own = pipe_named(call, pair.to)) named_barrier(call, *own);
    return;
  }
  if (const std::optional<Flag> flag = flag_of(call, pair, id)) {
    if (is_edited_out(call, {SyncCall::Kind::Set, flag->from, flag->to, flag->id})) return;
    check_id(call, *flag, id);
    call.state<Flags>().set(call, *flag);
  }
}

void abi::wait_flag(PipePair pair, int32_t id) {
  const ApiCall call("WaitFlag");
  const std::optional<Flag> flag = flag_of(call, pair, id);
  if (!flag || is_edited_out(call, {SyncCall::Kind::Wait, flag->from, flag->to, flag->id})) return;
  if (id != flag->id) check_id(call, *flag, id);
  call.state<Flags>().wait(call, *flag);
}

int8_t abi::fetch_event_id(PipePair pair) {
  const ApiCall call("FetchEventID");
  const std::optional<Flag> flag = flag_of(call, pair, 0);
  return static_cast<int8_t>(flag ? call.state<Flags>().lowest_free_id(call, flag->from, flag->to) : 0);
}

int8_t abi::allocate_event_id(PipePair pair) {
  const ApiCall call("AllocEventID");
  const std::optional<Flag> flag = flag_of(call, pair, 0);
  return static_cast<int8_t>(flag ? call.state<Flags>().allocate(call, flag->from, flag->to).id : 0);
}

void abi::release_event_id(PipePair pair, int32_t id) {
  const ApiCall call("ReleaseEventID");
  const std::optional<Flag> flag = flag_of(call, pair, id);
  if (!flag) return;
  auto& flags = call.state<Flags>();
  if (id != flag->id) return check_id(call, *flag, id);
  if (!flags.is_allocated(*flag)) {
    call.fault(Code::FlagMisuse, Severity::Warning, fmt::format("the id of flag {} is not allocated", flag->name()),
               "release each id once, to the pair that AllocEventID took it from", misuse_of(*flag));
  }
  flags.release(*flag);
}

void abi::pipe_barrier(PipeName pipe) {
  const ApiCall call("PipeBarrier");
  if (pipe == PipeName::All) {
    if (!is_edited_out(call, {SyncCall::Kind::BarrierAll})) call.barrier_all();
  } else if (pipe == PipeName::S) {
    call.fault(Code::BadArgument, call.chip().features.scalar_barrier_is_error ? Severity::Error : Severity::Warning,
               "PIPE_S is not supported, and orders nothing",
               "remove it: the scalar unit is always in order with itself");
  } else if (const std::optional<Pipe> own = pipe_named(call, pipe)) {
    named_barrier(call, *own);
  }
}

void abi::store_barrier(bool ub, bool gm) {
  const ApiCall call("DataSyncBarrier");
  SyncOp op(SyncKind::StoreBarrier, Pipe::S);
  op.step.covers_ub = ub;
  op.step.covers_gm = gm;
  call.core().issue(std::move(op));
}

}  // namespace ascsim
