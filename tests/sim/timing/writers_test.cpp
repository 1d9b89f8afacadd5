#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/output_file.h"
#include "tests/sim/timing/script.h"
#include "traces/trace_files.h"

namespace ascsim::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;
using ::testing::StartsWith;
using enum Pipe;

// Site n is line n.
class Sources final : public SourceMap {
 public:
  const std::vector<SourceFrame>& frames(SiteId site) override {
    frames_.assign(site == kNoSite ? 0 : 1, {"f", "/src/" + file, static_cast<int>(site)});
    return frames_;
  }
  std::string line_text(const std::string& /*file*/, int /*line*/) override { return text; }

  std::string file = "k.cpp";
  std::string text = "  call();";

 private:
  std::vector<SourceFrame> frames_;
};

// A signal's last value at each time that it is given one.
using Wave = std::map<Cycle, std::string>;

std::string unescaped(const std::string& word) {
  std::string text;
  for (size_t at = 0; at < word.size(); at += word[at] == '\\' ? 4 : 1) {
    text += word[at] == '\\' ? static_cast<char>(std::stoi(word.substr(at + 1, 3), nullptr, 8)) : word[at];
  }
  return text == " " ? "" : text;
}

std::map<std::string, Wave> parse_vcd(std::istream&& in) {
  std::map<std::string, std::string> path_of;
  std::string word, scope, code;
  while (in >> word && word != "$enddefinitions") {
    if (word == "$scope" && in >> word >> word) {
      scope += word + '.';
    } else if (word == "$upscope") {
      scope.erase(scope.rfind('.', scope.size() - 2) + 1);
    } else if (word == "$var" && in >> word >> word >> code >> word) {
      path_of[code] = scope + word;
    }
  }
  std::map<std::string, Wave> waves;
  for (Cycle time = 0; in >> word;) {
    const std::string rest = word.substr(1);
    if (word[0] == '#') {
      EXPECT_GE(std::stoull(rest), time);
      time = std::stoull(rest);
    } else if (word[0] == '0' || word[0] == '1') {
      waves[path_of.at(rest)][time] = word[0];
    } else if (word[0] != '$' && in >> code) {
      waves[path_of.at(code)][time] = word[0] == 's' ? unescaped(rest) : std::to_string(std::stoul(rest, nullptr, 2));
    }
  }
  return waves;
}

auto pulse(Cycle begin, Cycle end, const std::string& value = "1", const std::string& idle = "0") {
  return ElementsAre(Pair(0, idle), Pair(begin, value), Pair(end, idle));
}

class Writers : public ::testing::Test {
 protected:
  Writers() { fs::create_directories(folder); }
  ~Writers() override { fs::remove_all(folder); }

  // A load, and an Add that waits for it.
  void add_tile() {
    script.at(10).load(1, bytes(262144)).at(11).set(MTE2, V, 1).at(12).wait(MTE2, V, 1).at(13).vector("Add", alu(64));
  }
  void report_race_at(Pipe pipe, uint64_t sequence) {
    hazard::Finding finding;
    finding.code = Code::PipeRace;
    finding.message = message;
    finding.second = FaultAccess{.issue = {.pipe = pipe, .sequence = sequence}};
    script.then([this, finding] {
      for (hazard::FindingListener* listener : files->listeners()) listener->on_finding(finding);
    });
  }
  void record(int launches = 1) {
    files.emplace(request, sources);
    for (TimelineObserver* observer : files->observers()) script.add_observer(*observer);
    while (launches-- > 0) timing = script.run();
    files->commit();
    waves = parse_vcd(std::ifstream(request.vcd));
  }

  std::vector<std::string> lines_of(const fs::path& name) const {
    std::vector<std::string> lines;
    std::ifstream in(folder / name);
    for (std::string line; std::getline(in, line);) lines.push_back(line);
    return lines;
  }
  std::vector<nlohmann::json> events(const char* phase, const std::string& name) const {
    auto found =
        nlohmann::json::parse(std::ifstream(request.perfetto)).at("traceEvents").get<std::vector<nlohmann::json>>();
    std::erase_if(found,
                  [&](const nlohmann::json& event) { return event.at("ph") != phase || event.at("name") != name; });
    return found;
  }
  static Cycle cycles_in(const nlohmann::json& time) { return std::llround(time.get<double>() * 1000); }

