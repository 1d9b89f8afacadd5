// Set ASCSIM_RANDOM_PROGRAMS for more programs on each chip, and ASCSIM_RANDOM_SEED for other ones.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <random>

#include "hazard/checker.h"
#include "sim/core/schedules/every_reversal.h"
#include "sim/device.h"
#include "sim/memory/global_memory.h"
#include "tests/hazard_programs/interpreter.h"
#include "tests/hazard_programs/reference.h"

namespace ascsim::random_programs {

std::ostream& operator<<(std::ostream& out, OpId id) { return out << id.block << ':' << id.index; }

namespace {

uint64_t setting(const char* name, uint64_t otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::stoull(value) : otherwise;
}

bool is_race(Code code) { return code == Code::PipeRace || code == Code::SamePipeRace || code == Code::CoreRace; }

bool waits_before_a_set(const Program& program) {
  for (const std::vector<Op>& ops : program.blocks) {
    std::map<std::array<int, 3>, int> raised;
    for (const Op& op : ops) {
      if (op.kind == Kind::Set) ++raised[{op.unit, op.peer, op.id}];
      if (op.kind == Kind::Wait && --raised[{op.peer, op.unit, op.id}] < 0) return true;
    }
  }
  return false;
}

// O28 and O29.
bool is_for_the_compiler(const Program& program, OpId first, OpId second) {
  const Op& one = program.blocks[first.block][first.index];
  const Op& other = program.blocks[second.block][second.index];
  if (first.block != second.block || one.kind == Kind::AtomicGm || other.kind == Kind::AtomicGm) return false;
  return one.unit == S || other.unit == S || (one.unit == V && other.unit == V);
}

// Stands between a device and a fresh checker for each program, and notes at which accesses a race was found.
class Witness final : public Observer, public SyncPolicy {
 public:
  static constexpr OpId kFraming{-1, -1};  // the interpreter's own accesses

  // With `own_sites`, each op gets a site of its own, so that a finding names its two ops.
  void watch(const Program& program, hazard::CheckerOptions options, bool own_sites) {
    checker = std::make_unique<hazard::Checker>(options);
    own_sites_ = own_sites;
    races_ = 0;
    arrivals.clear();
    flagged.clear();
    expected_.assign(program.blocks.size(), {});
    for (int block = 0; block < std::ssize(program.blocks); ++block) {
      auto& by_unit = expected_[block];
      by_unit[MTE2].push_back(kFraming);
      for (int index = 0; index < std::ssize(program.blocks[block]); ++index) {
        const Op& op = program.blocks[block][index];
        if (op.accesses()) by_unit[op.unit].push_back({block, index});
      }
      by_unit[MTE3].push_back(kFraming);
      by_unit[S].push_back(kFraming);
    }
  }

  static SiteId site_of(OpId id) { return static_cast<SiteId>(100000 + id.block * 10000 + id.index); }
  static OpId op_at(SiteId site) { return {static_cast<int>(site / 10000) - 10, static_cast<int>(site % 10000)}; }

  void on_work(const WorkStep& step) override {
    check(step, [&](const WorkStep& sited) { checker->on_work(sited); });
  }
  void on_scalar(const ScalarStep& step) override {
    check(step, [&](const ScalarStep& sited) { checker->on_scalar(sited); });
  }
  void on_launch_begin(const LaunchInfo& launch) override { checker->on_launch_begin(launch); }
  void on_block_begin(CoreId core, BlockId block) override { checker->on_block_begin(core, block); }
  void on_held(const Issue& issue, const SyncStep* sync) override { checker->on_held(issue, sync); }
  void on_sync(const SyncStep& step) override { checker->on_sync(step); }
  void on_fault(const Fault& fault) override { checker->on_fault(fault); }
  void on_block_end(const Issue& last, bool completed) override { checker->on_block_end(last, completed); }
  void before_work(const Issue& issue, std::span<const Access> accesses, std::vector<SyncEdge>& edges) override {
    checker->before_work(issue, accesses, edges);
  }
  void before_scalar(const Issue& issue, const ScalarAccess& access, std::vector<SyncEdge>& edges) override {
    checker->before_scalar(issue, access, edges);
  }

  std::unique_ptr<hazard::Checker> checker;
  std::map<OpId, size_t> arrivals;
  std::set<OpId> flagged;

 private:
  template <class Step, class Forward>
  void check(Step step, Forward forward) {
    std::deque<OpId>& expected = expected_[step.issue.block][index_of(step.issue.pipe)];
    ASSERT_FALSE(expected.empty()) << "an extra step of " << step.issue.api;
    const OpId id = expected.front();
    expected.pop_front();
    arrivals.emplace(id, arrivals.size());
    if (own_sites_) step.issue.site = site_of(id);
    forward(step);
    uint64_t races = 0;
    for (const hazard::Finding& finding : checker->findings()) races += is_race(finding.code) ? finding.count : 0;
    if (std::exchange(races_, races) != races) flagged.insert(id);
  }

