// The calls of TQue and TQueBind, each passed on to the queue that its handle names.
#include <functional>
#include <vector>

#include "ascsim/abi/queues.h"
#include "sim/core/core.h"
#include "sim/isa/sync/local_buffers.h"
#include "sim/isa/sync/pipe_state.h"

namespace ascsim {
namespace {

abi::QueueHandle make_queue(const ApiCall& call, abi::PoolHandle pool, abi::Route route, int32_t depth,
                            uint32_t buffers, const std::function<ByteRange(abi::PoolHandle, uint32_t slot)>& place) {
  using abi::Position;
  if (route.from == Position::GM && route.to == Position::GM) call.unsupported("a queue at TPosition::CO2");
  pool = PipeState::pool_in(pool, memory_at_position(call, route.to == Position::GM ? route.from : route.to));
  if (!call.require(buffers > 0, "a queue needs at least one buffer")) return 0;
  auto& state = call.state<PipeState>();
  std::vector<abi::QueueTensor> tensors;
  tensors.reserve(buffers);
  for (uint32_t slot = 0; slot < buffers; ++slot) {
    tensors.push_back(state.add_buffer(call, pool, place(pool, slot), slot, buffers));
  }
  return state.add_queue(state.pool(call, pool), Queue(call, route, depth, tensors));
}

}  // namespace

abi::QueueHandle abi::init_queue(PoolHandle pool, Route route, int32_t depth, uint32_t buffers, uint32_t bytes) {
  const ApiCall call("InitBuffer");
  return make_queue(call, pool, route, depth, buffers, [&](PoolHandle from, uint32_t /*slot*/) {
    return call.state<PipeState>().take(call, from, bytes);
  });
}

abi::QueueHandle abi::init_queue_at(Route route, int32_t depth, const ChosenBytes* buffers, uint32_t count) {
  return make_queue(ApiCall("InitBuffer"), kPipePool, route, depth, count, [&](PoolHandle /*from*/, uint32_t slot) {
    return ByteRange{buffers[slot].offset, int64_t{buffers[slot].offset} + buffers[slot].bytes};
  });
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

}  // namespace ascsim