  const fs::path folder = fs::path(::testing::TempDir()) / ("ascsim-traces-" + std::to_string(getpid()));
  tool::TraceRequest request{folder / "run.vcd", folder / "run.json", folder / "profile"};
  Sources sources;
  std::string message = "S may read";
  Script script{chip_of(Arch::A2), 2, 2};
  std::optional<tool::TraceFiles> files;
  LaunchTiming timing;
  std::map<std::string, Wave> waves;
};

TEST_F(Writers, TheVcdShowsWorkWaitsFlagsAndQueues) {
  add_tile();
  script.end_block();
  record();
  const Span load = script.span("load"), wait = script.span("WaitFlag"), add = script.span("Add");
  EXPECT_THAT(waves.at("npu.core0.MTE2.instruction"), pulse(load.start, load.done, "load", ""));
  EXPECT_THAT(waves.at("npu.core0.V.line"), pulse(add.start, add.done, "13 of k.cpp", ""));
  EXPECT_THAT(waves.at("npu.core0.V.busy"), pulse(add.start, add.done));
  EXPECT_THAT(waves.at("npu.core0.V.waiting"), pulse(wait.reached, wait.start));
  EXPECT_THAT(waves.at("npu.core0.V.waits_for"), pulse(wait.reached, wait.start, "MTE2_V_0, line 12 of k.cpp", ""));
  EXPECT_THAT(waves.at("npu.core0.flags.MTE2_V_0"), pulse(wait.start, wait.end));
  EXPECT_THAT(waves.at("npu.core0.V.queue"), ElementsAre(Pair(0, "0"), Pair(wait.issued, "1"), Pair(add.issued, "2"),
                                                         Pair(wait.start, "1"), Pair(add.start, "0")));
}

TEST_F(Writers, AFindingIsMarkedAtItsSecondStep) {
  add_tile();
  report_race_at(S, 7);
  script.scalar().scalar().scalar().scalar().end_block();
  record();
  const Cycle third_access = script.span("GetValue").start + 2 * kTiming910b.scalar.ub_access;
  EXPECT_THAT(waves.at("npu.core0.finding"), pulse(third_access, third_access + 1));
  EXPECT_EQ(waves.at("npu.last_finding").at(third_access), "pipe-race: S may read");
  EXPECT_EQ(cycles_in(events("i", "pipe-race").at(0).at("ts")), third_access);
}

TEST_F(Writers, LaunchesFollowOneAnotherAndAStuckWaitEndsWithItsOwn) {
  script.held([&] { script.wait(MTE2, V, 1).vector("Add", alu(1)); });
  record(2);
  const Cycle reached = script.span("WaitFlag").reached, length = timing.cycles;
  EXPECT_THAT(waves.at("npu.core0.V.waiting"), ElementsAre(Pair(0, "0"), Pair(reached, "1"), Pair(length, "0"),
                                                           Pair(length + reached, "1"), Pair(2 * length, "0")));
  EXPECT_EQ(waves.at("npu.core0.V.queue").at(length), "0");
  EXPECT_EQ(cycles_in(events("X", "stuck on MTE2_V_0").at(1).at("ts")), length + reached);
}

TEST_F(Writers, ASelectionKeepsItsCoresAndCycles) {
  request.selection = {.cores = {1}, .from = 1000, .to = 1500};
  for (const BlockId block : {0, 1}) script.block(block).vector("Add", alu(5000)).end_block();
  record();
  EXPECT_FALSE(waves.contains("npu.core0.V.instruction"));
  EXPECT_THAT(waves.at("npu.core1.V.instruction"), ElementsAre(Pair(1000, "Add")));
  EXPECT_EQ(lines_of("run.vcd").back(), "#1500");
  ASSERT_EQ(events("X", "Add").size(), 1U);
  EXPECT_EQ(cycles_in(events("X", "Add").at(0).at("dur")), 500U);
}

