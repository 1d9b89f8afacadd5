// TPipe and its pools: who owns which bytes of each memory, and what resetting them orders (O39).
#include <functional>
#include <map>
#include <optional>

#include "ascsim/abi/copies.h"
#include "ascsim/abi/core.h"
#include "ascsim/abi/matmul.h"
#include "sim/core/core.h"
#include "sim/isa/sync/mutexes.h"
#include "sim/isa/sync/queue.h"
#include "sim/isa/sync/task_type.h"

namespace ascsim {
namespace {

constexpr size_t kMostBuffers = 64;

int64_t round_up(int64_t bytes, int64_t multiple) { return (bytes + multiple - 1) / multiple * multiple; }

abi::LocalRef declare_buffer(const ApiCall& call, abi::Memory in, ByteRange bytes, uint32_t slot = 0,
                             uint32_t slots = 1) {
  CoreMemory& memory = call.core().memory();
  const Space space = space_of(in);
  if (const int64_t size = call.chip().memory_bytes(space); bytes.end > size) {
    call.fault(Code::OutOfBounds, Severity::Error,
               fmt::format("the buffers need {} bytes of {}, which holds {}", bytes.end, name_of(space), size),
               "use smaller tiles", Cause::is_full(space));
  }
  const BufferId id = memory.declare({space, bytes, {}, call.core().here(Pipe::S).site, slot, slots});
  const uintptr_t address = memory.address_of(in) + bytes.begin;
  // Kernels pack other fields into the high bits of a pointer to L0C, so only UB has views.
  if (space != Space::UB || memory.extent(space, kNoBuffer).empty()) return {address, id};
  const View whole{space, id};
  const std::optional<uintptr_t> known = memory.views.find(whole);
  return {address + (known ? *known : memory.views.add(whole, call.core().device().ub_arena)), id};
}

class StaticArrays final : public BlockState {
 public:
  std::map<const void*, uintptr_t> addresses;

  int64_t& end_in(const ApiCall& call, abi::Memory memory) {
    return memory == abi::Memory::UB ? call.core().memory().static_end : ends_[space_of(memory)];
  }

 private:
  PerSpace<int64_t> ends_{};
};

class PipeState final : public BlockState {
 public:
  struct Pool {
    ByteRange bytes;
    int64_t next;
    abi::Memory memory = abi::Memory::UB;
    std::vector<BufferId> buffers{};
    std::vector<abi::QueueHandle> queues{};
    size_t most_buffers = SIZE_MAX;  // the `bufIDSize` of a TBufPool
  };

  void* pipe = nullptr;
  bool is_open = false;
  std::map<abi::Memory, int64_t> matmul_starts;
  int64_t taken_from_end_of_l1 = 0;

  // The TPipe has a pool in each memory. Their handles are the memories' numbers.
  static constexpr auto kLastPipePool = static_cast<abi::PoolHandle>(abi::Memory::FB);
  static abi::PoolHandle pool_in(abi::PoolHandle handle, abi::Memory memory) {
    return handle == abi::kPipePool ? static_cast<abi::PoolHandle>(memory) : handle;
  }

  bool has_given_out(abi::Memory memory) const {
    const auto found = pools_.find(pool_in(abi::kPipePool, memory));
    return found != pools_.end() && found->second.next > found->second.bytes.begin;
  }

  Pool& pool(const ApiCall& call, abi::PoolHandle handle) {
    if (handle <= kLastPipePool && !pools_.contains(handle)) {
      const auto memory = static_cast<abi::Memory>(handle);
      const int64_t start = round_up(call.state<StaticArrays>().end_in(call, memory), kBlockBytes);
      pools_.emplace(handle, Pool{{start, INT64_MAX}, start, memory});
    }
    const auto found = pools_.find(handle);
    if (found != pools_.end()) return found->second;
    call.fault(Code::QueueMisuse, Severity::Error, "the pool has had no InitBufPool since the last reset");
    call.core().end_block(false);
  }

