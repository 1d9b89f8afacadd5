// What the compiler cannot check of a new chip, pipe or memory.
#include "sim/chip/chip.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <type_traits>
#include <vector>

#include "kernel_operator.h"
#include "sim/chip/timing_profile.h"
#include "sim/device.h"

namespace ascsim::testing {
namespace {

// Whether the last field can be left out.
template <class Profile, class... Fields>
constexpr bool kTakes = requires(Fields... fields) {
  Profile{fields...};
};

static_assert(!std::is_default_constructible_v<Required<bool>>);
static_assert(kTakes<SyncProfile, uint32_t, uint32_t, uint32_t> && !kTakes<SyncProfile, uint32_t, uint32_t>);

TEST(Chips, EachIsFoundByAllItsNames) {
  for (const Chip& chip : all_chips()) {
    EXPECT_EQ(&chip_of(chip.arch), &chip);
    for (const std::string& name :
         {std::string(chip.name), std::to_string(chip.npu_arch), "c" + std::to_string(chip.cce_aicore),
          std::string(chip.vendor.short_soc_version), std::string(chip.vendor.full_soc_version)}) {
      EXPECT_EQ(find_chip(name), &chip) << chip.name << " as " << name;
    }
    EXPECT_FALSE(chip.vendor.arch_folders.empty()) << chip.name;
  }
}

TEST(Chips, EachHasTimingForAllThatItsCoresHave) {
  for (const Chip& chip : all_chips()) {
    SCOPED_TRACE(chip.name);
    ASSERT_NE(chip.timing, nullptr);
    const TimingProfile& timing = *chip.timing;
    EXPECT_EQ(std::ranges::count(all_chips(), &timing, &Chip::timing), 1);
    EXPECT_EQ(timing.registers != nullptr, chip.features.vector_registers);
    EXPECT_EQ(timing.threads != nullptr, chip.features.simt);
    EXPECT_THAT(chip.vector_cores, ::testing::AllOf(::testing::Gt(0), ::testing::Le(kMostVectorCores)));
    for (const CoreKind& kind : chip.core_kinds) {
      EXPECT_TRUE(kind.pipes[Pipe::S] && kind.ordered_pipes[Pipe::S]) << kind.name;
      for (const Pipe pipe : kPipes) {
        if (pipe == Pipe::S || !kind.pipes[pipe]) continue;
        EXPECT_GT(timing.pipes[pipe].queue_depth, 0U) << name_of(pipe);
      }
    }
  }
}

TEST(Chips, EachPipeAndMemoryBelongsToSomeCore) {
  std::vector<CoreKind> kinds;
  for (const Chip& chip : all_chips()) kinds.insert(kinds.end(), chip.core_kinds.begin(), chip.core_kinds.end());
  for (const Pipe pipe : kPipes) {
    EXPECT_TRUE(std::ranges::any_of(kinds, [=](const CoreKind& kind) { return kind.pipes[pipe]; })) << name_of(pipe);
  }
  for (const Space space : kSpaces) {
    const auto has_it = [=](const CoreKind& kind) { return kind.memories[space].usable > 0; };
    EXPECT_EQ(std::ranges::any_of(kinds, has_it), space != Space::GM && space == as_owned(space)) << name_of(space);
  }
}

TEST(Chips, CoresAreBuiltFromTheirKind) {
  struct Messages final : Observer {
    std::vector<std::string> all;
    void on_fault(const Fault& fault) override { all.push_back(fault.message); }
  } messages;
  Chip chip = chip_of(Arch::A2);
  CoreKind small = chip.vector_core();
  small.name = "small";
  small.pipes[Pipe::MTE3] = false;
  small.memories[Space::UB].usable = 4096;
  chip.core_kinds = {&small, 1};
  Device device({.chip = &chip});
  device.add_observer(messages);

  uint32_t ub_bytes = 0;
  const LaunchResult result = device.launch({"kernel", 1, [&] {
                                               ub_bytes = abi::running_core.ub_bytes;
                                               AscendC::PipeBarrier<PIPE_V>();
                                               AscendC::PipeBarrier<PIPE_MTE3>();
                                             }});
  EXPECT_EQ(ub_bytes, 4096U);
  EXPECT_EQ(result.instructions, 1U);
  EXPECT_THAT(messages.all, ::testing::IsEmpty());
}

}  // namespace
}  // namespace ascsim::testing
