// Every option of `run` and `test`, crossed with every kind of input: it changes what it is about, or is refused by
// name. An option that --help lists and this table lacks fails the test.
#include <map>
#include <regex>
#include <set>

#include "tests/gate/inputs.h"

namespace ascsim::test {
namespace {

using ::testing::HasSubstr;

struct Trial {
  std::string option;
  std::string value{};
  // What must differ from a run without it: a place in the JSON report, a file, `stdout` or `stderr`.
  std::string changes{};
  std::string with{};  // the options of both runs
  int key = 0;
};

const std::vector<Trial>& trials_of_run() {
  static const std::vector<Trial> trials{
      {"--verbose", "", "stderr"},
      {"--chip", "910b", "/chip"},
      {"-D", "AMOUNT=3", "values"},
      {"-I", "more", "values"},
      {"--include", "more/extra.h", "values"},
      {"--dtype", "extra=float32", "values"},
      {"--opbase", "base", "values"},
      {"--auto-sync", "on", "/findings", "", 2},
      {"--cce-auto-sync", "", "/findings", "", 2},
      {"--cce-no-dcache-flush", "", "/findings", "", 2},
      {"--cce-simd-vf-fusion", "true", "/findings", "", 2},
      {"--cores", "1", "/launches"},
      {"--zero-device-memory", "", "/findings", "", 2},
      {"--poison-device-memory", "", "stderr", "--zero-device-memory"},
      {"--strict", "", "/findings", "--auto-sync on", 2},
      {"--werror", "", "/werror"},
      {"--witness", "", "/findings", "", 2},
      {"--schedule", "late", "values", "", 2},
      {"--timeout", "1e-6", "/stop"},
      {"--l2-size", "65536", "/launches", "", 2},
      {"--work-limit", "1", "/stop"},
      {"--entry", "other", "stderr"},
      {"--blocks", "1", "/launches"},
      {"--tiling-key", "1", "/launches"},
      {"--arg", "absent", "stderr"},
      {"--expect", "y=fill:9", "/outputs"},
      {"--rtol", "0.5", "/outputs"},
      {"--atol", "0.5", "/outputs"},
      {"--save", "y=made.npy", "made.npy"},
      {"--input", "'x=float32[256]'", "/call", "--output 'y=float32[128]'"},
      {"--attr", "unused=1", "/call", "--input 'x=float32[128]' --output 'y=float32[128]'"},
      {"--output", "'y=float32[256]'", "/call", "--input 'x=float32[128]'"},
      {"--seed", "5", "values"},
      {"--deterministic", "", "values"},
      {"--no-golden", "", "/outputs"},
      {"--script-network", "", "/call", "--input 'x=float32[384]' --output 'y=float32[384]'"},
      {"--compare", "binary_equal", "/outputs"},
      {"--cases", "other.csv", "/name"},
      {"--case", "other", "stderr"},
      {"--json", "-", "stderr"},
      {"--sarif", "made.sarif", "made.sarif"},
      {"--junit", "made.xml", "made.xml"},
      {"--mismatch-dir", "made", "/outputs", "--expect y=fill:9"},
      {"--html", "made.html", "made.html"},
      {"--vcd", "made.vcd", "made.vcd"},
      {"--perfetto", "made.trace", "made.trace"},
      {"--profile", "made", "made/code_exe.csv"},
      {"--trace-cores", "1", "made.trace", "--perfetto made.trace"},
      {"--trace-cycles", "0:10", "made.trace", "--perfetto made.trace"},
      {"--fix", "", "/mending"},
      {"--fix-patch", "made.diff", "/mending"},
      {"--advise", "", "/advice"},
      {"--suppressions", "known.json", "/suppressed", "", 2},
      {"--baseline", "made.json", "made.json", "--update-baselines --cycle-baseline made.cycles", 2},
      {"--cycle-baseline", "made.json", "made.json", "--update-baselines --baseline made.findings"},
      {"--cycle-tolerance", "1e9", "/failures", "--cores 1 --cycle-baseline cycles.json"},
      {"--update-baselines", "", "made.json", "--baseline made.json"},
  };
  return trials;
}

// Those that `run` lacks, or implements in another way.
const std::vector<Trial>& trials_of_test() {
  static const std::vector<Trial> trials{
      {"--jobs", "7", "stderr", "--verbose"},
      {"--filter", "typo", "/cases"},
      {"--shard", "2/2", "/cases"},
      {"--list", "", "stderr"},
      {"--max-elements", "1", "/cases"},
      {"--explore", "1", "/cases"},
      {"--html", "made.html", "made.html"},
      {"--lcov", "made.info", "made.info"},
      {"--changed", "none", "stderr"},
      {"--budget", "1e-9", "/cases"},
      {"--resume", "/dev/null/none", "stderr"},
  };
  return trials;
}

std::set<std::string> options_in_help(const std::string& command) {
  const std::string help = Workspace().ascsim({command, "--help"}).out;
  const std::regex option(R"(\n  (?:-\w,)?(--?[\w-]+))");
  std::set<std::string> names;
  for (auto match = std::sregex_iterator(help.begin(), help.end(), option); match != std::sregex_iterator(); ++match) {
    names.insert((*match)[1]);
  }
  names.erase("--help");
  return names;
}

TEST(EveryOption, HasATrial) {
  std::set<std::string> tried;
  for (const Trial& trial : trials_of_run()) tried.insert(trial.option);
  EXPECT_EQ(options_in_help("run"), tried);
  for (const Trial& trial : trials_of_test()) tried.insert(trial.option);
  EXPECT_THAT(options_in_help("test"), testing::IsSubsetOf(tried));
}

class EveryOptionOn : public InputTest {
 protected:
  EveryOptionOn() {
    write("more/extra.h", "#define AMOUNT 3\n");
    write("base/pkg_inc/op_common/atvoss/extra.h", "#define AMOUNT 3\n");
    write("known.json", R"({"format": 1, "suppressions": [{"code": "pipe-race", "file": "probe.cpp"}]})");
    const std::string table = read("ops/math/probe/tests/st/probe.csv");
    write("other.csv", std::regex_replace(table, std::regex("only"), "other"));
  }

