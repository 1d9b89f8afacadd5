#pragma once

#include <boost/container/small_vector.hpp>
#include <optional>
#include <vector>

#include "ascsim/abi/queues.h"
#include "sim/events/observer.h"
#include "sim/isa/sync/flags.h"

namespace ascsim {

// One TQue or TQueBind: a ring of buffers, and the flags (910b) or mutexes (950) that order them (O33 to O37).
class Queue {
 public:
  struct Slot {
    enum class State : uint8_t { Free, InUse, Enqueued };

    abi::QueueTensor tensor;
    State state = State::Free;
    Issue last_call{};
    uint8_t mutex = 0;
    // Set and not yet waited for. A queue of depth 0 keeps both for good.
    std::optional<Flag> forward{};
    std::optional<Flag> reverse{};
    // A FreeTensor that came while the tensor was enqueued. As on the device, DeQue still gives the tensor back.
    std::optional<Issue> early_free{};
  };

  Queue(const ApiCall& call, abi::Route route, int32_t depth, const std::vector<abi::QueueTensor>& buffers);

  abi::QueueTensor allocate(const ApiCall& call);
  bool enqueue(const ApiCall& call, Slot& slot, const abi::Route* route);
  abi::QueueTensor dequeue(const ApiCall& call, const abi::Route* route);
  void dequeue(const ApiCall& call, Slot& slot, const abi::Route* route);
  void free(const ApiCall& call, Slot& slot);
  // Waits for the reverse flags of freed buffers, and gives their ids back.
  void wait_for_freed(const ApiCall& call);
  // The queue's last call: as above, and reports buffers that were never given back.
  void close(const ApiCall& call);

  Slot* slot_of(abi::LocalRef tensor);
  abi::QueueState state() const;

 private:
  SyncEdge reverse_edge() const { return {edge_.to, edge_.from}; }
  SyncEdge forward_edge(const ApiCall& call, const abi::Route* route) const;
  void publish(const ApiCall& call, Slot& slot, std::optional<Flag>& flag, SyncEdge edge) const;
  void await(const ApiCall& call, Slot& slot, std::optional<Flag>& flag, SyncEdge edge) const;
  void report(const ApiCall& call, Fault fault) const;
  void misuse(const ApiCall& call, const Slot& slot, Severity severity, std::string_view what, std::string help) const;
  bool is_in_queue(const Slot& slot) const;
  void leave_queue(const Slot& slot);
  Slot& likeliest_meant();
  void change_state(const ApiCall& call, Slot& slot, Slot::State state);

  SyncEdge edge_;
  int32_t depth_;
  std::vector<Slot> slots_;
  size_t next_slot_ = 0;
  boost::container::small_vector<Slot*, 4> enqueued_;
};

}  // namespace ascsim
