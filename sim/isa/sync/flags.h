#pragma once

#include <array>
#include <boost/container/small_vector.hpp>
#include <memory>
#include <optional>
#include <string>

#include "ascsim/abi/sync.h"
#include "sim/core/api_call.h"
#include "sim/core/token.h"

namespace ascsim {

struct Flag {
  Pipe from;
  Pipe to;
  uint8_t id;

  std::string name() const;
};

// Empty for a pipe that the calling core lacks, and for PIPE_ALL.
std::optional<Pipe> pipe_named(const ApiCall& call, abi::PipeName name);

// A set and its wait, as composite APIs hide them. The pair takes its id as FetchEventID does.
void issue_flag_pair(const ApiCall& call, Pipe from, Pipe to);

// One slip with a flag shows at several of its calls.
Cause misuse_of(Flag flag);
Cause misuse_of_queue(BufferId first_slot);

// One core's flags and the pool of their ids. Sets and waits pair up in program order (O11). Those of a pipe
// that the core lacks do nothing (O72).
class Flags final : public BlockState {
 public:
  static constexpr uint8_t kIds = 8;

  // `queue` is the first buffer of the queue that is to blame if the flag is never waited for.
  void set(const ApiCall& call, Flag flag, bool by_queue = false, BufferId queue = kNoBuffer);
  void wait(const ApiCall& call, Flag flag, bool by_queue = false);

  uint8_t lowest_free_id(const ApiCall& call, Pipe from, Pipe to) const;
  Flag allocate(const ApiCall& call, Pipe from, Pipe to);
  bool is_allocated(Flag flag) const { return (allocated_[flag.from][flag.to] >> flag.id & 1) != 0; }
  void release(Flag flag) { allocated_[flag.from][flag.to] &= ~(1U << flag.id); }
  void release_all() { allocated_ = {}; }

  void at_kernel_exit(const ApiCall& call) override;
  void explain_stuck(const SyncStep& wait, Fault& deadlock) const override;

 private:
  struct Unpaired {
    Token token;
    Issue issue;
    BufferId queue = kNoBuffer;
  };

  struct State {
    boost::container::small_vector<Unpaired, 1> unpaired;  // all sets, or all waits
    bool waits_lead = false;
    SiteId last_set = kNoSite;
    SiteId last_wait = kNoSite;

    bool is_up() const { return !unpaired.empty() && !waits_lead; }
    bool is_awaited() const { return !unpaired.empty() && waits_lead; }
    Unpaired take_oldest();
  };

  using PairStates = std::array<State, kIds>;

  State& state_of(Flag flag) const {
    std::unique_ptr<PairStates>& states = states_[flag.from][flag.to];
    if (!states) states = std::make_unique<PairStates>();
    return (*states)[flag.id];
  }
  Cause cause_of_set(Flag flag) const;
  template <class Visit>
  void for_each_raised(Visit&& visit) const;

  mutable PerPipe<PerPipe<std::unique_ptr<PairStates>>> states_{};  // made on first use
  PerPipe<PerPipe<uint8_t>> allocated_{};
};

}  // namespace ascsim
