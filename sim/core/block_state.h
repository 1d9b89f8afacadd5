#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace ascsim {

class ApiCall;
struct Fault;
struct SyncStep;

// What an API family remembers between calls (modes, queues), without the core having to know of it.
class BlockState {
 public:
  virtual ~BlockState() = default;
  // Called when the kernel returns, to report what it left undone.
  virtual void at_kernel_exit(const ApiCall& /*call*/) {}
  // Adds to a deadlock report what the family knows of a wait that nothing will serve.
  virtual void explain_stuck(const SyncStep& /*wait*/, Fault& /*deadlock*/) const {}
};

class BlockStates {
 public:
  template <class State>
  State& get() {
    const size_t slot = kSlotOf<State>;
    return slot < slots_.size() && slots_[slot] != nullptr ? static_cast<State&>(*slots_[slot]) : add<State>();
  }

  void at_kernel_exit(const ApiCall& call) {
    // By index: one state's check may bring another into being.
    size_t next = 0;
    while (next < in_order_of_use_.size()) in_order_of_use_[next++]->at_kernel_exit(call);
  }

  void explain_stuck(const SyncStep& wait, Fault& deadlock) const {
    for (const auto& state : in_order_of_use_) state->explain_stuck(wait, deadlock);
  }

  void clear() {
    slots_.clear();
    in_order_of_use_.clear();
  }

 private:
  // Types get their numbers before main(), so nothing changes while kernels run.
  static size_t next_slot() {
    static size_t count = 0;
    return count++;
  }
  template <class State>
  static inline const size_t kSlotOf = next_slot();

  template <class State>
  [[gnu::noinline]] State& add() {
    const size_t slot = kSlotOf<State>;
    if (slot >= slots_.size()) slots_.resize(slot + 1);
    slots_[slot] = in_order_of_use_.emplace_back(std::make_unique<State>()).get();
    return static_cast<State&>(*slots_[slot]);
  }

  std::vector<BlockState*> slots_;
  std::vector<std::unique_ptr<BlockState>> in_order_of_use_;
};

}  // namespace ascsim
