#include <algorithm>
#include <array>
#include <deque>
#include <optional>
#include <random>
#include <set>
#include <utility>

#include "tests/hazard_programs/program.h"

namespace ascsim::random_programs {
namespace {

// The queues of 910b take the ids below these, and those of 950 the mutexes below.
constexpr int kFlag = 4;
constexpr int kLongFlag = 5;
constexpr int kFirstMutex = 20;

class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}
  int below(int limit) { return static_cast<int>(engine_() % static_cast<uint64_t>(limit)); }
  bool chance(int percent) { return below(100) < percent; }
  uint64_t bits() { return engine_(); }
  Unit unit() { return static_cast<Unit>(below(kUnits)); }
  Unit unit_but(Unit one, Unit other) {
    for (;;) {
      if (const Unit drawn = unit(); drawn != one && drawn != other) return drawn;
    }
  }

 private:
  std::mt19937_64 engine_;
};

struct Area {
  int begin;
  int bytes;
};
constexpr Area kScratch{0, kScratchBytes};
constexpr Area slot_area(int slot) { return {kScratchBytes + slot * kSlotBytes, kSlotBytes}; }

// Writes one block as a programmer would: before an access that clashes with an earlier one, it puts some sync that
// is meant to order the two. Its bookkeeping only steers; the reference decides what races.
class BlockWriter {
 public:
  BlockWriter(Dice& dice, Program& program, int block, int slip_percent)
      : dice_(dice), program_(program), ops_(program.blocks[block]), block_(block), slip_percent_(slip_percent) {}

  void write_round(int round, int steps) {
    round_ = round;
    for (int step = 0; step < steps; ++step) {
      const int choice = dice_.below(100);
      if (choice < 55) {
        access(dice_.unit(), kScratch);
      } else if (choice < 80) {
        use_queue(dice_.below(kQueues));
      } else if (choice < 90) {
        step_long_flag();
      } else {
        stray_sync();
      }
    }
  }

  void meet_others(bool by_flags) {
    if (!by_flags) return order_all(Kind::SyncAll);
    const Touched all_gm{{}, all_of_gm(), {}};
    const Unit setter = dice_.unit_but(S, S);
    for (const Unit unit : {S, MTE2, MTE3}) {
      if (unit != setter && !slips()) order(unit, setter);
    }
    emit({Kind::CrossSet, setter, S, round_});
    const Unit waiter = dice_.unit();
    emit({Kind::CrossWait, waiter, S, round_});
    // On 950 the other pipes must hear from the one that waited before they touch GM.
    if (program_.is_950 && waiter != S) made_.push_back({ops_.size() - 1, waiter, all_gm});
  }

  void finish() {
    for (int queue = 0; queue < kQueues; ++queue) {
      while (!queues_[queue].enqueued.empty()) consume(queue);
    }
    if (long_flag_) step_long_flag();
  }

 private:
  struct Made {
    size_t index;
    Unit unit;
    Touched bytes;
  };
  struct Queue {
    int allocations = 0;
    std::deque<std::pair<int, size_t>> enqueued;  // the slot, and where it was enqueued
    std::array<size_t, 2> freed_at{};
  };

  bool slips() { return dice_.chance(slip_percent_); }
  void emit(const Op& op) { ops_.push_back(op); }
  void set(Unit from, Unit to, int id) { emit({Kind::Set, from, to, id}); }
  void wait(Unit from, Unit to, int id) { emit({Kind::Wait, to, from, id}); }
  void flag(Unit from, Unit to) {
    set(from, to, kFlag);
    wait(from, to, kFlag);
  }
  void section(Unit unit, int id) {
    emit({Kind::Lock, unit, S, id});
    emit({Kind::Unlock, unit, S, id});
  }

  void cover(Unit from, Unit to, size_t below) { covered_[from][to] = std::max(covered_[from][to], below); }
  void order_all(Kind barrier) {
    emit({barrier});
    for (auto& row : covered_) row.fill(ops_.size());
  }

  void order(Unit from, Unit to) {
    const size_t below = ops_.size();
    const int way = dice_.below(12);
    if (way == 0) return order_all(Kind::BarrierAll);
    if (way < 3) {
      const Unit via = dice_.unit_but(from, to);
      flag(from, via);
      flag(via, to);
    } else if (from == to) {
      emit({Kind::Barrier, to});
    } else if (way == 3 && from != S) {
      flag(from, S);
    } else if (way == 3) {
      emit({Kind::UbStoreBarrier});
      emit({Kind::GmStoreBarrier});
    } else if (way == 4 && program_.is_950 && from != S && to != S) {
      const int id = kFirstMutex + dice_.below(2);
      section(from, id);
      section(to, id);
    } else if (way == 5 && to != S) {
      wait_before_set(from, to);
    } else {
      flag(from, to);
    }
    cover(from, to, below);
  }

