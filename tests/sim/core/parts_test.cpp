#include "sim/chip/parts.h"

#include <gtest/gtest.h>

#include <tuple>

#include "sim/chip/timing_profile.h"

namespace ascsim {
namespace {

TEST(Parts, AFamilyHasTheNumbersOfOne) {
  for (const Chip& family : all_chips()) {
    const Chip* part = find_part(family.vendor.full_soc_version);
    ASSERT_NE(part, nullptr);
    EXPECT_EQ(part->vector_cores, family.vector_cores);
    EXPECT_EQ(part->timing->clock_hz, family.timing->clock_hz);
    EXPECT_EQ(part->timing->memory.l2_bytes, family.timing->memory.l2_bytes);
    EXPECT_EQ(part->timing->memory.hbm_latency, family.timing->memory.hbm_latency);
  }
}

TEST(Parts, EachIsFoundByItsName) {
  for (const Part& part : all_parts()) {
    ASSERT_NE(find_part(part.name), nullptr) << part.name;
    EXPECT_EQ(&part_of(*find_part(part.name)), &part);
    EXPECT_EQ(find_chip(part.name), &chip_of(part.arch)) << part.name;
  }
  for (const char* name : {"Ascend910B5", "Ascend910_9399", "Ascend950PR_9591", "Ascend910A", "Ascend910ProB"}) {
    EXPECT_EQ(find_part(name), nullptr) << name;
  }
}

// The numbers are from the vendor's platform_config files.
TEST(Parts, HaveTheirOwnCoresClockAndL2) {
  for (const auto& [name, cores, hz, l2_mib] : {std::tuple{"ascend910b4", 40, 1.5e9, 96},
                                                {"910B4-1", 40, 1.5e9, 168},
                                                {"Ascend910_9599", 72, 1.8e9, 128},
                                                {"Ascend950PR_957bx", 56, 1.65e9, 112}}) {
    const Chip& part = *find_part(name);
    const TimingProfile& family = *chip_of(part.arch).timing;
    EXPECT_EQ(part.vector_cores, cores);
    EXPECT_NEAR(part.timing->clock_hz, hz, 1);
    EXPECT_EQ(part.timing->memory.l2_bytes >> 20, l2_mib);
    // Memory is as fast in seconds.
    EXPECT_NEAR(part.timing->memory.hbm_rate * hz, family.memory.hbm_rate * family.clock_hz, 1e3);
    EXPECT_NEAR(part.timing->memory.hbm_latency / hz, family.memory.hbm_latency / family.clock_hz, 1e-9);
  }
}

}  // namespace
}  // namespace ascsim
