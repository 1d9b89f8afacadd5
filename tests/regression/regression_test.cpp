// Makes a test of each kernel in kernels/, for each of its revisions and chips.
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <random>
#include <set>

#include "tests/regression/comparison.h"
#include "tests/support/command_line.h"
#include "tests/support/witness_tally.h"

namespace ascsim::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::StartsWith;

const std::filesystem::path kKernels = ASCSIM_REGRESSION_KERNELS;

// Compiles a file once for each chip, across all the processes that run its tests.
std::filesystem::path binary_of(const std::filesystem::path& source, const std::string& chip,
                                const std::string& macro = "",
                                const std::string& executable = Workspace().executable()) {
  const Workspace workspace(executable);
  const char* const extension = executable == Workspace().executable() ? ".ask" : ".other.ask";
  std::filesystem::path binary =
      ASCSIM_REGRESSION_BINARIES / source.filename().replace_extension(chip + macro + extension);
  // A binary that finds ascsim's own headers changed rebuilds itself.
  const auto changed = std::max({last_write_time(source), last_write_time(kKernels / "bench.h"),
                                 std::filesystem::last_write_time(workspace.executable())});
  if (!exists(binary) || last_write_time(binary) < changed) {
    Words command{"cc", source, "--chip", chip, "-o", binary};
    if (!macro.empty()) command.push_back("-D" + macro);
    const CommandResult result = workspace.ascsim(command);
    if (result.exit_code != 0) throw std::runtime_error(result.err);
  }
  return binary;
}

Words command_for(const AnnotatedKernel& kernel, const std::string& revision, const std::string& chip) {
  Words command = kernel.flags(revision);
  command.push_back(binary_of(kernel.file, chip));
  return command;
}

class KernelTest : public ::testing::Test {
 public:
  KernelTest(AnnotatedKernel kernel, std::string revision, std::string chip)
      : kernel_(std::move(kernel)), revision_(std::move(revision)), chip_(std::move(chip)) {}

  void TestBody() override {
    Words command = command_for(kernel_, revision_, chip_);
    std::vector<Expectation> expected = kernel_.expected(revision_, chip_);
    check(command, expected);

    // Without --strict the notes, and only they, must go.
    if (std::erase_if(expected, [](const Expectation& one) { return one.has_severity("note"); }) == 0) return;
    std::erase(command, "--strict");
    check(command, expected);
  }

 private:
  void check(const Words& command, const std::vector<Expectation>& expected) const {
    const CommandResult result = Workspace().run(command);
    ASSERT_FALSE(result.report.is_null()) << result;
    const bool fails =
        std::any_of(expected.begin(), expected.end(), [](const Expectation& one) { return one.has_severity("error"); });
    Words wrong = differences(kernel_, expected, result.report.at("findings"));
    if (result.exit_code != (fails ? 1 : 0)) wrong.emplace_back("the exit code");
    EXPECT_THAT(wrong, IsEmpty()) << result;
  }

  AnnotatedKernel kernel_;
  std::string revision_;
  std::string chip_;
};

void register_tests(const AnnotatedKernel& kernel) {
  for (const std::string& revision : kernel.has_fixed_revision ? Words{"faulty", "fixed"} : Words{"faulty"}) {
    for (const std::string& chip : kernel.chips) {
      std::string name = kernel.name;
      if (kernel.has_fixed_revision) name += '_' + revision;
      name += '_' + chip;
      ::testing::RegisterTest(kernel.file.stem().c_str(), name.c_str(), nullptr, nullptr, kernel.file.c_str(),
                              kernel.line, [=] { return new KernelTest(kernel, revision, chip); });
    }
  }
}

const std::vector<AnnotatedKernel> kAllKernels = [] {
  std::vector<AnnotatedKernel> kernels;
  for (const auto& file : std::set<std::filesystem::path>(std::filesystem::directory_iterator(kKernels), {})) {
    if (file.extension() != ".cpp") continue;
    for (const AnnotatedKernel& kernel : read_kernels(file)) register_tests(kernels.emplace_back(kernel));
  }
  return kernels;
}();

