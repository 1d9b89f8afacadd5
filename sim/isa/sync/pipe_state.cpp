#include "sim/isa/sync/pipe_state.h"

#include <utility>

#include "sim/core/core.h"
#include "sim/isa/sync/local_buffers.h"
#include "sim/isa/sync/mutexes.h"

namespace ascsim {
namespace {

constexpr size_t kMostBuffers = 64;

}  // namespace

PipeState::Pool& PipeState::pool(const ApiCall& call, abi::PoolHandle handle) {
  if (handle <= kLastPipePool && !pools_.contains(handle)) {
    const auto memory = static_cast<abi::Memory>(handle);
    const int64_t start = round_up_to_block(call.state<StaticArrays>().end_in(call, memory));
    pools_.emplace(handle, Pool{{start, INT64_MAX}, start, memory});
  }
  const auto found = pools_.find(handle);
  if (found != pools_.end()) return found->second;
  call.fault(Code::QueueMisuse, Severity::Error, "the pool has had no InitBufPool since the last reset");
  call.core().end_block(false);
}

ByteRange PipeState::take(const ApiCall& call, abi::PoolHandle handle, uint32_t bytes) {
  Pool& from = pool(call, handle);
  const ByteRange taken{from.next, from.next + round_up_to_block(bytes)};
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

abi::QueueTensor PipeState::add_buffer(const ApiCall& call, abi::PoolHandle handle, ByteRange bytes, uint32_t slot,
                                       uint32_t slots) {
  const abi::LocalRef start = declare_buffer(call, pool(call, handle).memory, bytes, slot, slots);
  std::vector<BufferId>& buffers = pool(call, handle).buffers;
  buffers.push_back(start.buffer);
  if (const size_t most = pool(call, handle).most_buffers; buffers.size() - 1 == most) {
    call.fault(Code::QueueMisuse, Severity::Error,
               fmt::format("the pool has handles for {} buffers, and one more overwrites what lies behind them", most),
               "raise the second template argument of the TBufPool; each buffer of a queue counts");
  } else if (buffers.size() == kMostBuffers + 1) {
    call.fault(Code::QueueMisuse, Severity::Error, fmt::format("a kernel may have at most {} buffers", kMostBuffers));
  }
  return {start, static_cast<uint32_t>(bytes.size())};
}

void PipeState::empty(const ApiCall& call, abi::PoolHandle handle) {
  Pool& emptied = pool(call, handle);
  for (const abi::QueueHandle queue : std::exchange(emptied.queues, {})) queues_.extract(queue).mapped().close(call);
  for (const BufferId buffer : std::exchange(emptied.buffers, {})) call.core().memory().retire(buffer);
  emptied.next = emptied.bytes.begin;
}

void PipeState::empty_all(const ApiCall& call) {
  for (const auto& entry : pools_) empty(call, entry.first);
  pools_.clear();
  matmul_starts.clear();
  taken_from_end_of_l1 = 0;
  call.core().memory().given_out_end = 0;
  call.state<Flags>().release_all();
  if (call.chip().features.mutexes) call.state<Mutexes>().release_all();
}

void PipeState::report_no_buffers(const ApiCall& call, abi::QueueHandle handle) {
  call.fault(Code::QueueMisuse, Severity::Error,
             handle == 0 ? "the queue has had no InitBuffer" : "the queue has had no InitBuffer since the last reset",
             "call InitBuffer for it first", {"a queue has no buffers"});
}

}  // namespace ascsim
