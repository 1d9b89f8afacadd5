#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

// A random kernel for a few blocks, each of a cube core and its vector cores, as data. Nothing here comes from the
// simulator or the checker.
namespace ascsim::random_programs::mixed {

enum Unit : uint8_t { S, V, MTE2, MTE3, M, MTE1, FIX, kUnits };
enum Memory : uint8_t { GM, L1, L0A, L0C, UB0, UB1, kMemories };

// Each memory has this many cells, and an instruction reads one and writes one.
inline constexpr int kCells = 3;

struct Cell {
  Memory memory = GM;
  int index = 0;
  int block = 0;  // 0 in GM, which all share

  friend bool operator==(Cell, Cell) = default;
};

enum class Kind : uint8_t { Work, Set, Wait, Barrier, BarrierAll, CrossSet, CrossWait, SyncAll };

struct CoreName {
  int block = 0;
  int index = 0;  // the vector cores, then the cube core

  friend bool operator==(CoreName, CoreName) = default;
};

struct Op {
  CoreName core{};
  Kind kind = Kind::Work;
  Unit unit = S;
  Unit peer = S;  // the other end of a flag
  int id = 0;
  int mode = 0;
  Cell from{};
  Cell to{};
  int unit_flag = 0;
  bool is_large = false;  // an Mmad that needs no barrier after it
};

struct Program {
  bool is_950 = false;
  int vector_cores = 1;  // in each block
  int blocks = 1;
  std::vector<Op> ops;  // of all cores; each wait comes after its sets, so nothing deadlocks

  bool is_cube(CoreName core) const { return core.index == vector_cores; }
  CoreName cube_of(int block) const { return {block, vector_cores}; }
  int number_of(CoreName core) const { return core.block * (vector_cores + 1) + core.index; }
  std::vector<CoreName> cores() const;
  // Whom a cross-core flag goes to, or comes from. In mode 0 they include the caller.
  std::vector<CoreName> partners_of(const Op& flag) const;
};

Program generate(uint64_t seed, bool is_950);
std::string listing_of(const Program& program);

// Every pair of instructions that clash and are not connected in the happens-before graph, by their indices.
std::set<std::pair<int, int>> racing_pairs(const Program& program);

}  // namespace ascsim::random_programs::mixed
