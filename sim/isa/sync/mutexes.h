#pragma once

#include <array>
#include <optional>

#include "sim/core/api_call.h"
#include "sim/core/token.h"
#include "sim/events/observer.h"

namespace ascsim {

// The 950's buffer locks. They are granted in program order (O36).
class Mutexes final : public BlockState {
 public:
  static constexpr uint8_t kIds = 28;

  void lock(const ApiCall& call, Pipe pipe, uint8_t id);
  void unlock(const ApiCall& call, Pipe pipe, uint8_t id);
  // A lock and at once an unlock on `pipe`, as part of a queue's `edge`.
  void pass_through(const ApiCall& call, Pipe pipe, uint8_t id, bool blocking, SyncEdge edge);

  uint8_t allocate(const ApiCall& call);
  void release(uint8_t id) { allocated_ &= ~(1U << id); }
  void release_all() { allocated_ = 0; }

  void at_kernel_exit(const ApiCall& call) override;

 private:
  struct State {
    PerPipe<Token> last_unlock{};
    std::optional<Issue> locked;
  };

  SyncOp locking_op(const ApiCall& call, Pipe pipe, uint8_t id);
  void issue_unlocking(const ApiCall& call, SyncOp op);

  std::array<State, kIds> states_{};
  uint32_t allocated_ = 0;
};

}  // namespace ascsim
