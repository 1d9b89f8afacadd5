// Set ASCSIM_RANDOM_PROGRAMS for more programs on each chip.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>

#include "ascsim/abi/core.h"
#include "ascsim/abi/sync.h"
#include "hazard/checker.h"
#include "sim/core/core.h"
#include "sim/device.h"
#include "sim/isa/sync/unit_flags.h"
#include "tests/hazard_programs/mixed_program.h"

namespace ascsim::random_programs::mixed {
namespace {

constexpr int64_t kCellBytes = 1024;
constexpr std::array kPipeOfUnit{Pipe::S, Pipe::V, Pipe::MTE2, Pipe::MTE3, Pipe::M, Pipe::MTE1, Pipe::FIX};
constexpr std::array kNameOfUnit{abi::PipeName::S, abi::PipeName::V,    abi::PipeName::MTE2, abi::PipeName::MTE3,
                                 abi::PipeName::M, abi::PipeName::MTE1, abi::PipeName::FIX};

// Notes what it reads, and writes a value that depends on that. Its number travels as its cost's repeats.
class Move final : public Instruction {
 public:
  Move(const Op& op, int index, Place from, Place to, uint64_t& seen)
      : Instruction(kPipeOfUnit[op.unit], {.repeats = static_cast<uint32_t>(index)}),
        from_(from),
        to_(to),
        seen_(seen) {
    reads(from, Footprint(from.range(kCellBytes)), 4);
    writes(to, Footprint(to.range(kCellBytes)), 4);
    if (op.is_large) overlap = PipeOverlap::None;
  }

  void execute() const override {
    seen_ = *from_.data<uint64_t>();
    *to_.data<uint64_t>() = seen_ * 1000003 + cost.repeats + 1;
  }

 private:
  Place from_;
  Place to_;
  uint64_t& seen_;
};

class MixedMachine {
 public:
  MixedMachine(Arch arch, Schedule schedule) : device({.chip = &chip_of(arch), .schedule = schedule}) {
    gm_ = device.memory().allocate(kCells * kCellBytes, "gm", GlobalMemory::Role::Workspace);
  }

  // What each instruction read.
  std::vector<uint64_t> run(const Program& program) {
    std::memset(gm_, 0, kCells * kCellBytes);
    std::vector<uint64_t> seen(program.ops.size());
    const auto body = [&] {
      const Core& running_core = *running.core;
      const Placement& placement = running_core.pass().placement;
      const auto block = static_cast<int>(placement.launch_block_of(running_core.block()));
      const CoreName core = running_core.kind().is_cube
                                ? program.cube_of(block)
                                : CoreName{block, static_cast<int>(placement.sub_block_of(running_core.block()))};
      for (int index = 0; index < std::ssize(program.ops); ++index) {
        if (program.ops[index].core == core) issue(program.ops[index], index, seen[index]);
      }
    };
    EXPECT_TRUE(device
                    .launch({.kernel = "random",
                             .blocks = static_cast<BlockId>(program.blocks),
                             .body = body,
                             .mix = program.vector_cores == 1 ? kOneToOne : kOneToTwo})
                    .completed);
    return seen;
  }

  Device device;

 private:
  Place place_of(const ApiCall& call, Cell cell) const {
    constexpr std::array kOnChip{abi::Memory::UB,  abi::Memory::L1, abi::Memory::L0A,
                                 abi::Memory::L0C, abi::Memory::UB, abi::Memory::UB};
    const int64_t offset = cell.index * kCellBytes;
    if (cell.memory == GM) return call.global(reinterpret_cast<uintptr_t>(gm_) + offset, "cell", 1);
    const abi::LocalRef at{call.core().memory().address_of(kOnChip[cell.memory]) + offset, 0};
    return cell.memory >= UB0 && abi::running_core.is_cube ? call.vector_ub(at, cell.memory - UB0, "cell")
                                                           : call.local(at, "cell");
  }

