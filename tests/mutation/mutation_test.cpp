// Drops each sync of each operator in kernels/ in turn, and runs the operator's cases. A mutant that is not reported
// must give the same output under every schedule.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <set>

#include "tests/mutation/mutants.h"
#include "tests/support/witness_tally.h"

namespace ascsim::test {
namespace {

namespace fs = std::filesystem;

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::IsEmpty;

enum class Fate : uint8_t { NotReached, Harmless, Warning, Error };
constexpr std::array kFateNames{"not reached", "harmless", "warning", "error"};

Fate fate_of(const Mutants& mutants, size_t site) {
  const CommandResult result = mutants.run(site, "program").result;
  if (!result.codes().empty()) return result.exit_code == 0 ? Fate::Warning : Fate::Error;
  const std::string right = mutants.run(std::nullopt, "program").outputs;
  EXPECT_FALSE(right.empty());
  for (const char* schedule : {"late", "random:1", "random:2"}) {
    EXPECT_TRUE(mutants.run(site, schedule).outputs == right)
        << "it is not reported, yet the output changes under the schedule " << schedule;
  }
  return Fate::Harmless;
}

void print(const std::string& name, const std::vector<SyncSite>& sites, const std::vector<Fate>& fates) {
  std::array<int, kFateNames.size()> counts{};
  for (size_t site = 0; site < sites.size(); ++site) {
    // An operator need not use every shared helper.
    if (fates[site] == Fate::NotReached && sites[site].file.starts_with("common/")) continue;
    const auto fate = static_cast<size_t>(fates[site]);
    ++counts.at(fate);
    if (fates[site] < Fate::Warning) std::cout << "  " << kFateNames.at(fate) << ": " << sites[site].name() << '\n';
  }
  std::cout << "mutants of " << name;
  for (size_t fate = counts.size(); fate-- > 0;) std::cout << ", " << kFateNames.at(fate) << ' ' << counts.at(fate);
  std::cout << '\n';
}

using Mutation = ::testing::TestWithParam<std::string>;

TEST_P(Mutation, EachDroppedSyncIsReportedOrHarmless) {
  const fs::path folder = fs::path(ASCSIM_SOURCES "/kernels") / GetParam();
  Mutants mutants(folder);
  const std::vector<SyncSite>& sites = mutants.sites();
  std::vector<Fate> fates(sites.size(), Fate::NotReached);
  const std::set<fs::path> cases = clean_cases_in(folder);
  ASSERT_FALSE(cases.empty());
  for (const fs::path& file : cases) {
    if (std::all_of(fates.begin(), fates.end(), [](Fate fate) { return fate >= Fate::Warning; })) break;
    const CommandResult intact = mutants.take_case(file);
    ASSERT_EQ(intact.exit_code, 0) << intact;
    ASSERT_THAT(intact.codes(), IsEmpty()) << intact;
    for (size_t site = 0; site < sites.size(); ++site) {
      if (fates[site] >= Fate::Warning || intact.err.find(announcement_of(site)) == std::string::npos) continue;
      SCOPED_TRACE(file.string() + " without " + sites[site].name());
      fates[site] = fate_of(mutants, site);
    }
  }
  print(GetParam(), sites, fates);
}

INSTANTIATE_TEST_SUITE_P(Operators, Mutation, ::testing::ValuesIn(operator_names()),
                         [](const auto& test) { return test.param; });

// Slow; docs/evidence.md has its command and its figures. A mutant counts in the first case that shows a race in it.
TEST(Mutants, DISABLED_WitnessesChangeRacesAndNoCleanKernel) {
  WitnessTally tally;
  int racy = 0;
  int harmed = 0;
  for (const std::string& name : operator_names()) {
    const fs::path folder = fs::path(ASCSIM_SOURCES "/kernels") / name;
    Mutants mutants(folder);
    std::set<size_t> counted;
    for (const fs::path& file : clean_cases_in(folder)) {
      mutants.take_case(file);
      const CommandResult intact = mutants.run(std::nullopt, "each").result;
      EXPECT_EQ(intact.exit_code, 0) << intact;
      tally.add_clean(intact);
      for (size_t site = 0; site < mutants.sites().size(); ++site) {
        if (counted.contains(site) || intact.err.find(announcement_of(site)) == std::string::npos) continue;
        const CommandResult result = mutants.run(site, "program", {"--witness"}).result;
        const WitnessTally::Shown shown = tally.add_races(name + " without " + mutants.sites()[site].name(), result);
        if (shown.a_race) counted.insert(site);
        racy += shown.a_race ? 1 : 0;
        harmed += shown.harm ? 1 : 0;
      }
    }
  }
  tally.print();
  std::cout << "mutants with a race " << racy << ", with harm shown " << harmed << '\n';
}

TEST(SyncSites, AreBarriersPairsAndCallsOfWrappersButNotComments) {
  Sources sources{{"k.cpp",
                   "void wrapper() { PipeBarrier<PIPE_V>(); }\n"
                   "// SyncAll();\n"
                   "SetFlag<HardEvent::V_S>(0);\n"
                   "if (c) AscendC::Simt::ThreadBarrier(); else wrapper();\n"
                   "WaitFlag<HardEvent::V_S>(0); resync();\n"}};
  EXPECT_THAT(add_switches(sources), ElementsAre(FieldsAre("k.cpp", 3, "SetFlag<HardEvent::V_S>(0);"),
                                                 FieldsAre("k.cpp", 4, "AscendC::Simt::ThreadBarrier();"),
                                                 FieldsAre("k.cpp", 4, "wrapper();")));
  EXPECT_THAT(sources.at("k.cpp"),
              ::testing::EndsWith("drops<0>(\"[sync 0]\")) {} else WaitFlag<HardEvent::V_S>(0); resync();\n"));
}

TEST(SyncSites, JoinTheHalvesOfACrossCoreFlagByItsId) {
  Sources sources{{"k.cpp",
                   "CrossCoreSetFlag<2, PIPE_FIX>(kReady);\n"
                   "CrossCoreWaitFlag(kFree + slot);\n"
                   "CrossCoreWaitFlag<2, PIPE_V>(kReady);\n"}};
  EXPECT_THAT(add_switches(sources), ElementsAre(FieldsAre("k.cpp", 1, "CrossCoreSetFlag<2, PIPE_FIX>(kReady);"),
                                                 FieldsAre("k.cpp", 2, "CrossCoreWaitFlag(kFree + slot);")));
}

}  // namespace
}  // namespace ascsim::test
