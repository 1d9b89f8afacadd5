#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <random>

#include "tests/hazard_programs/mixed_program.h"

namespace ascsim::random_programs::mixed {
namespace {

struct Path {
  Unit unit;
  Memory from;
  Memory to;
};

// Puts some sync between each two instructions that clash, unless it slips. The reference decides what races.
class Writer {
 public:
  Writer(uint64_t seed, bool is_950)
      : dice_(seed), program_{is_950, 1 + below(2), {}}, slip_percent_(chance(50) ? 0 : 12) {}

  Program write() {
    for (int steps = 6 + below(20); steps > 0; --steps) {
      const Op work = draw_work(chance(60) ? program_.cube() : below(program_.vector_cores));
      // A copy, since ordering adds to the program.
      for (const Op& earlier : std::vector(program_.ops)) {
        if (earlier.kind == Kind::Work && clash(earlier, work) && !is_left_to_hardware(earlier, work) &&
            !chance(slip_percent_))
          order(earlier, work);
      }
      emit(work);
    }
    return program_;
  }

 private:
  int below(int limit) { return static_cast<int>(dice_() % static_cast<uint64_t>(limit)); }
  bool chance(int percent) { return below(100) < percent; }
  void emit(const Op& op) { program_.ops.push_back(op); }

  static bool clash(const Op& one, const Op& other) {
    return one.to == other.to || one.to == other.from || one.from == other.to;
  }
  bool is_left_to_hardware(const Op& earlier, const Op& work) const {
    const bool by_unit_flag = earlier.unit_flag == 3 && work.unit_flag != 0 && earlier.unit != work.unit;
    return by_unit_flag || (earlier.is_large && work.unit == M);
  }

  std::vector<Path> paths_of(int core) const {
    if (core == program_.cube()) {
      std::vector<Path> paths{{MTE2, GM, L1}, {MTE1, L1, L0A}, {M, L0A, L0C},
                              {M, L0A, L0C},  {FIX, L0C, GM},  {FIX, L0C, L1}};
      const auto ub = static_cast<Memory>(UB0 + program_.vector_cores - 1);
      if (program_.is_950) paths.insert(paths.end(), {{FIX, L0C, UB0}, {FIX, L0C, ub}, {MTE1, L1, ub}});
      if (!program_.is_950) paths.push_back({MTE3, L1, GM});
      return paths;
    }
    const auto ub = static_cast<Memory>(UB0 + core);
    return {{MTE2, GM, ub}, {V, ub, ub}, {MTE3, ub, GM}, {MTE3, ub, program_.is_950 ? L1 : GM}};
  }

  Path draw_path(int core) {
    const std::vector<Path> paths = paths_of(core);
    return paths[below(static_cast<int>(paths.size()))];
  }

  Op draw_work(int core) {
    const Path path = draw_path(core);
    Op op{.core = core, .unit = path.unit, .from = {path.from, below(kCells)}, .to = {path.to, below(kCells)}};
    op.is_large = op.unit == M && chance(30);
    if (op.unit != M && op.unit != FIX) return op;
    bool& is_up = unit_flags_[op.unit == M ? op.to.index : op.from.index];
    if (is_up == (op.unit == FIX) && chance(70)) op.unit_flag = chance(80) ? 3 : 2;
    if (op.unit_flag == 3) is_up = !is_up;
    return op;
  }

  // The pipe, or now and then another of the core's.
  Unit roughly(int core, Unit unit) { return chance(slip_percent_) ? draw_path(core).unit : unit; }

  void flag(int core, Unit from, Unit to) {
    if (from == to) return emit({core, Kind::Barrier, from});
    emit({core, Kind::Set, from, to});
    emit({core, Kind::Wait, to, from});
  }

  void order(const Op& earlier, const Op& work) {
    const int core = work.core;
    if (earlier.core == core) {
      if (chance(10)) return emit({core, Kind::BarrierAll});
      const Unit middle = chance(25) ? draw_path(core).unit : work.unit;
      flag(core, roughly(core, earlier.unit), middle);
      if (middle != work.unit) flag(core, middle, work.unit);
    } else if (chance(10) || (earlier.core != program_.cube() && core != program_.cube())) {
      for (int each = 0; each <= program_.cube(); ++each) emit({each, Kind::SyncAll});
    } else {
      hand_over(earlier, work);
    }
  }

  void hand_over(const Op& earlier, const Op& work) {
    const int mode = program_.is_950 && program_.vector_cores == 2 && chance(50) ? 4 : 2;
    const int id = below(3);
    const int vector_core = std::min(earlier.core, work.core);
    for (const Op* side : {&earlier, &work}) {
      const Kind kind = side == &earlier ? Kind::CrossSet : Kind::CrossWait;
      const Unit unit = side == &work && chance(30) ? S : roughly(side->core, side->unit);
      if (side->core == program_.cube()) {
        emit({side->core, kind, unit, S, mode == 4 ? id + 16 * vector_core : id, mode});
        continue;
      }
      for (int core = 0; core < program_.vector_cores; ++core) {
        if (mode == 2 || core == vector_core) emit({core, kind, unit, S, id, mode});
      }
    }
  }

  std::mt19937_64 dice_;
  Program program_;
  int slip_percent_;
  std::array<bool, kCells> unit_flags_{};
};

}  // namespace

Program generate(uint64_t seed, bool is_950) { return Writer(seed, is_950).write(); }

std::string listing_of(const Program& program) {
  constexpr std::array kKinds{"work", "set", "wait", "barrier", "barrier-all", "cross-set", "cross-wait", "sync-all"};
  constexpr std::array kUnitNames{"S", "V", "MTE2", "MTE3", "M", "MTE1", "FIX"};
  constexpr std::array kMemoryNames{"GM", "L1", "L0A", "L0C", "UB0", "UB1"};
  std::string text;
  for (size_t index = 0; index < program.ops.size(); ++index) {
    const Op& op = program.ops[index];
    text +=
        fmt::format("{}: core {} {} {} ", index, op.core, kKinds[static_cast<size_t>(op.kind)], kUnitNames[op.unit]);
    text += op.kind == Kind::Work
                ? fmt::format("{}[{}] to {}[{}], unit flag {}, large {}\n", kMemoryNames[op.from.memory], op.from.index,
                              kMemoryNames[op.to.memory], op.to.index, op.unit_flag, op.is_large)
                : fmt::format("peer {}, id {}, mode {}\n", kUnitNames[op.peer], op.id, op.mode);
  }
  return text;
}

}  // namespace ascsim::random_programs::mixed