  struct Seen {
    CommandResult result;
    std::map<std::string, std::string> files;
  };

  const Seen& outcome_of(const std::string& command) {
    const auto [entry, is_new] = seen_.try_emplace(command);
    if (!is_new) return entry->second;
    Seen& seen = entry->second;
    seen.result = shell("rm -rf made* values.bin r.json; " + command + " --json r.json");
    if (has("r.json")) seen.result.report = nlohmann::json::parse(read("r.json"));
    for (const auto& file : std::filesystem::recursive_directory_iterator(path())) {
      const std::string name = file.path().lexically_relative(path());
      if (file.is_regular_file() && (name.starts_with("made") || name == "values.bin")) seen.files[name] = read(name);
    }
    return seen;
  }

  static std::string part_of(const Seen& seen, const std::string& part) {
    if (part == "stderr") return seen.result.err;
    if (!part.starts_with('/')) {
      const auto file = seen.files.find(part == "values" ? "values.bin" : part);
      return file == seen.files.end() ? "" : file->second;
    }
    const nlohmann::json::json_pointer place(part);
    if (!seen.result.report.contains(place)) return "";
    return std::regex_replace(seen.result.report.at(place).dump(), std::regex(R"("seconds":[^,}]*)"), "");
  }

  void check(const Trial& trial, std::string command) {
    // A program saves its own.
    if (trial.changes == "values" && (is_bare() || GetParam() == Input::OperatorFolder)) {
      command += " --save y=values.bin";
    }
    command = "PROBE_SAVES=\"$PWD/values.bin\" " + command + " " + trial.with;
    const Seen& with = outcome_of(command + " " + trial.option + " " + trial.value);
    if (with.result.exit_code == 2) {
      // The refusal names the option, its value, or an option that it needs and that does not apply either.
      const auto is_named = [&](const std::string& words) {
        const std::string word = words.substr(0, words.find(' '));
        return !word.empty() && with.result.err.find(word) != std::string::npos;
      };
      const std::string subject = trial.option.substr(trial.option.find_first_not_of('-'));
      EXPECT_TRUE(is_named(trial.option) || is_named(trial.value) || is_named(trial.with) ||
                  is_named(subject.substr(0, subject.find('-'))))
          << trial.option << with.result;
      return;
    }
    EXPECT_NE(part_of(with, trial.changes), part_of(outcome_of(command), trial.changes))
        << trial.option << " left " << trial.changes << " as it was" << with.result;
  }

