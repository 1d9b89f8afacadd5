#include "sim/isa/sync/mutexes.h"

#include <bit>

#include "sim/core/core.h"
#include "sim/isa/sync/edited_syncs.h"
#include "sim/isa/sync/flags.h"

namespace ascsim {
namespace {

Cause misuse_of_mutex(uint32_t id) { return {fmt::format("mutex {} is misused", id)}; }

bool is_usable(const ApiCall& call, uint32_t id) {
  if (!call.require(call.chip().features.mutexes, "mutexes exist only on the 950")) return false;
  if (id < Mutexes::kIds) return true;
  call.fault(Code::FlagMisuse, Severity::Error, fmt::format("mutex {} is reserved or does not exist", id),
             "use an id from 0 to 27", misuse_of_mutex(id));
  return false;
}

SyncOp mutex_op(Pipe pipe, uint8_t id) {
  SyncOp op(SyncKind::Mutex, pipe);
  op.step.from = op.step.to = pipe;
  op.step.id = id;
  return op;
}

}  // namespace

SyncOp Mutexes::locking_op(const ApiCall& call, Pipe pipe, uint8_t id) {
  const State& state = states_[id];
  if (state.locked) {
    call.core().report({.code = Code::FlagMisuse,
                        .message = fmt::format("mutex {} is locked again before it has been unlocked", id),
                        .first = {*state.locked, std::nullopt, "locks it here"},
                        .second = FaultAccess{call.core().here(pipe), std::nullopt, "locks it again here"},
                        .help = "unlock it first, or take another id with AllocMutexID",
                        .cause = misuse_of_mutex(id)});
  }
  SyncOp op = mutex_op(pipe, id);
  for (const Pipe other : kPipes) {
    if (other != pipe && state.last_unlock[other]) op.wait_for(state.last_unlock[other]);
  }
  return op;
}

void Mutexes::issue_unlocking(const ApiCall& call, SyncOp op) {
  op.signal(states_[op.step.id].last_unlock[op.step.issue.pipe] = call.core().device().tokens.make());
  call.core().issue(std::move(op));
}

void Mutexes::lock(const ApiCall& call, Pipe pipe, uint8_t id) {
  SyncOp op = locking_op(call, pipe, id);
  states_[id].locked = call.core().here(pipe);
  call.core().issue(std::move(op));
}

void Mutexes::unlock(const ApiCall& call, Pipe pipe, uint8_t id) {
  const std::optional<Issue> locked = std::exchange(states_[id].locked, std::nullopt);
  if (!locked) {
    call.fault(Code::FlagMisuse, Severity::Error, fmt::format("mutex {} is not locked", id),
               "lock it first, on the same pipe", misuse_of_mutex(id));
  } else if (locked->pipe != pipe) {
    call.core().report({.code = Code::FlagMisuse,
                        .message = fmt::format("mutex {} is locked on pipe {} but unlocked on pipe {}", id,
                                               name_of(locked->pipe), name_of(pipe)),
                        .first = {*locked, std::nullopt, "locks it here"},
                        .second = FaultAccess{call.core().here(pipe), std::nullopt, "unlocks it here"},
                        .help = "name the same pipe in both calls",
                        .cause = misuse_of_mutex(id)});
  }
  issue_unlocking(call, mutex_op(pipe, id));
}

void Mutexes::pass_through(const ApiCall& call, Pipe pipe, uint8_t id, bool blocking, SyncEdge edge) {
  if (!call.core().kind().pipes[edge.from] || !call.core().kind().pipes[edge.to]) return;
  SyncOp op = locking_op(call, pipe, id);
  op.step.waits_hold_pipe = blocking;
  op.step.from = edge.from;
  op.step.to = edge.to;
  op.step.by_queue = true;
  issue_unlocking(call, std::move(op));
}

uint8_t Mutexes::allocate(const ApiCall& call) {
  const int id = std::countr_one(allocated_);
  if (id >= kIds) {
    call.fault(Code::FlagMisuse, Severity::Error, fmt::format("all {} mutex ids are taken", kIds),
               "each buffer of a queue takes one: use fewer, or a TBuf", misuse_of_mutex(0));
    return 0;
  }
  allocated_ |= 1U << id;
  return static_cast<uint8_t>(id);
}

void Mutexes::at_kernel_exit(const ApiCall& call) {
  for (uint8_t id = 0; id < kIds; ++id) {
    if (!states_[id].locked) continue;
    call.core().report({.code = Code::FlagMisuse,
                        .message = fmt::format("mutex {} is still locked when the kernel ends", id),
                        .first = {*states_[id].locked, std::nullopt, "locks it here"},
                        .help = "unlock it on the same pipe",
                        .cause = misuse_of_mutex(id)});
  }
}

void abi::lock_mutex(PipeName pipe, uint32_t id) {
  const ApiCall call("Mutex::Lock");
  const std::optional<Pipe> own = pipe_named(call, pipe);
  if (!is_usable(call, id) || !own) return;
  if (is_edited_out(call, {SyncCall::Kind::Lock, *own, *own, static_cast<uint8_t>(id)})) return;
  call.state<Mutexes>().lock(call, *own, id);
}

void abi::unlock_mutex(PipeName pipe, uint32_t id) {
  const ApiCall call("Mutex::Unlock");
  const std::optional<Pipe> own = pipe_named(call, pipe);
  if (!is_usable(call, id) || !own) return;
  if (is_edited_out(call, {SyncCall::Kind::Unlock, *own, *own, static_cast<uint8_t>(id)})) return;
  call.state<Mutexes>().unlock(call, *own, id);
}

uint8_t abi::allocate_mutex_id() {
  const ApiCall call("AllocMutexID");
  return is_usable(call, 0) ? call.state<Mutexes>().allocate(call) : 0;
}

void abi::release_mutex_id(uint32_t id) {
  const ApiCall call("ReleaseMutexID");
  if (is_usable(call, id)) call.state<Mutexes>().release(id);
}

}  // namespace ascsim
