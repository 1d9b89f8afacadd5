// The calls of TPipe and its pools, and what resetting them orders (O39).
#include <functional>

#include "ascsim/abi/copies.h"
#include "ascsim/abi/core.h"
#include "ascsim/abi/matmul.h"
#include "sim/core/core.h"
#include "sim/isa/sync/local_buffers.h"
#include "sim/isa/sync/mutexes.h"
#include "sim/isa/sync/pipe_state.h"

namespace ascsim {
namespace {

// Matmul's loop starts by waiting for these, so a cube core's TPipe keeps them set (O72).
void for_each_standing_flag(const ApiCall& call, const std::function<void(Flags&, Flag)>& visit) {
  constexpr uint8_t kStandingFlags = 3;
  if (!call.core().kind().is_cube) return;
  for (uint8_t id = 0; id < kStandingFlags; ++id) visit(call.state<Flags>(), {Pipe::M, Pipe::MTE1, id});
}

void reserve_standing_flags(const ApiCall& call) {
  for_each_standing_flag(call, [&](Flags& flags, Flag flag) { flags.allocate(call, flag.from, flag.to); });
}

void start_pipe(const ApiCall& call, void* pipe) {
  auto& state = call.state<PipeState>();
  if (state.is_open && state.pipe != pipe) {
    call.fault(Code::QueueMisuse, Severity::Warning, "another TPipe is still alive, and both give out the same UB",
               "call Destroy on the first, or pass it by reference");
  }
  state.empty_all(call);
  state.pipe = pipe;
  reserve_standing_flags(call);
  if (std::exchange(state.is_open, true)) return;
  for_each_standing_flag(call, [&](Flags& flags, Flag flag) { flags.set(call, flag, /*by_queue=*/true); });
}

void drain_copy_pipes(const ApiCall& call) {
  call.barrier(Pipe::MTE2);
  call.barrier(Pipe::MTE3);
}

}  // namespace

void abi::open_pipe(void* pipe) {
  init_soc_state();
  start_pipe(ApiCall("TPipe"), pipe);
}

void abi::reopen_pipe(void* pipe) { start_pipe(ApiCall("TPipe::Init"), pipe); }

void* abi::current_pipe() { return ApiCall("GetTPipePtr").state<PipeState>().pipe; }

void abi::reset_pipe() {
  init_soc_state();
  const ApiCall call("TPipe::Reset");
  call.state<PipeState>().empty_all(call);
  reserve_standing_flags(call);
  if (!call.chip().features.mutexes) return;
  constexpr SyncEdge kEdge{Pipe::V, Pipe::MTE3};
  call.state<Mutexes>().pass_through(call, Pipe::V, 0, /*blocking=*/false, kEdge);
  call.state<Mutexes>().pass_through(call, Pipe::MTE3, 0, /*blocking=*/true, kEdge);
  drain_copy_pipes(call);
}

void abi::destroy_pipe(const char* api, bool barrier) {
  const ApiCall call(api);
  auto& state = call.state<PipeState>();
  state.empty_all(call);
  if (std::exchange(state.is_open, false)) {
    for_each_standing_flag(call, [&](Flags& flags, Flag flag) { flags.wait(call, flag, /*by_queue=*/true); });
  }
  if (barrier) call.barrier_all();
}

abi::PoolHandle abi::init_pool(PoolHandle parent, uint32_t bytes, const PoolHandle* shared_with) {
  return init_pool_at(Position::VecCalc, parent, bytes, shared_with);
}

abi::PoolHandle abi::init_pool_at(Position position, PoolHandle parent, uint32_t bytes, const PoolHandle* shared_with) {
  const ApiCall call("InitBufPool");
  const Memory memory = memory_at_position(call, position);
  auto& state = call.state<PipeState>();
  if (shared_with == nullptr)
    return state.add_pool(state.take(call, PipeState::pool_in(parent, memory), bytes), memory);
  const ByteRange shared = state.pool(call, *shared_with).bytes;
  call.require(bytes <= shared.size(), "{} bytes do not fit in the {} of the pool that they share", bytes,
               shared.size());
  return state.add_pool({shared.begin, shared.begin + round_up_to_block(bytes)}, memory);
}

abi::PoolHandle abi::init_pool_in_tscm(uint32_t bytes, bool is_for_both_cores) {
  const ApiCall call("InitBuffer");
  auto& state = call.state<PipeState>();
  const int64_t shares = is_for_both_cores ? 1 : running_core.sub_block_count;
  state.taken_from_end_of_l1 += shares * bytes;
  const int64_t spare = call.chip().memory_bytes(Space::L1) - state.taken_from_end_of_l1;
  if (spare < 0) {
    call.fault(Code::OutOfBounds, Severity::Error,
               fmt::format("the buffers in TSCM need {} bytes more than L1 holds", -spare), "use smaller tiles",
               Cause::is_full(Space::L1));
  }
  const int64_t start = std::max<int64_t>(spare, 0) + running_core.sub_block_index % shares * bytes;
  return state.add_pool({start, start + bytes}, Memory::L1);
}

uintptr_t abi::matmul::shared_buffer(Memory memory, uint32_t bytes) {
  const ApiCall call("Matmul");
  auto& state = call.state<PipeState>();
  const PoolHandle pool = PipeState::pool_in(kPipePool, memory);
  const int64_t next = state.pool(call, pool).next;
  const int64_t start = state.matmul_starts.try_emplace(memory, next).first->second;
  if (start + bytes > next)
    state.add_buffer(call, pool, state.take(call, pool, static_cast<uint32_t>(start + bytes - next)));
  return start_of(memory) + start;
}

void abi::limit_pool(PoolHandle pool, uint32_t buffers) {
  const ApiCall call("InitBufPool");
  call.state<PipeState>().pool(call, pool).most_buffers = buffers;
}

void abi::reset_pool(PoolHandle pool) {
  const ApiCall call("TBufPool::Reset");
  if (pool != kUndeclaredPool) call.state<PipeState>().empty(call, pool);
  if (call.chip().features.mutexes) drain_copy_pipes(call);
  call.core().issue(SyncOp(SyncKind::PoolReset, Pipe::S));
}

abi::QueueTensor abi::init_buffer(PoolHandle pool, Position position, uint32_t bytes) {
  const ApiCall call("InitBuffer");
  pool = PipeState::pool_in(pool, memory_at_position(call, position));
  auto& state = call.state<PipeState>();
  return state.add_buffer(call, pool, state.take(call, pool, bytes));
}

abi::QueueTensor abi::rest_of_ub() {
  const ApiCall call("PopStackBuffer");
  const int64_t begin = round_up_to_block(call.free_ub().offset);
  const int64_t end = call.chip().ub_bytes() - call.chip().features.cube_message_bytes;
  call.core().memory().stack_begin = std::min(call.core().memory().stack_begin, begin);
  return {{call.core().memory().ub_address() + begin, 0}, static_cast<uint32_t>(std::max<int64_t>(end - begin, 0))};
}

}  // namespace ascsim