 private:
  std::map<std::string, Seen> seen_;
};

TEST_P(EveryOptionOn, TakesEffectOrIsRefused) {
  ASSERT_EQ(shell(run_command(0) + " --cycle-baseline cycles.json --update-baselines").exit_code, 0);
  for (const Trial& trial : trials_of_run()) check(trial, run_command(trial.key));
  // A bare source or binary has no arguments under `test`.
  if (GetParam() == Input::Source || GetParam() == Input::Binary) return;
  for (const Trial& trial : trials_of_test()) check(trial, "\"$ascsim\" test " + input(trial.key));
}

INSTANTIATE_TEST_SUITE_P(Every, EveryOptionOn,
                         testing::Values(Input::Source, Input::Case, Input::Binary, Input::ProgramBinary,
                                         Input::OperatorFolder, Input::UnitSuite),
                         testing::PrintToStringParamName());

class AReplay : public EveryOptionOn {};

// The command that replays a witness must simulate the same thing, so it repeats all options but these.
TEST_P(AReplay, RepeatsEveryOptionThatChangesTheSimulation) {
  const std::regex left_out(
      "--(verbose|witness|schedule|save|cases?|json|sarif|junit|mismatch-dir|html|vcd|perfetto|profile|trace-.*|fix.*|"
      "advise|suppressions|.*baselines?|cycle-tolerance)");
  int replays = 0;
  for (const Trial& trial : trials_of_run()) {
    if (std::regex_match(trial.option, left_out)) continue;
    const std::string command = run_command(2) + " --witness " + trial.with + " " + trial.option + " " + trial.value;
    // An option that is refused for this input, or that stops the run, leaves no witness.
    const nlohmann::json& report = outcome_of(command).result.report;
    const nlohmann::json findings = report.is_null() ? nlohmann::json::array() : report.at("findings");
    for (const nlohmann::json& finding : findings) {
      const std::string replay = finding.value("/witness/replay"_json_pointer, "");
      if (replay.empty()) continue;
      EXPECT_THAT(replay, HasSubstr(" " + trial.option));
      ++replays;
    }
  }
  EXPECT_GT(replays, 10);
}

INSTANTIATE_TEST_SUITE_P(Of, AReplay, testing::Values(Input::Source, Input::OperatorFolder),
                         testing::PrintToStringParamName());

class ABinary : public InputTest {};

TEST_P(ABinary, IsOverriddenByAFlagEitherWay) {
  const auto findings = [&](const std::string& flags) {
    return nlohmann::json::parse(shell(run_command(2) + " --json - " + flags).out).at("findings");
  };
  const std::string on = "--auto-sync on --cce-no-dcache-flush --cce-simd-vf-fusion=true";
  const nlohmann::json without = findings("");
  const nlohmann::json with = findings(on);
  ASSERT_NE(with, without);
  ASSERT_EQ(shell("\"$ascsim\" cc probe.cpp -o probe.ask " + on).exit_code, 0);
  EXPECT_EQ(findings(""), with);
  EXPECT_THAT(shell(run_command(2)).out, HasSubstr("auto-sync on, from the binary"));
  EXPECT_EQ(findings("--auto-sync off --cce-no-dcache-flush=false --cce-simd-vf-fusion=false"), without);
}

TEST_P(ABinary, RefusesOptionsThatContradictEachOther) {
  for (const char* flags : {"--chip 950 --chip 910b --vcd t.vcd", "--auto-sync off --cce-auto-sync", "--blocks 3",
                            "--timeout 5 --timeout 6", "--trace-cores 0", "--cycle-tolerance 5"}) {
    EXPECT_EQ(shell(run_command(0) + " " + flags).exit_code, 2) << flags;
  }
  EXPECT_EQ(shell(run_command(0) + " --chip 950 --npu-arch=dav-3510 --blocks 2").exit_code, 0);
}

INSTANTIATE_TEST_SUITE_P(Bare, ABinary, testing::Values(Input::Binary), testing::PrintToStringParamName());

}  // namespace
}  // namespace ascsim::test