  // What comes between is held, if it is on the waiting pipe. It takes no sync, since that might never pass.
  void wait_before_set(Unit from, Unit to) {
    wait(from, to, kFlag);
    for (int i = dice_.below(4); i > 0; --i) {
      const Op op = draw_access(dice_.chance(50) ? to : dice_.unit(), kScratch);
      const Touched bytes = bytes_touched_by(op);
      if (!unit_to_wait_for(op.unit, bytes) || slips()) make(op, bytes);
    }
    set(from, to, kFlag);
  }

  void stray_sync() {
    const Unit unit = dice_.unit();
    switch (dice_.below(6)) {
      case 0: return emit({dice_.chance(50) ? Kind::UbStoreBarrier : Kind::GmStoreBarrier});
      case 1: return emit({Kind::Barrier, dice_.unit_but(S, S)});
      case 2:
        if (program_.is_950 && unit != S) return section(unit, kFirstMutex + dice_.below(2));
        [[fallthrough]];
      default: return flag(unit, dice_.unit_but(unit, unit));
    }
  }

  // A flag whose wait comes some steps after its set.
  void step_long_flag() {
    if (!long_flag_) {
      const Unit from = dice_.unit();
      long_flag_ = ops_.size();
      return set(from, dice_.unit_but(from, from), kLongFlag);
    }
    const Op earlier = ops_[*long_flag_];
    wait(earlier.unit, earlier.peer, kLongFlag);
    cover(earlier.unit, earlier.peer, *long_flag_);
    long_flag_.reset();
  }

  void use_queue(int queue) {
    const auto waiting = static_cast<int>(queues_[queue].enqueued.size());
    if (waiting == program_.buffers_per_queue || (waiting > 0 && dice_.chance(60))) return consume(queue);
    Queue& state = queues_[queue];
    const int turn = state.allocations++ % program_.buffers_per_queue;
    const int slot = queue * program_.buffers_per_queue + turn;
    emit({Kind::Alloc, kProducers[queue], kConsumers[queue], slot});
    cover(kConsumers[queue], kProducers[queue], state.freed_at[turn]);
    access(dice_.chance(85) ? kProducers[queue] : dice_.unit(), slot_area(slot));
    state.enqueued.emplace_back(slot, ops_.size());
    emit({Kind::EnQue, kProducers[queue], kConsumers[queue], slot});
  }

  void consume(int queue) {
    Queue& state = queues_[queue];
    const auto [slot, enqueued_at] = state.enqueued.front();
    state.enqueued.pop_front();
    emit({Kind::DeQue, kConsumers[queue], kProducers[queue], slot});
    cover(kProducers[queue], kConsumers[queue], enqueued_at);
    access(dice_.chance(85) ? kConsumers[queue] : dice_.unit(), slot_area(slot));
    state.freed_at[slot % program_.buffers_per_queue] = ops_.size();
    emit({Kind::Free, kConsumers[queue], kProducers[queue], slot});
    if (dice_.chance(10)) access(kConsumers[queue], slot_area(slot));
  }

  void access(Unit unit, Area area) {
    const Op op = draw_access(unit, area);
    const Touched bytes = bytes_touched_by(op);
    while (const std::optional<Unit> earlier = unit_to_wait_for(unit, bytes)) {
      if (!slips()) {
        order(*earlier, unit);
        continue;
      }
      if (dice_.chance(50)) stray_sync();
      break;
    }
    make(op, bytes);
  }

  std::optional<Unit> unit_to_wait_for(Unit unit, const Touched& bytes) const {
    for (const Made& made : made_) {
      const bool is_ordered = made.unit == unit && (unit == S || (unit == V && program_.is_950));
      if (!is_ordered && made.index >= covered_[made.unit][unit] && clash(made.bytes, bytes, ~ByteSet())) {
        return made.unit;
      }
    }
    return {};
  }

  void make(const Op& op, const Touched& bytes) {
    made_.push_back({ops_.size(), op.unit, bytes});
    emit(op);
  }

  Op draw_access(Unit unit, Area area) {
    for (;;) {
      Op op{.unit = unit, .value = 1000 * (1 + block_ + kMostBlocks * static_cast<int32_t>(ops_.size()))};
      const bool fits = unit == V ? draw_vector(op, area) : unit == S ? draw_scalar(op, area) : draw_copy(op, area);
      // Reading the same bytes again would be polling, which has rules of its own.
      const bool reads_gm = op.kind == Kind::CopyIn || op.kind == Kind::LoadGm;
      if (fits && (!reads_gm || gm_reads_.emplace(op.src.address, gm_span(op, op.src)).second)) return op;
    }
  }

  // Each block owns another area in each round.
  int draw_gm_area(bool reads) {
    const int blocks = static_cast<int>(program_.blocks.size());
    if (dice_.chance(slip_percent_ / 2)) return dice_.below(kAtomicArea + 1) * kAreaBytes;
    return (reads && dice_.chance(30) ? kReadOnlyArea : (block_ + round_) % blocks) * kAreaBytes;
  }
  int draw_atomic_area() { return dice_.chance(70) ? kAtomicArea * kAreaBytes : draw_gm_area(false); }