const AnnotatedKernel& kernel_named(const std::string& name) {
  const auto found = std::find_if(kAllKernels.begin(), kAllKernels.end(),
                                  [&](const AnnotatedKernel& kernel) { return kernel.name == name; });
  return kAllKernels.at(found - kAllKernels.begin());
}

TEST(RegressionSuite, EveryRaceHasAFixedRevision) {
  for (const AnnotatedKernel& kernel : kAllKernels) {
    for (const Expectation& expected : kernel.expectations) {
      if (expected.verdict.find("-race") != std::string::npos) {
        EXPECT_TRUE(kernel.has_fixed_revision) << kernel.name;
      }
    }
  }
}

TEST(RegressionSuite, FailsAFindingThatDiffersInAnyWay) {
  AnnotatedKernel kernel = kernel_named("L01");
  const nlohmann::json findings = Workspace().run(command_for(kernel, "faulty", "950")).report.at("findings");
  const Expectation right = kernel.expectations.at(0);
  EXPECT_THAT(differences(kernel, {right}, findings), IsEmpty());
  EXPECT_THAT(differences(kernel, {}, findings), ElementsAre(StartsWith("unexpected")));
  EXPECT_THAT(differences(kernel, {right, right}, findings), ElementsAre(StartsWith("missing")));

  const auto mismatch = ElementsAre(StartsWith("unexpected"), StartsWith("missing"));
  std::vector<Expectation> wrong(3, right);
  wrong[0].verdict = "error pipe-race RAW V_MTE2";
  wrong[1].place = kernel.first_accesses.at(0);
  wrong[2].fragment = "words that it does not say";
  for (const Expectation& expected : wrong) EXPECT_THAT(differences(kernel, {expected}, findings), mismatch);
  kernel.first_accesses = {right.place};
  EXPECT_THAT(differences(kernel, {right}, findings), mismatch);
}

// Each of these kernels copies x to y, given the right order.
TEST(RegressionSuite, TheLateScheduleCorruptsTheOutputOfARaceAndOfNothingElse) {
  for (const char* name : {"copy_through_ub", "copy_through_scalars", "copy_through_another_core"}) {
    const AnnotatedKernel& kernel = kernel_named(name);
    for (const std::string& chip : kernel.chips) {
      SCOPED_TRACE(kernel.name + " on " + chip);
      const auto mismatches = [&](const char* revision, const char* schedule) {
        Words command = command_for(kernel, revision, chip);
        command.insert(command.end(), {"--schedule", schedule, "--expect", "y=ramp:100,1"});
        return Workspace().run(command).report.at("outputs").at(0).at("mismatches").get<int>();
      };
      EXPECT_EQ(mismatches("faulty", "program"), 0);
      EXPECT_GT(mismatches("faulty", "late"), 0);
      EXPECT_EQ(mismatches("fixed", "late"), 0);
      EXPECT_EQ(mismatches("fixed", "random:1"), 0);
    }
  }
}

TEST(RegressionSuite, AWitnessShowsARaceBetweenACubeCoreAndAVectorCore) {
  for (const char* name : {"result_through_gm", "result_through_ub"}) {
    Words command = command_for(kernel_named(name), "faulty", "950");
    command.emplace_back("--witness");
    const CommandResult result = Workspace().run(command);
    EXPECT_EQ(result.report.at("findings").at(0).at("witness").at("outcome"), "changes") << result;
  }
}

