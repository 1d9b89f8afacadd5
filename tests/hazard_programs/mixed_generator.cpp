#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <random>

#include "tests/hazard_programs/mixed_program.h"

namespace ascsim::random_programs::mixed {
namespace {

constexpr int kMostBlocks = 3;
// Modes 0 to 2 share their counters, so mode 0 has an id of its own.
constexpr int kIdsInBlock = 3;

struct Path {
  Unit unit;
  Memory from;
  Memory to;
};

// Puts some sync between each two instructions that clash, unless it slips. The reference decides what races.
class Writer {
 public:
  Writer(uint64_t seed, bool is_950)
      : dice_(seed),
        program_{is_950, 1 + below(2), chance(50) ? 1 : 2 + below(kMostBlocks - 1), {}},
        slip_percent_(chance(50) ? 0 : 12) {}

  Program write() {
    for (int steps = 6 + below(20); steps > 0; --steps) {
      const int block = below(program_.blocks);
      const Op work = draw_work(chance(60) ? program_.cube_of(block) : CoreName{block, below(program_.vector_cores)});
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
    return earlier.core == work.core && (by_unit_flag || (earlier.is_large && work.unit == M));
  }

  std::vector<Path> paths_of(CoreName core) const {
    if (program_.is_cube(core)) {
      std::vector<Path> paths{{MTE2, GM, L1}, {MTE1, L1, L0A}, {M, L0A, L0C},
                              {M, L0A, L0C},  {FIX, L0C, GM},  {FIX, L0C, L1}};
      const auto ub = static_cast<Memory>(UB0 + program_.vector_cores - 1);
      if (program_.is_950) paths.insert(paths.end(), {{FIX, L0C, UB0}, {FIX, L0C, ub}, {MTE1, L1, ub}});
      if (!program_.is_950) paths.push_back({MTE3, L1, GM});
      return paths;
    }
    const auto ub = static_cast<Memory>(UB0 + core.index);
    return {{MTE2, GM, ub}, {V, ub, ub}, {MTE3, ub, GM}, {MTE3, ub, program_.is_950 ? L1 : GM}};
  }

  Path draw_path(CoreName core) {
    const std::vector<Path> paths = paths_of(core);
    return paths[below(static_cast<int>(paths.size()))];
  }

  Cell draw_cell(Memory memory, int block) { return {memory, below(kCells), memory == GM ? 0 : block}; }

  Op draw_work(CoreName core) {
    const Path path = draw_path(core);
    Op op{.core = core,
          .unit = path.unit,
          .from = draw_cell(path.from, core.block),
          .to = draw_cell(path.to, core.block)};
    op.is_large = op.unit == M && chance(30);
    if (op.unit != M && op.unit != FIX) return op;
    bool& is_up = unit_flags_[core.block][op.unit == M ? op.to.index : op.from.index];
    if (is_up == (op.unit == FIX) && chance(70)) op.unit_flag = chance(80) ? 3 : 2;
    if (op.unit_flag == 3) is_up = !is_up;
    return op;
  }

  // The pipe, or now and then another of the core's.
  Unit roughly(CoreName core, Unit unit) { return chance(slip_percent_) ? draw_path(core).unit : unit; }

  void flag(CoreName core, Unit from, Unit to) {
    if (from == to) return emit({core, Kind::Barrier, from});
    emit({core, Kind::Set, from, to});
    emit({core, Kind::Wait, to, from});
  }

  void order(const Op& earlier, const Op& work) {
    const CoreName core = work.core;
    if (earlier.core == core) {
      if (chance(10)) return emit({core, Kind::BarrierAll});
      const Unit middle = chance(25) ? draw_path(core).unit : work.unit;
      flag(core, roughly(core, earlier.unit), middle);
      if (middle != work.unit) flag(core, middle, work.unit);
    } else if (chance(10)) {
      for (const CoreName each : program_.cores()) emit({each, Kind::SyncAll});
    } else if (program_.is_cube(earlier.core) == program_.is_cube(core)) {
      meet(earlier.core, earlier.unit, work.unit);
    } else if (earlier.core.block == core.block) {
      hand_over(earlier, work);
    } else {
      // A core of the earlier one's kind passes it on within the later one's block.
      const Op relay{{core.block, earlier.core.index}, Kind::Work, draw_path(earlier.core).unit};
      meet(earlier.core, earlier.unit, relay.unit);
      hand_over(relay, work);
    }
  }

  // All cores of that one's kind, in mode 0.
  void meet(CoreName one, Unit from, Unit to) {
    const std::vector<CoreName> peers = program_.partners_of({one, Kind::CrossSet});
    for (const CoreName core : peers) emit({core, Kind::CrossSet, roughly(core, from), S, kIdsInBlock});
    for (const CoreName core : peers) emit({core, Kind::CrossWait, chance(30) ? S : roughly(core, to), S, kIdsInBlock});
  }

  void hand_over(const Op& earlier, const Op& work) {
    const int mode = program_.is_950 && program_.vector_cores == 2 && chance(50) ? 4 : 2;
    const int id = below(kIdsInBlock);
    const int vector_core = std::min(earlier.core.index, work.core.index);
    for (const Op* side : {&earlier, &work}) {
      const Kind kind = side == &earlier ? Kind::CrossSet : Kind::CrossWait;
      const Unit unit = side == &work && chance(30) ? S : roughly(side->core, side->unit);
      if (program_.is_cube(side->core)) {
        emit({side->core, kind, unit, S, mode == 4 ? id + 16 * vector_core : id, mode});
        continue;
      }
      for (int index = 0; index < program_.vector_cores; ++index) {
        if (mode == 2 || index == vector_core) emit({{work.core.block, index}, kind, unit, S, id, mode});
      }
    }
  }

  std::mt19937_64 dice_;
  Program program_;
  int slip_percent_;
  std::array<std::array<bool, kCells>, kMostBlocks> unit_flags_{};
};

}  // namespace

std::vector<CoreName> Program::cores() const {
  std::vector<CoreName> all;
  for (int block = 0; block < blocks; ++block) {
    for (int index = 0; index <= vector_cores; ++index) all.push_back({block, index});
  }
  return all;
}

std::vector<CoreName> Program::partners_of(const Op& flag) const {
  std::vector<CoreName> partners = cores();
  std::erase_if(partners, [&](CoreName other) {
    const bool is_same_kind = is_cube(other) == is_cube(flag.core);
    if (flag.mode == 0) return !is_same_kind;
    const bool is_other_of_pair = flag.mode == 4 && !is_cube(other) && other.index != flag.id / 16;
    return is_same_kind || other.block != flag.core.block || is_other_of_pair;
  });
  return partners;
}

Program generate(uint64_t seed, bool is_950) { return Writer(seed, is_950).write(); }

std::string listing_of(const Program& program) {
  constexpr std::array kKinds{"work", "set", "wait", "barrier", "barrier-all", "cross-set", "cross-wait", "sync-all"};
  constexpr std::array kUnitNames{"S", "V", "MTE2", "MTE3", "M", "MTE1", "FIX"};
  constexpr std::array kMemoryNames{"GM", "L1", "L0A", "L0C", "UB0", "UB1"};
  std::string text;
  for (size_t index = 0; index < program.ops.size(); ++index) {
    const Op& op = program.ops[index];
    text += fmt::format("{}: block {} core {} {} {} ", index, op.core.block, op.core.index,
                        kKinds[static_cast<size_t>(op.kind)], kUnitNames[op.unit]);
    text += op.kind == Kind::Work
                ? fmt::format("{}[{}] to {}[{}], unit flag {}, large {}\n", kMemoryNames[op.from.memory], op.from.index,
                              kMemoryNames[op.to.memory], op.to.index, op.unit_flag, op.is_large)
                : fmt::format("peer {}, id {}, mode {}\n", kUnitNames[op.peer], op.id, op.mode);
  }
  return text;
}

}  // namespace ascsim::random_programs::mixed
