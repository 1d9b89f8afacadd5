#include "tests/hazard_programs/reference.h"

#include <array>
#include <map>

#include "tests/hazard_programs/graph.h"

namespace ascsim::random_programs {
namespace {

struct Span {
  OpId id;
  Unit unit;
  Node start;
  Node finish;
  Touched bytes;
};

// What the blocks of a program share while their graph is built.
struct Launch {
  const Program& program;
  bool loads_linger;
  Graph graph{};
  std::vector<Span> accesses{};
  std::map<int, Node> meetings{};  // the n-th cross-core sync of every block
};

class BlockGraph {
 public:
  explicit BlockGraph(Launch& launch) : launch_(launch), graph_(launch.graph), issued_(graph_.add()) {
    started_.fill(issued_);
  }

  void add(const Op& op, OpId id) {
    issued_ = after(issued_);
    switch (op.kind) {
      case Kind::Set: return set({op.unit, op.peer, op.id});
      case Kind::Wait: return wait({op.peer, op.unit, op.id});
      case Kind::Barrier: return drain(op.unit, start(op.unit));
      case Kind::BarrierAll: return drain_all();
      case Kind::UbStoreBarrier: return drain_scalar(~all_of_gm());
      case Kind::GmStoreBarrier: return drain_scalar(all_of_gm());
      case Kind::Lock: return lock(op.unit, op.id);
      case Kind::Unlock: return unlock(op.unit, op.id, true);
      case Kind::Alloc:
      case Kind::DeQue: return take_buffer(op);
      case Kind::EnQue:
      case Kind::Free: return pass_buffer(op);
      case Kind::CrossSet: return graph_.edge(fire(op.unit), meeting(meetings_));
      case Kind::CrossWait: return graph_.edge(meeting(meetings_++), start(launch_.program.is_950 ? op.unit : S));
      case Kind::SyncAll:
        drain_all();
        graph_.edge(issued_, meeting(meetings_));
        issued_ = after(issued_);
        return graph_.edge(meeting(meetings_++), issued_);
      default: return access(op, id);
    }
  }

 private:
  using Flag = std::array<int, 3>;
  struct FlagUse {
    std::vector<Node> channels;  // the n-th set serves the n-th wait
    size_t sets = 0;
    size_t waits = 0;
  };

  Node after(Node node) {
    const Node next = graph_.add();
    graph_.edge(node, next);
    return next;
  }

  // A pipe starts its steps in order, each after its issue. A step on S is its issue.
  Node start(Unit unit) {
    if (unit == S) return issued_;
    started_[unit] = after(started_[unit]);
    graph_.edge(issued_, started_[unit]);
    return started_[unit];
  }

  void drain(Unit unit, Node then) {
    for (const size_t access : made_[unit]) graph_.edge(launch_.accesses[access].finish, then);
  }

  void drain_all() {
    for (const Unit unit : {S, V, MTE2, MTE3}) {
      drain(unit, issued_);
      graph_.edge(started_[unit], issued_);
    }
  }

  void drain_scalar(const ByteSet& memory) {
    for (const size_t access : made_[S]) {
      const Span& span = launch_.accesses[access];
      const Touched& bytes = span.bytes;
      if (((bytes.read | bytes.written | bytes.updated) & memory).any()) graph_.edge(span.finish, issued_);
    }
  }

  // The moment at which all that the pipe has been given is done. The pipe does not wait for it.
  Node fire(Unit unit) {
    const Node fired = after(start(unit));
    drain(unit, fired);
    return fired;
  }

  Node channel(FlagUse& use, size_t turn) {
    if (turn == use.channels.size()) use.channels.push_back(graph_.add());
    return use.channels[turn];
  }
  void set(Flag flag) {
    FlagUse& use = flags_[flag];
    graph_.edge(fire(static_cast<Unit>(flag[0])), channel(use, use.sets++));
  }
  void wait(Flag flag) {
    FlagUse& use = flags_[flag];
    graph_.edge(channel(use, use.waits++), start(static_cast<Unit>(flag[1])));
  }

  void lock(Unit unit, int id) {
    const Node locked = start(unit);
    for (const auto& [by, unlocked] : unlocks_[id]) {
      if (by != unit) graph_.edge(unlocked, locked);
    }
  }
  void unlock(Unit unit, int id, bool blocking) {
    const Node fired = fire(unit);
    for (const auto& earlier : unlocks_[id]) {
      if (!blocking) graph_.edge(earlier.second, fired);
    }
    unlocks_[id].emplace_back(unit, fired);
  }

  // Each buffer has a mutex on 950. On 910b it is as good as having a flag in each direction.
  static Flag flag_of_buffer(Unit from, Unit to, int slot) { return {from, to, 100 + slot}; }
  void take_buffer(const Op& op) {
    if (launch_.program.is_950) {
      lock(op.unit, op.id);
      return unlock(op.unit, op.id, true);
    }
    const Flag flag = flag_of_buffer(op.peer, op.unit, op.id);
    if (flags_[flag].sets > 0) wait(flag);
  }
  void pass_buffer(const Op& op) {
    if (launch_.program.is_950) return unlock(op.unit, op.id, false);
    set(flag_of_buffer(op.unit, op.peer, op.id));
  }

  Node meeting(int number) {
    if (!launch_.meetings.contains(number)) launch_.meetings[number] = graph_.add();
    return launch_.meetings[number];
  }

  void access(const Op& op, OpId id) {
    const Node begins = start(op.unit);
    if (op.unit == V && launch_.program.is_950) drain(V, begins);
    const bool is_instant = (op.kind == Kind::LoadUb || op.kind == Kind::LoadGm) && !launch_.loads_linger;
    made_[op.unit].push_back(launch_.accesses.size());
    launch_.accesses.push_back({id, op.unit, begins, is_instant ? begins : after(begins), bytes_touched_by(op)});
  }

  Launch& launch_;
  Graph& graph_;
  Node issued_;
  std::array<Node, kUnits> started_{};
  std::array<std::vector<size_t>, kUnits> made_;
  std::map<Flag, FlagUse> flags_;
  std::map<int, std::vector<std::pair<Unit, Node>>> unlocks_;
  int meetings_ = 0;
};

}  // namespace

std::set<std::pair<OpId, OpId>> racing_pairs(const Program& program, bool loads_linger) {
  Launch launch{program, loads_linger};
  for (int block = 0; block < std::ssize(program.blocks); ++block) {
    BlockGraph graph(launch);
    const std::vector<Op>& ops = program.blocks[block];
    for (int index = 0; index < std::ssize(ops); ++index) graph.add(ops[index], {block, index});
  }

  const ByteSet gm = all_of_gm();
  const ByteSet ub_and_gm = ~ByteSet();
  std::set<std::pair<OpId, OpId>> pairs;
  for (auto one = launch.accesses.begin(); one != launch.accesses.end(); ++one) {
    for (auto other = one + 1; other != launch.accesses.end(); ++other) {
      const bool same_block = one->id.block == other->id.block;
      if (same_block && one->unit == S && other->unit == S) continue;
      if (launch.graph.leads(one->finish, other->start) || launch.graph.leads(other->finish, one->start)) continue;
      if (clash(one->bytes, other->bytes, same_block ? ub_and_gm : gm)) pairs.emplace(one->id, other->id);
    }
  }
  return pairs;
}

}  // namespace ascsim::random_programs