  ByteRange take(const ApiCall& call, abi::PoolHandle handle, uint32_t bytes) {
    Pool& from = pool(call, handle);
    const ByteRange taken{from.next, from.next + round_up(bytes, kBlockBytes)};
    from.next = taken.end;
    if (handle == abi::kPipePool) call.core().memory().given_out_end = taken.end;
    if (taken.end > from.bytes.end) {
      call.fault(Code::OutOfBounds, Severity::Error,
                 fmt::format("the buffers need {} bytes of a pool that holds {}", taken.end - from.bytes.begin,
                             from.bytes.size()),
                 "enlarge the pool, or use smaller tiles",
                 {fmt::format("the buffers do not fit in the pool at {} offset {}", name_of(space_of(from.memory)),
                              from.bytes.begin)});
    }
    return taken;
  }

  abi::QueueTensor add_buffer(const ApiCall& call, abi::PoolHandle handle, uint32_t bytes, uint32_t slot,
                              uint32_t slots) {
    const ByteRange taken = take(call, handle, bytes);
    const abi::LocalRef start = declare_buffer(call, pool(call, handle).memory, taken, slot, slots);
    std::vector<BufferId>& buffers = pool(call, handle).buffers;
    buffers.push_back(start.buffer);
    if (const size_t most = pool(call, handle).most_buffers; buffers.size() - 1 == most) {
      call.fault(
          Code::QueueMisuse, Severity::Error,
          fmt::format("the pool has handles for {} buffers, and one more overwrites what lies behind them", most),
          "raise the second template argument of the TBufPool; each buffer of a queue counts");
    } else if (buffers.size() == kMostBuffers + 1) {
      call.fault(Code::QueueMisuse, Severity::Error, fmt::format("a kernel may have at most {} buffers", kMostBuffers));
    }
    return {start, static_cast<uint32_t>(taken.size())};
  }

  abi::PoolHandle add_pool(ByteRange bytes, abi::Memory memory) {
    return pools_.emplace(++last_handle_, Pool{bytes, bytes.begin, memory}).first->first;
  }

  abi::QueueHandle add_queue(Pool& owner, Queue queue) {
    queues_.emplace(++last_handle_, std::move(queue));
    return owner.queues.emplace_back(last_handle_);
  }

  // Null, after a report, for a queue that has no buffers.
  Queue* queue(const ApiCall& call, abi::QueueHandle handle) {
    const auto found = queues_.find(handle);
    if (found != queues_.end()) return &found->second;
    call.fault(Code::QueueMisuse, Severity::Error,
               handle == 0 ? "the queue has had no InitBuffer" : "the queue has had no InitBuffer since the last reset",
               "call InitBuffer for it first", {"a queue has no buffers"});
    return nullptr;
  }

  // Calls use(queue, slot) for the buffer that the tensor came from.
  template <class Use>
  void with_slot(const ApiCall& call, abi::QueueHandle handle, abi::LocalRef tensor, Use&& use) {
    Queue* named = queue(call, handle);
    if (named == nullptr) return;
    if (Queue::Slot* slot = named->slot_of(tensor)) return use(*named, *slot);
    call.fault(Code::QueueMisuse, Severity::Error, "the tensor does not come from this queue",
               "name the queue whose AllocTensor or DeQue gave it");
    // Carrying on with its own queue keeps the one mistake from causing more reports.
    for (auto& [other_handle, other] : queues_) {
      if (Queue::Slot* slot = other.slot_of(tensor)) return use(other, *slot);
    }
  }

  void empty(const ApiCall& call, abi::PoolHandle handle) {
    Pool& emptied = pool(call, handle);
    for (const abi::QueueHandle queue : std::exchange(emptied.queues, {})) queues_.extract(queue).mapped().close(call);
    for (const BufferId buffer : std::exchange(emptied.buffers, {})) call.core().memory().retire(buffer);
    emptied.next = emptied.bytes.begin;
  }

  void empty_all(const ApiCall& call) {
    for (const auto& entry : pools_) empty(call, entry.first);
    pools_.clear();
    matmul_starts.clear();
    taken_from_end_of_l1 = 0;
    call.core().memory().given_out_end = 0;
    call.state<Flags>().release_all();
    if (call.chip().features.mutexes) call.state<Mutexes>().release_all();
  }