  std::vector<std::array<std::deque<OpId>, kUnits>> expected_;
  bool own_sites_ = false;
  uint64_t races_ = 0;
};

class Machine {
 public:
  Machine(Arch arch, Schedule schedule) : device_({.chip = &chip_of(arch), .cores = kCores, .schedule = schedule}) {
    gm_ = device_.memory().allocate(kGmBytes, "gm", GlobalMemory::Role::Workspace);
    std::mt19937 dice(1);
    for (int32_t& word : input_) word = static_cast<int32_t>(dice());
  }

  Device& device() { return device_; }

  // All of GM afterwards, or nothing if the launch did not complete.
  std::vector<int32_t> run(const Program& program) {
    std::memcpy(gm_, input_.data(), kGmBytes);
    device_.memory().mark_written(gm_, kGmBytes);
    auto* words = reinterpret_cast<int32_t*>(gm_);
    const auto blocks = static_cast<BlockId>(program.blocks.size());
    if (!device_.launch({"random", blocks, [&] { interpret(program, words); }}).completed) return {};
    return {words, words + input_.size()};
  }

 private:
  Device device_;
  std::byte* gm_ = nullptr;
  std::array<int32_t, kGmBytes / 4> input_{};
};

class RandomPrograms : public ::testing::TestWithParam<Arch> {
 protected:
  RandomPrograms() {
    in_order_.device().add_observer(witness_);
    in_order_.device().set_sync_policy(witness_);
  }

  // Stops at the first program that fails, and lists it.
  template <class Check>
  void for_each_program(uint64_t count, Check check) {
    const uint64_t first = setting("ASCSIM_RANDOM_SEED", 0);
    for (uint64_t seed = first; seed < first + count; ++seed) {
      const Program program = generate(seed, GetParam() == Arch::Ascend950);
      check(program, seed);
      ASSERT_FALSE(HasFailure()) << "seed " << seed << "\n" << listing_of(program);
    }
  }

  std::vector<int32_t> run_checked(const Program& program, hazard::CheckerOptions options, bool own_sites) {
    witness_.watch(program, options, own_sites);
    std::vector<int32_t> output = in_order_.run(program);
    EXPECT_FALSE(output.empty());
    for (const hazard::Finding& finding : findings()) {
      // The programs leave lines unflushed, read stale buffers and wait early, all of which the machine survives.
      const bool is_foreseen = is_race(finding.code) || finding.code == Code::StaleCache ||
                               finding.code == Code::Uninitialised ||
                               (finding.code == Code::FlagMisuse && finding.severity != Severity::Error);
      EXPECT_TRUE(is_foreseen) << finding.message;
    }
    return output;
  }

  const std::vector<hazard::Finding>& findings() const { return witness_.checker->findings(); }

  bool is_called_clean() const {
    return std::none_of(findings().begin(), findings().end(), [](const hazard::Finding& finding) {
      return is_race(finding.code) && finding.severity != Severity::Note;
    });
  }

  // An access is flagged if it races with one that the machine ran before it.
  void expect_flagged(const std::set<std::pair<OpId, OpId>>& pairs, bool own_sites) {
    std::set<OpId> expected;
    for (const auto& [one, other] : pairs) {
      expected.insert(witness_.arrivals.at(one) > witness_.arrivals.at(other) ? one : other);
    }
    EXPECT_EQ(witness_.flagged, expected);
    for (const hazard::Finding& finding : findings()) {
      if (!own_sites || !is_race(finding.code)) continue;
      const std::pair named{Witness::op_at(finding.first.issue.site), Witness::op_at(finding.second->issue.site)};
      EXPECT_TRUE(pairs.contains(named)) << named.first << " and " << named.second << ": " << finding.message;
    }
  }

  // Whatever else an access races with, its race with each copy that reads those bytes is named by that copy's pipe.
  void expect_no_read_hidden(const Program& program, const std::set<std::pair<OpId, OpId>>& pairs) {
    const auto op_of = [&](OpId id) -> const Op& { return program.blocks[id.block][id.index]; };
    for (auto [read, write] : pairs) {
      if (witness_.arrivals.at(read) > witness_.arrivals.at(write)) std::swap(read, write);
      const Op& copy = op_of(read);
      const Touched later = bytes_touched_by(op_of(write));
      const ByteSet shared = read.block == write.block ? ~ByteSet() : all_of_gm();
      if ((copy.unit != MTE2 && copy.unit != MTE3) || (bytes_touched_by(copy).read & later.written & shared).none())
        continue;
      bool is_named = false;
      for (const hazard::Finding& finding : findings()) {
        if (!is_race(finding.code)) continue;
        OpId one = Witness::op_at(finding.first.issue.site);
        OpId other = Witness::op_at(finding.second->issue.site);
        if (one == write) std::swap(one, other);
        is_named = is_named || (other == write && one.block == read.block && op_of(one).unit == copy.unit);
      }
      EXPECT_TRUE(is_named) << read << " and " << write;
    }
  }