// Slow; docs/evidence.md has its command and its figures.
TEST(RegressionSuite, DISABLED_WitnessesChangeRacesAndNoCleanKernel) {
  WitnessTally tally;
  const auto run = [&](const AnnotatedKernel& kernel, const std::string& revision, const std::string& chip) {
    const std::string name = kernel.name + ' ' + revision + ' ' + chip;
    const std::vector<Expectation> expected = kernel.expected(revision, chip);
    const bool has_race = std::any_of(expected.begin(), expected.end(), [](const Expectation& one) {
      return one.verdict.find("-race") != std::string::npos || one.verdict.find("stale-cache") != std::string::npos;
    });
    Words command = kernel.flags(revision);
    command.insert(command.end(), {"--arg", "shown=float[8,2112]:fill:0", binary_of(kernel.file, chip, "SHOW_UB")});
    if (has_race) {
      command.emplace_back("--witness");
      tally.add_races(name, Workspace().run(command));
    } else if (expected.empty()) {
      command.insert(command.end(), {"--schedule", "each", "--verbose"});
      const CommandResult result = Workspace().run(command);
      // Lanes read past a buffer race with nothing (O70), but in an output they are an error.
      if (result.out.find("read from outside its buffer ends up in `shown`") != std::string::npos) {
        std::cout << "  left out: " << name << '\n';
        return;
      }
      EXPECT_THAT(result.report.at("failures"), IsEmpty()) << name << result;
      tally.add_clean(result);
    }
  };
  for (const AnnotatedKernel& kernel : kAllKernels) {
    for (const std::string& chip : kernel.chips) {
      run(kernel, "faulty", chip);
      if (kernel.has_fixed_revision) run(kernel, "fixed", chip);
    }
  }
  tally.print();
}

// All that a run found and computed, but for its times, which follow the host's code.
nlohmann::json outcome_on(const Workspace& workspace, const AnnotatedKernel& kernel, Words command) {
  Words tensors{"shown"};
  for (const auto& [name, data] : kernel.arguments) {
    if (data.find('[') != std::string::npos) tensors.push_back(name);
  }
  for (const std::string& name : tensors) command.insert(command.end(), {"--save", (name + '=').append(name)});
  const CommandResult result = workspace.run(command);
  EXPECT_FALSE(result.report.is_null()) << result;
  if (result.report.is_null()) return nullptr;
  nlohmann::json outcome{{"exit", result.exit_code}, {"findings", without_times(result.report.at("findings"))}};
  for (const std::string& name : tensors) {
    if (workspace.has(name)) outcome["values"][name] = std::hash<std::string>{}(workspace.read(name));
  }
  return outcome;
}

// Slow; `./dev check-aarch64` runs it. ASCSIM_OTHER_BUILD is an executable, and ASCSIM_SAMPLE how many tests to draw.
TEST(RegressionSuite, DISABLED_AnotherBuildGivesTheSameValuesAndFindings) {
  struct Run {
    const AnnotatedKernel* kernel;
    std::string revision;
    std::string chip;
  };
  std::vector<Run> runs;
  for (const AnnotatedKernel& kernel : kAllKernels) {
    for (const std::string& chip : kernel.chips) {
      runs.push_back({&kernel, "faulty", chip});
      if (kernel.has_fixed_revision) runs.push_back({&kernel, "fixed", chip});
    }
  }
  const size_t all = runs.size();
  std::shuffle(runs.begin(), runs.end(), std::mt19937(1));
  const char* sample = std::getenv("ASCSIM_SAMPLE");
  if (sample != nullptr && *sample != '\0') runs.resize(std::min<size_t>(all, std::stoul(sample)));

  const char* other_build = std::getenv("ASCSIM_OTHER_BUILD");
  ASSERT_NE(other_build, nullptr);
  size_t same = 0;
  for (const Run& run : runs) {
    SCOPED_TRACE(run.kernel->name + ' ' + run.revision + ' ' + run.chip);
    const auto outcome = [&](const std::string& executable) {
      Words command = run.kernel->flags(run.revision);
      command.insert(command.end(), {"--arg", "shown=float[8,2112]:fill:0",
                                     binary_of(run.kernel->file, run.chip, "SHOW_UB", executable)});
      return outcome_on(Workspace(executable), *run.kernel, command);
    };
    const nlohmann::json changes = nlohmann::json::diff(outcome(Workspace().executable()), outcome(other_build));
    EXPECT_TRUE(changes.empty()) << changes.dump(1);
    same += changes.empty() ? 1 : 0;
  }
  std::cout << same << " the same, of " << runs.size() << " drawn from " << all << '\n';
}

}  // namespace
}  // namespace ascsim::test