 private:
  std::map<abi::PoolHandle, Pool> pools_;
  std::map<abi::QueueHandle, Queue> queues_;
  uint32_t last_handle_ = kLastPipePool;
};

abi::Memory memory_of(const ApiCall& call, abi::Position position) {
  call.state<DeclaredTaskType>().require_its_cores(call);
  if (position == abi::Position::Cube) call.unsupported("buffers at this TPosition");
  const int beyond_ub = static_cast<int>(position) - static_cast<int>(abi::Position::Cube);
  return static_cast<abi::Memory>(std::max(beyond_ub, 0));
}

// Matmul's loop starts by waiting for these, so a cube core's TPipe keeps them set (O72).
void for_each_standing_flag(const ApiCall& call, const std::function<void(Flags&, Flag)>& visit) {
  constexpr uint8_t kStandingFlags = 3;
  if (!call.core().kind().is_cube) return;
  for (uint8_t id = 0; id < kStandingFlags; ++id) visit(call.state<Flags>(), {Pipe::M, Pipe::MTE1, id});
}

void reserve_standing_flags(const ApiCall& call) {
  for_each_standing_flag(call, [&](Flags& flags, Flag flag) { flags.allocate(call, flag.from, flag.to); });
}

void* place_array(const ApiCall& call, abi::Memory memory, const void* key, size_t bytes, size_t alignment) {
  auto& arrays = call.state<StaticArrays>();
  const auto [entry, is_new] = arrays.addresses.try_emplace(key);
  if (is_new) {
    auto& pipe = call.state<PipeState>();
    int64_t& end = arrays.end_in(call, memory);
    // The device lays static arrays out first. One that is met only after InitBuffer goes behind those buffers.
    const bool behind_buffers = pipe.has_given_out(memory);
    const auto size = static_cast<int64_t>(bytes);
    const int64_t start = behind_buffers ? pipe.take(call, PipeState::pool_in(abi::kPipePool, memory), bytes).begin
                                         : round_up(end, std::max<int64_t>(alignment, kBlockBytes));
    if (!behind_buffers) end = start + size;
    if (memory == abi::Memory::UB) {
      // It may be met only after the first SIMT call, though the launch has made room for it.
      CoreMemory& own = call.core().memory();
      own.static_bytes += round_up(size, std::max<int64_t>(alignment, kBlockBytes));
      const auto asked = static_cast<int64_t>(own.static_bytes + call.core().pass().request.dynamic_ub_bytes);
      own.thread_cache_begin = std::max(own.thread_cache_begin, asked);
    }
    entry->second = declare_buffer(call, memory, {start, start + size}).address;
  }
  return reinterpret_cast<void*>(entry->second);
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
  const Memory memory = memory_of(call, position);
  auto& state = call.state<PipeState>();
  if (shared_with == nullptr)
    return state.add_pool(state.take(call, PipeState::pool_in(parent, memory), bytes), memory);
  const ByteRange shared = state.pool(call, *shared_with).bytes;
  call.require(bytes <= shared.size(), "{} bytes do not fit in the {} of the pool that they share", bytes,
               shared.size());
  return state.add_pool({shared.begin, shared.begin + round_up(bytes, kBlockBytes)}, memory);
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
  if (start + bytes > next) state.add_buffer(call, pool, static_cast<uint32_t>(start + bytes - next), 0, 1);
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
  pool = PipeState::pool_in(pool, memory_of(call, position));
  return call.state<PipeState>().add_buffer(call, pool, bytes, 0, 1);
}

abi::QueueHandle abi::init_queue(PoolHandle pool, Route route, int32_t depth, uint32_t buffers, uint32_t bytes) {
  const ApiCall call("InitBuffer");
  if (route.from == Position::GM && route.to == Position::GM) call.unsupported("a queue at TPosition::CO2");
  pool = PipeState::pool_in(pool, memory_of(call, route.to == Position::GM ? route.from : route.to));
  if (!call.require(buffers > 0, "a queue needs at least one buffer")) return 0;
  auto& state = call.state<PipeState>();
  std::vector<QueueTensor> tensors;
  tensors.reserve(buffers);
  for (uint32_t slot = 0; slot < buffers; ++slot) tensors.push_back(state.add_buffer(call, pool, bytes, slot, buffers));
  return state.add_queue(state.pool(call, pool), Queue(call, route, depth, tensors));
}

void abi::check_queue_config(uint32_t buffers, uint32_t promised_buffers, uint32_t bytes, uint32_t promised_bytes) {
  const ApiCall call("InitBuffer");
  const auto compare = [&](const char* what, const char* field, uint32_t given, uint32_t promised, Severity severity) {
    if (promised == 0 || promised == given) return;
    call.fault(Code::BadArgument, severity,
               fmt::format("{} is {}, but the queue's TQueConfig has a {} of {}", what, given, field, promised));
  };
  // The device then never looks past the first buffer. It survives any other mismatch.
  compare("num", "bufferNumber", buffers, promised_buffers,
          promised_buffers == 1 ? Severity::Error : Severity::Warning);
  compare("len", "bufferLen", bytes, promised_bytes, Severity::Warning);
}

abi::QueueTensor abi::allocate_tensor(QueueHandle handle) {
  const ApiCall call("AllocTensor");
  Queue* queue = call.state<PipeState>().queue(call, handle);
  if (queue == nullptr) call.core().end_block(false);
  return queue->allocate(call);
}

bool abi::enqueue(QueueHandle handle, LocalRef tensor, const Route* route) {
  const ApiCall call("EnQue");
  bool enqueued = false;
  call.state<PipeState>().with_slot(
      call, handle, tensor, [&](Queue& queue, Queue::Slot& slot) { enqueued = queue.enqueue(call, slot, route); });
  return enqueued;
}

abi::QueueTensor abi::dequeue(QueueHandle handle, const Route* route) {
  const ApiCall call("DeQue");
  Queue* queue = call.state<PipeState>().queue(call, handle);
  if (queue == nullptr) call.core().end_block(false);
  return queue->dequeue(call, route);
}

void abi::dequeue_in_place(QueueHandle handle, LocalRef tensor) {
  const ApiCall call("DeQue");
  call.state<PipeState>().with_slot(call, handle, tensor,
                                    [&](Queue& queue, Queue::Slot& slot) { queue.dequeue(call, slot, nullptr); });
}

void abi::free_tensor(QueueHandle handle, LocalRef tensor) {
  const ApiCall call("FreeTensor");
  call.state<PipeState>().with_slot(call, handle, tensor,
                                    [&](Queue& queue, Queue::Slot& slot) { queue.free(call, slot); });
}

void abi::free_all_events(QueueHandle handle) {
  const ApiCall call("FreeAllEvent");
  // The device's loop over no buffers does nothing.
  if (handle == 0) return;
  if (Queue* queue = call.state<PipeState>().queue(call, handle)) queue->wait_for_freed(call);
}

abi::QueueState abi::queue_state(QueueHandle handle) {
  const ApiCall call("TQue");
  const Queue* queue = handle == 0 ? nullptr : call.state<PipeState>().queue(call, handle);
  return queue == nullptr ? QueueState{} : queue->state();
}

abi::QueueTensor abi::rest_of_ub() {
  const ApiCall call("PopStackBuffer");
  const int64_t begin = round_up(call.free_ub().offset, kBlockBytes);
  const int64_t end = call.chip().ub_bytes() - call.chip().features.cube_message_bytes;
  call.core().memory().stack_begin = std::min(call.core().memory().stack_begin, begin);
  return {{call.core().memory().ub_address() + begin, 0}, static_cast<uint32_t>(std::max<int64_t>(end - begin, 0))};
}

abi::LocalRef abi::declare_ub(const char* api, uint32_t offset, uint32_t bytes) {
  return declare_local(api, Memory::UB, offset, bytes);
}

abi::LocalRef abi::declare_local(const char* api, Memory memory, uint32_t offset, uint32_t bytes) {
  return declare_buffer(ApiCall(api), memory, {offset, int64_t{offset} + bytes});
}

uint32_t abi::static_ub_end() { return static_end(Memory::UB); }

uint32_t abi::static_end(Memory memory) {
  const ApiCall call("LocalMemAllocator");
  return static_cast<uint32_t>(round_up(call.state<StaticArrays>().end_in(call, memory), kBlockBytes));
}

void* abi::static_ub(const void* key, size_t bytes, size_t alignment) {
  return place_array(ApiCall("__ubuf__ array"), Memory::UB, key, bytes, alignment);
}

void* abi::static_array(Memory memory, const void* key, size_t bytes, size_t alignment) {
  return place_array(ApiCall("static array"), memory, key, bytes, alignment);
}

void* abi::dynamic_ub() {
  const ApiCall call("extern __ubuf__ array");
  return static_ub(&call.core().pass().request, call.core().pass().request.dynamic_ub_bytes, kBlockBytes);
}

}  // namespace ascsim
