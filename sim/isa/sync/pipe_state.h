// What a block's TPipe has given out: its pools, their buffers and their queues.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "ascsim/abi/queues.h"
#include "sim/core/api_call.h"
#include "sim/isa/sync/queue.h"

namespace ascsim {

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

  Pool& pool(const ApiCall& call, abi::PoolHandle handle);
  ByteRange take(const ApiCall& call, abi::PoolHandle handle, uint32_t bytes);
  // The bytes come from take(), unless the kernel has chosen them.
  abi::QueueTensor add_buffer(const ApiCall& call, abi::PoolHandle handle, ByteRange bytes, uint32_t slot = 0,
                              uint32_t slots = 1);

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
    report_no_buffers(call, handle);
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

  void empty(const ApiCall& call, abi::PoolHandle handle);
  void empty_all(const ApiCall& call);

 private:
  static void report_no_buffers(const ApiCall& call, abi::QueueHandle handle);

  std::map<abi::PoolHandle, Pool> pools_;
  std::map<abi::QueueHandle, Queue> queues_;
  uint32_t last_handle_ = kLastPipePool;
};

}  // namespace ascsim