  const uint64_t count_ = setting("ASCSIM_RANDOM_PROGRAMS", 2000);
  Witness witness_;
  Machine in_order_{GetParam(), {}};
};

TEST_P(RandomPrograms, AreFlaggedAsTheReferenceSaysAndCleanOnesIgnoreTheSchedule) {
  Machine late(GetParam(), {Schedule::Kind::Late});
  Machine shuffled(GetParam(), {Schedule::Kind::Random, 7});
  uint64_t clean = 0;
  uint64_t corrupted = 0;
  for_each_program(count_, [&](const Program& program, uint64_t seed) {
    const bool strict = seed % 2 == 1;
    const bool own_sites = seed % 4 >= 2;
    const std::vector<int32_t> output = run_checked(program, {.strict = strict}, own_sites);
    if (HasFailure()) return;
    const auto pairs = racing_pairs(program, strict);
    expect_flagged(pairs, own_sites);
    if (own_sites) expect_no_read_hidden(program, pairs);

    const bool differs = late.run(program) != output || shuffled.run(program) != output;
    EXPECT_FALSE(differs && is_called_clean()) << "another schedule changes the output of a clean program";
    clean += is_called_clean() ? 1 : 0;
    corrupted += differs ? 1 : 0;
  });
  fmt::print("{} programs: {} clean, {} racy, of which another schedule changed {}\n", count_, clean, count_ - clean,
             corrupted);
  if (HasFailure() || count_ < 500) return;
  EXPECT_GT(clean, count_ * 35 / 100);
  EXPECT_LT(clean, count_ * 65 / 100);
  EXPECT_GT(corrupted, (count_ - clean) / 3);
}

TEST_P(RandomPrograms, CleanOnesIgnoreTheSchedulesOfWitnesses) {
  Machine reversed(GetParam(), {});
  EveryReversal lines;
  reversed.device().add_observer(lines);
  bool differs = false;
  size_t schedules = 0;
  reversed.device().set_rerunner([&](Reruns& reruns, const LaunchResult& /*result*/) {
    const RerunEnd in_order = reruns.run({});
    differs = false;
    schedules = lines.reversals().size();
    for (const Reversal& reversal : lines.reversals()) {
      const RerunEnd rerun = reruns.run(reversal);
      differs = differs || !rerun.completed || rerun.memory.contents != in_order.memory.contents;
    }
  });
  uint64_t clean = 0;
  uint64_t clean_schedules = 0;
  uint64_t corrupted = 0;
  const uint64_t count = count_ / 40;
  for_each_program(count, [&](const Program& program, uint64_t /*seed*/) {
    run_checked(program, {}, false);
    reversed.run(program);
    EXPECT_FALSE(differs && is_called_clean()) << "a witness's schedule changes the output of a clean program";
    clean += is_called_clean() ? 1 : 0;
    clean_schedules += is_called_clean() ? schedules : 0;
    corrupted += differs ? 1 : 0;
  });
  fmt::print("{} programs: {} clean under {} schedules, {} racy, of which {} changed\n", count, clean, clean_schedules,
             count - clean, corrupted);
  EXPECT_TRUE(count < 50 || corrupted > (count - clean) / 3);
}

TEST_P(RandomPrograms, UnderAutoSyncKeepOnlyRacesThatItDoesNotCover) {
  uint64_t fixed = 0;
  for_each_program(count_ / 4, [&](const Program& program, uint64_t /*seed*/) {
    // An inserted wait on S may stand between such a wait and its set, and then the device hangs too.
    if (waits_before_a_set(program)) return;
    run_checked(program, {.auto_sync = true}, true);
    fixed += witness_.checker->fixed_by_auto_sync();
    const auto pairs = racing_pairs(program, false);
    for (const hazard::Finding& finding : findings()) {
      if (!is_race(finding.code) || finding.severity != Severity::Error) continue;
      const OpId first = Witness::op_at(finding.first.issue.site);
      const OpId second = Witness::op_at(finding.second->issue.site);
      EXPECT_TRUE(pairs.contains({first, second})) << first << " and " << second;
      EXPECT_FALSE(is_for_the_compiler(program, first, second)) << first << " and " << second;
    }
  });
  EXPECT_TRUE(fixed > 0 || count_ < 500);
}

INSTANTIATE_TEST_SUITE_P(, RandomPrograms, ::testing::Values(Arch::A2, Arch::Ascend950),
                         [](const auto& test) { return "On" + std::string(chip_of(test.param).name); });

}  // namespace
}  // namespace ascsim::random_programs
