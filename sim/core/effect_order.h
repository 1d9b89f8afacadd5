#pragma once

#include <boost/container/small_vector.hpp>
#include <functional>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "sim/core/instruction.h"
#include "sim/core/schedules/schedule.h"
#include "sim/core/token.h"

namespace ascsim {

class Reverser;

// Runs one core's effects in a legal order other than the program's. Each effect waits here, with the effects that
// it must follow, until the scalar unit or another core depends on it. It shares nothing with the race checker, so
// each tests the other: a kernel with no race computes the same in every order.
// With a Reverser, only the effects of its late site wait, and those that must follow them.
class EffectOrder {
 public:
  using RunEffect = std::function<void(Instruction&, const Issue&)>;

  EffectOrder(RunEffect run_effect, Schedule schedule, BlockId block, const PerPipe<bool>& ordered_pipes,
              Reverser* reverser);

  void add(std::unique_ptr<Instruction> instruction, const Issue& issue);
  void add(const SyncOp& op);
  // Call before the access is made. A store cannot be put off, so other pipes are shown the old bytes until it is due.
  void add_scalar(SiteId site, AccessKind kind, Place at, size_t bytes);

  void finish_pipe(Pipe pipe) { finish(work_[pipe]); }
  // All that the pipe's next instruction would follow, too.
  void reach_pipe(Pipe pipe) { finish(join(work_[pipe], gate_[pipe])); }
  void finish_all();
  // Other cores may be spinning on what has been put off.
  void end_turn();

 private:
  using NodeId = uint64_t;  // rises without end; those below first_ are done

  struct Node {
    boost::container::small_vector<NodeId, 2> follows;
    std::unique_ptr<Instruction> instruction;
    Issue issue;
    bool done = false;
    bool late = false;  // of the late site
  };

  struct HiddenStore {
    NodeId node;
    char* at;
    std::string other_bytes;

    void swap() { std::swap_ranges(other_bytes.begin(), other_bytes.end(), at); }
  };

  struct LongWrite {
    ByteRange bytes;
    NodeId node;
  };

  bool is_done(NodeId id) const { return id < first_ || nodes_[id - first_].done; }
  NodeId make_node(NodeId after, NodeId and_after = 0);
  NodeId join(NodeId a, NodeId b);
  void finish(NodeId id);
  void finish_newest_first(NodeId id);
  void run(Node& node);
  NodeId long_writes_read_by(const Instruction& instruction);

  // With a Reverser.
  NodeId kept_before(SiteId site);
  void place(NodeId id, SiteId site);
  void finish_oldest_first(NodeId id);
  void finish_unhindered();
  bool is_ready(const Node& node) const;

  RunEffect run_effect_;
  bool random_;
  std::mt19937_64 dice_;
  PerPipe<bool> ordered_pipes_;

  NodeId first_ = 1;
  std::vector<Node> nodes_;
  PerPipe<NodeId> work_{};  // all that a pipe has been given
  PerPipe<NodeId> gate_{};  // what its next instruction must follow
  NodeId ub_stores_ = 0;
  NodeId gm_stores_ = 0;
  std::vector<HiddenStore> hidden_;
  std::vector<LongWrite> long_writes_;  // of V, since its last barrier (O13)

  Reverser* reverser_;
  bool reverses_pipes_;
  bool newest_first_;
  std::map<SiteId, NodeId> waiting_at_;
  NodeId last_late_ = 0;
  NodeId oldest_waiting_ = 0;  // none is older
  int turns_waited_ = 0;
};

}  // namespace ascsim