  void issue(const Op& op, int index, uint64_t& seen) const {
    const abi::PipeName pipe = kNameOfUnit[op.unit];
    switch (op.kind) {
      case Kind::Set: return abi::set_flag({pipe, kNameOfUnit[op.peer]}, 0);
      case Kind::Wait: return abi::wait_flag({kNameOfUnit[op.peer], pipe}, 0);
      case Kind::Barrier: return abi::pipe_barrier(pipe);
      case Kind::BarrierAll: return abi::pipe_barrier(abi::PipeName::All);
      case Kind::CrossSet: return abi::cross_core_set(op.mode, pipe, op.id);
      case Kind::CrossWait: return abi::cross_core_wait(op.mode, pipe, op.id);
      case Kind::SyncAll: return abi::sync_all(false, abi::PipeName::All, abi::PipeName::All);
      case Kind::Work: break;
    }
    const ApiCall call("Move");
    issue_with_unit_flag(call, Move(op, index, place_of(call, op.from), place_of(call, op.to), seen), op.unit_flag);
  }

  std::byte* gm_ = nullptr;
};

// Stands between a device and a fresh checker for each program, and notes at which instructions a race was found.
class RaceTally final : public Observer {
 public:
  void on_launch_begin(const LaunchInfo& launch) override {
    checker = std::make_unique<hazard::Checker>();
    arrivals.clear();
    flagged.clear();
    checker->on_launch_begin(launch);
  }
  void on_block_begin(CoreId core, BlockId block) override { checker->on_block_begin(core, block); }
  void on_held(const Issue& issue, const SyncStep* sync) override { checker->on_held(issue, sync); }
  void on_sync(const SyncStep& step) override { checker->on_sync(step); }
  void on_fault(const Fault& fault) override { EXPECT_NE(fault.severity, Severity::Error) << fault.message; }
  void on_work(const WorkStep& step) override {
    const auto index = static_cast<int>(step.cost.repeats);
    const uint64_t before = races();
    arrivals.emplace(index, arrivals.size());
    checker->on_work(step);
    if (races() != before) flagged.insert(index);
  }

  std::unique_ptr<hazard::Checker> checker;
  std::map<int, size_t> arrivals;
  std::set<int> flagged;

 private:
  uint64_t races() const {
    uint64_t count = 0;
    for (const hazard::Finding& finding : checker->findings()) count += finding.hazard ? finding.count : 0;
    return count;
  }
};

class MixedPrograms : public ::testing::TestWithParam<Arch> {};

TEST_P(MixedPrograms, AreFlaggedAsTheReferenceSaysAndCleanOnesIgnoreTheSchedule) {
  const char* asked = std::getenv("ASCSIM_RANDOM_PROGRAMS");
  const uint64_t count = asked != nullptr ? std::stoull(asked) : 1000;
  MixedMachine in_order(GetParam(), {});
  MixedMachine late(GetParam(), {Schedule::Kind::Late});
  MixedMachine shuffled(GetParam(), {Schedule::Kind::Random, 7});
  RaceTally tally;
  in_order.device.add_observer(tally);
  uint64_t clean = 0;
  uint64_t corrupted = 0;
  for (uint64_t seed = 0; seed < count; ++seed) {
    const Program program = generate(seed, GetParam() == Arch::Ascend950);
    const std::vector<uint64_t> seen = in_order.run(program);
    std::set<int> expected;
    for (const auto& [one, other] : racing_pairs(program))
      expected.insert(tally.arrivals[one] > tally.arrivals[other] ? one : other);
    EXPECT_EQ(tally.flagged, expected);
    const bool differs = late.run(program) != seen || shuffled.run(program) != seen;
    EXPECT_FALSE(differs && expected.empty()) << "another schedule changes what a clean program reads";
    ASSERT_FALSE(HasFailure()) << "seed " << seed << "\n" << listing_of(program);
    clean += expected.empty() ? 1 : 0;
    corrupted += differs ? 1 : 0;
  }
  fmt::print("{} programs: {} clean, {} racy, of which another schedule changed {}\n", count, clean, count - clean,
             corrupted);
  if (count < 500) return;
  EXPECT_GT(clean, count / 4);
  EXPECT_LT(clean, count * 3 / 4);
  EXPECT_GT(corrupted, (count - clean) / 4);
}

INSTANTIATE_TEST_SUITE_P(, MixedPrograms, ::testing::Values(Arch::A2, Arch::Ascend950),
                         [](const auto& test) { return "On" + std::string(chip_of(test.param).name); });

}  // namespace
}  // namespace ascsim::random_programs::mixed