  bool draw_scalar(Op& op, Area area) {
    constexpr Kind kKinds[] = {Kind::LoadUb, Kind::LoadUb,  Kind::StoreUb, Kind::StoreUb,
                               Kind::LoadGm, Kind::StoreGm, Kind::AtomicGm};
    op.kind = kKinds[dice_.below(program_.is_950 ? 7 : 6)];
    const bool in_ub = op.kind == Kind::LoadUb || op.kind == Kind::StoreUb;
    if (in_ub && dice_.chance(30)) op.length = 1;
    const int begin = op.kind == Kind::AtomicGm ? draw_atomic_area()
                      : in_ub                   ? area.begin
                                                : draw_gm_area(op.kind == Kind::LoadGm);
    op.dst.address = op.src.address = begin + dice_.below(kSlotBytes / op.length) * op.length;
    return true;
  }

  static int gm_span(const Op& op, const Operand& gm) { return op.count * op.length + (op.count - 1) * 32 * gm.stride; }

  bool draw_copy(Op& op, Area area) {
    const bool in = op.unit == MTE2;
    op.kind = in ? Kind::CopyIn : dice_.chance(25) ? Kind::AddOut : Kind::CopyOut;
    op.count = 1 + dice_.below(3);
    op.length = in ? 32 * (1 + dice_.below(3)) : 4 * (1 + dice_.below(24));
    Operand& ub = in ? op.dst : op.src;
    Operand& gm = in ? op.src : op.dst;
    const int ub_offset = 32 * dice_.below(12);
    const int gm_offset = 4 * dice_.below(48);
    ub = {area.begin + ub_offset, dice_.below(3)};
    gm = {(op.kind == Kind::AddOut ? draw_atomic_area() : draw_gm_area(in)) + gm_offset, dice_.below(2)};
    const int ub_span = op.count * ((op.length + 31) / 32 * 32) + (op.count - 1) * 32 * ub.stride;
    return ub_offset + ub_span <= area.bytes && gm_offset + gm_span(op, gm) <= kAreaBytes;
  }

  bool draw_vector(Op& op, Area area) {
    constexpr Kind kKinds[] = {Kind::Fill, Kind::AddScalar, Kind::AddScalar, Kind::AddVectors};
    op.kind = kKinds[dice_.below(4)];
    op.count = 1 + dice_.below(2);
    op.mask = (dice_.chance(50) ? ~uint64_t{0} : dice_.bits() | 1) >> (dice_.chance(80) ? 40 + dice_.below(24) : 0);
    if (op.mask == 0) return false;
    std::array<Area, 3> areas{area, kScratch, kScratch};
    if (op.kind != Kind::Fill && dice_.chance(50)) std::swap(areas[0], areas[1]);
    if (!draw_lanes(op, op.dst, areas[0])) return false;
    if (op.kind == Kind::Fill) return true;
    const auto draw_source = [&](Operand& source, Area within) {
      source = op.dst;
      if (dice_.chance(25)) return true;
      return draw_lanes(op, source, within) && (lanes_of(op, source) & lanes_of(op, op.dst)).none();
    };
    return draw_source(op.src, areas[1]) && (op.kind == Kind::AddScalar || draw_source(op.src2, areas[2]));
  }

  bool draw_lanes(const Op& op, Operand& operand, Area area) {
    operand = {area.begin + 32 * dice_.below(area.bytes == kSlotBytes ? 6 : 14), 1 + dice_.below(2),
               1 + dice_.below(8)};
    const ByteSet bytes = lanes_of(op, operand);
    return bytes.any() && (bytes >> (area.begin + area.bytes)).none();
  }

  Dice& dice_;
  Program& program_;
  std::vector<Op>& ops_;
  int block_;
  int slip_percent_;
  int round_ = 0;
  std::vector<Made> made_;
  std::array<std::array<size_t, kUnits>, kUnits> covered_{};  // [p][q]: q follows p's ops below this index
  std::array<Queue, kQueues> queues_;
  std::optional<size_t> long_flag_;
  std::set<std::pair<int, int>> gm_reads_;
};

}  // namespace

Program generate(uint64_t seed, bool is_950) {
  Dice dice(seed);
  const int blocks = dice.chance(10) ? kMostBlocks : 1 + dice.below(kCores);
  Program program{is_950, 1 + dice.below(2), std::vector<std::vector<Op>>(blocks)};
  const int slip_percent = dice.chance(45) ? 0 : 10 + dice.below(50);
  const int rounds = blocks > kCores ? 1 : 1 + dice.below(3);
  const uint64_t meets_by_flags = dice.bits();
  for (int block = 0; block < blocks; ++block) {
    BlockWriter writer(dice, program, block, slip_percent);
    for (int round = 0; round < rounds; ++round) {
      if (round > 0) writer.meet_others((meets_by_flags >> round & 1) != 0);
      writer.write_round(round, 3 + dice.below(40 / (blocks * rounds)));
    }
    writer.finish();
  }
  return program;
}

}  // namespace ascsim::random_programs
