#include <array>
#include <deque>
#include <map>
#include <optional>
#include <utility>

#include "tests/hazard_programs/graph.h"
#include "tests/hazard_programs/mixed_program.h"

namespace ascsim::random_programs::mixed {
namespace {

struct Touch {
  int op;
  Cell cell;
  bool writes;
  Node start;
  Node finish;
};

class MixedGraph {
 public:
  explicit MixedGraph(const Program& program) : program_(program), cores_(program.cores().size()) {
    for (Core& core : cores_) core.started.fill(core.issued = graph.add());
  }

  void add(const Op& op, int index) {
    const int own = program_.number_of(op.core);
    Core& core = cores_[own];
    core.issued = after(core.issued);
    switch (op.kind) {
      case Kind::Work: return work(core, op, index);
      case Kind::Set: return signals_[{own, own, op.unit, op.peer}].push_back(fire(core, op.unit));
      case Kind::Wait: return take({own, own, op.peer, op.unit}, start(core, op.unit));
      case Kind::Barrier: return drain(core.finishes[op.unit], start(core, op.unit));
      case Kind::BarrierAll: return drain_all(core);
      case Kind::CrossSet: {
        const Node fired = fire(core, op.unit);
        for (const CoreName other : program_.partners_of(op))
          signals_[{own, program_.number_of(other), op.mode, op.id % 16}].push_back(fired);
        return;
      }
      case Kind::CrossWait: {
        const Node passed = start(core, program_.is_950 ? op.unit : S);
        for (const CoreName other : program_.partners_of(op))
          take({program_.number_of(other), own, op.mode, op.id % 16}, passed);
        return;
      }
      case Kind::SyncAll:
        if (own == 0) meeting_ = graph.add();
        drain_all(core);
        graph.edge(core.issued, meeting_);
        core.issued = after(core.issued);
        return graph.edge(meeting_, core.issued);
    }
  }

  Graph graph;
  std::vector<Touch> touches;

 private:
  using Channel = std::array<int, 4>;

  struct Core {
    Node issued = 0;
    std::array<Node, kUnits> started{};
    std::array<std::vector<Node>, kUnits> finishes;
    std::array<std::optional<Node>, kCells> flips{};
    std::vector<Node> reads_of_fix;
    bool last_was_large = false;
  };

  Node after(Node node) {
    const Node next = graph.add();
    graph.edge(node, next);
    return next;
  }

  Node start(Core& core, Unit unit) {
    if (unit == S) return core.issued;
    core.started[unit] = after(core.started[unit]);
    graph.edge(core.issued, core.started[unit]);
    return core.started[unit];
  }

  void drain(const std::vector<Node>& finishes, Node then) {
    for (const Node finish : finishes) graph.edge(finish, then);
  }

  void drain_all(Core& core) {
    for (int unit = V; unit < kUnits; ++unit) {
      drain(core.finishes[unit], core.issued);
      graph.edge(core.started[unit], core.issued);
    }
  }

  Node fire(Core& core, Unit unit) {
    const Node fired = after(start(core, unit));
    drain(core.finishes[unit], fired);
    return fired;
  }

  void take(const Channel& channel, Node then) {
    graph.edge(signals_.at(channel).front(), then);
    signals_.at(channel).pop_front();
  }

  void work(Core& core, const Op& op, int index) {
    const Node begins = start(core, op.unit);
    if (op.unit == V && program_.is_950) drain(core.finishes[V], begins);
    if (op.unit == M && std::exchange(core.last_was_large, op.is_large)) drain(core.finishes[M], begins);
    std::optional<Node>& flipped = core.flips[op.unit == M ? op.to.index : op.from.index];
    if (op.unit_flag != 0 && flipped) graph.edge(*flipped, begins);

    const Node has_read = after(begins);
    const Node has_written = after(has_read);
    core.finishes[op.unit].push_back(has_written);
    if (op.unit == FIX) core.reads_of_fix.push_back(has_read);
    touches.push_back({index, op.from, false, begins, has_read});
    touches.push_back({index, op.to, true, begins, has_written});

    if (op.unit_flag != 3) return;
    flipped = after(start(core, op.unit));
    drain(op.unit == M ? core.finishes[M] : core.reads_of_fix, *flipped);
  }

  const Program& program_;
  std::vector<Core> cores_;
  std::map<Channel, std::deque<Node>> signals_;
  Node meeting_ = 0;
};

}  // namespace

std::set<std::pair<int, int>> racing_pairs(const Program& program) {
  MixedGraph built(program);
  for (int index = 0; index < std::ssize(program.ops); ++index) built.add(program.ops[index], index);
  std::set<std::pair<int, int>> pairs;
  for (const Touch& one : built.touches) {
    for (const Touch& other : built.touches) {
      if (one.op >= other.op || one.cell != other.cell || (!one.writes && !other.writes)) continue;
      if (!built.graph.leads(one.finish, other.start) && !built.graph.leads(other.finish, one.start))
        pairs.emplace(one.op, other.op);
    }
  }
  return pairs;
}

}  // namespace ascsim::random_programs::mixed