TEST_F(Writers, PerfettoDrawsAnArrowFromSetToWait) {
  add_tile();
  script.end_block();
  record();
  for (const auto& [phase, step] : {std::pair("s", "SetFlag MTE2_V_0"), std::pair("f", "WaitFlag MTE2_V_0")}) {
    for (const char* key : {"ts", "pid", "tid"}) {
      EXPECT_EQ(events(phase, "MTE2_V_0").at(0).at(key), events("X", step).at(0).at(key));
    }
  }
  EXPECT_EQ(events("s", "MTE2_V_0").at(0).at("id"), events("f", "MTE2_V_0").at(0).at("id"));
  EXPECT_EQ(events("X", "Add").at(0).at("args").at("line"), "/src/k.cpp:13");
}

TEST_F(Writers, TablesSumOverCores) {
  for (const BlockId block : {0, 1}) script.block(block).at(13).vector("Add", alu(1828)).end_block();
  record();
  // 1828 repeats and 22 cycles of latency are 1 us at 1.85 GHz; issuing takes 2 cycles.
  EXPECT_THAT(lines_of("profile/instr_exe.csv"),
              ElementsAre("instr,pipe,call_count,cycles,running_time(us),wait_cycles,detail,format",
                          R"("Add",V,2,3700,2.0000,0,"/src/k.cpp:13",1)", R"("Add",S,0,4,0.0022,0,"/src/k.cpp:13",1)"));
  EXPECT_EQ(lines_of("profile/code_exe.csv").at(1), R"("/src/k.cpp:13",2,3704,2.0022,0,"call();",1)");
  EXPECT_THAT(lines_of("profile/PipeUtilization.csv"),
              ::testing::UnorderedElementsAre(
                  HasSubstr("block_id,aiv_time(us),aiv_total_cycles,aiv_vec_time(us),aiv_vec_ratio,"),
                  StartsWith(R"(0,"kernel",0,0,1.0011,1852,1.0000,0.9989,)"),
                  StartsWith(R"(0,"kernel",1,1,1.0011,1852,1.0000,0.9989,)")));
}

TEST_F(Writers, UsersTextStaysTextAndGtkwaveReadsTheVcd) {
  sources.file = "?red?核 $end \"a\\b\".cpp";
  sources.text = "\t=cmd(\"x\",\t1)";
  script.launch.kernel = "?red?kernel";
  message = "two\n#99 lines";
  report_race_at(V, 4);
  add_tile();
  script.end_block();
  record();
  const Cycle start = script.span("Add").start;
  EXPECT_EQ(waves.at("npu.core0.V.line").at(start), "13 of " + sources.file);
  EXPECT_EQ(waves.at("npu.kernel").at(0), " ?red?kernel");
  EXPECT_EQ(events("X", "Add").at(0).at("args").at("line"), "/src/" + sources.file + ":13");
  EXPECT_EQ(events("X", "Add").at(0).at("args").at("source"), "=cmd(\"x\",\t1)");
  EXPECT_THAT(lines_of("profile/code_exe.csv").at(1), HasSubstr(",\"'=cmd(\"\"x\"\",\t1)\","));

  const std::string round_trip = "cd '" + folder.string() + "' && vcd2fst run.vcd run.fst && fst2vcd run.fst >back.vcd";
  ASSERT_EQ(std::system(round_trip.c_str()), 0) << "vcd2fst and fst2vcd come with the gtkwave package";
  EXPECT_THAT(lines_of("back.vcd"), ::testing::Contains(StartsWith("sAdd ")));
  EXPECT_THAT(lines_of("back.vcd"), ::testing::Contains("#" + std::to_string(start)));
}

TEST_F(Writers, TheSaveFileNamesOnlySignalsOfTheVcd) {
  add_tile();
  script.end_block();
  record();
  const std::vector<std::string> lines = lines_of("run.gtkw");
  EXPECT_THAT(lines, ::testing::IsSupersetOf({"-core0", "-V", "npu.core0.V.instruction", "npu.core0.flags.MTE2_V_0"}));
  for (const std::string& line : lines) EXPECT_TRUE(!line.starts_with("npu.") || waves.contains(line)) << line;
}

TEST_F(Writers, NothingAppearsWithoutACommit) {
  request.profile.clear();
  files.emplace(request, sources);
  files.reset();
  EXPECT_TRUE(fs::is_empty(folder));
  request.profile = "/dev/null/profile";
  EXPECT_THROW(files.emplace(request, sources), tool::OutputError);
}

}  // namespace
}  // namespace ascsim::testing
