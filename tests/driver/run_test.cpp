#include <sys/resource.h>

#include <csignal>
#include <thread>

#include "tests/driver/kernels.h"
#include "tests/support/npy_bytes.h"

namespace ascsim::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

class RunTest : public ScaleTest {
 protected:
  CommandResult run_case(const std::string& text, Words options = {}) const {
    add_case("case", text);
    options.emplace_back("case");
    return run(options);
  }

  // One message, exit code 2, and no report.
  void expect_refusal(const Words& words, const std::string& cause) const {
    const CommandResult result = run(words);
    EXPECT_EQ(result.exit_code, 2) << result;
    EXPECT_THAT(result.err, AllOf(StartsWith("ascsim: error: "), HasSubstr(cause)));
    EXPECT_EQ(result.err.find("ascsim: error: ", 1), std::string::npos) << result;
    EXPECT_TRUE(result.report.is_null());
  }
};

std::vector<float> ramp(size_t count, float step) {
  std::vector<float> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = step * static_cast<float>(i);
  return values;
}

TEST_F(RunTest, ACleanKernelPassesQuietlyAndWritesEveryOutput) {
  const CommandResult result =
      run_case(scale_case(kNone), {"--chip", "Ascend910B1", "--vcd", "t.vcd", "--perfetto", "t.json", "--html",
                                   "t.html", "--sarif", "t.sarif", "--junit", "t.xml"});
  ASSERT_EQ(result.exit_code, 0) << result;
  EXPECT_EQ(result.err, "");
  EXPECT_THAT(result.out, AllOf(HasSubstr("cycles"), HasSubstr("MTE2")));
  EXPECT_EQ(result.report["format"], 1);
  EXPECT_EQ(result.report["chip"], "910b");
  EXPECT_EQ(result.report["auto_sync"], false);
  EXPECT_EQ(result.report["launches"][0]["kernel"], "scale");
  EXPECT_EQ(result.report["launches"][0]["blocks"], 2);
  EXPECT_GT(result.report["launches"][0]["pipes"]["MTE2"]["busy_us"], 0);
  EXPECT_THAT(result.codes(), IsEmpty());
  EXPECT_THAT(read("t.vcd"), HasSubstr("$enddefinitions"));
  EXPECT_THAT(read("t.json"), HasSubstr("Muls"));
  EXPECT_THAT(read("t.html"), HasSubstr("</html>"));
  EXPECT_THAT(read("t.sarif"), HasSubstr("2.1.0"));
  EXPECT_THAT(read("t.xml"), HasSubstr("<testcase"));
}

TEST_F(RunTest, ARaceFailsWithBothLinesEvenIfTheCaseExpectsIt) {
  const CommandResult result = run_case(scale_case(kRace, R"("findings": [{"code": "pipe-race"}])"));
  ASSERT_EQ(result.exit_code, 1) << result;
  ASSERT_THAT(result.codes(), ElementsAre("pipe-race"));
  const nlohmann::json& race = result.report["findings"][0];
  EXPECT_THAT(race["first"]["file"].get<std::string>(), EndsWith("scale.cpp"));
  EXPECT_EQ(race["first"]["line"], line_of(kScale, "Muls("));
  EXPECT_EQ(race["second"]["line"], line_of(kScale, "DataCopy(out"));
  EXPECT_EQ(race["fix"]["sync"], "V_MTE3");
}

TEST_F(RunTest, AHangOrADivisionByZeroIsAFindingWithItsLine) {
  for (const auto& [fault, code, text] : {std::tuple(kHang, "deadlock", "V_S"), {kDivision, "crash", "/ zero"}}) {
    const CommandResult result = run_case(scale_case(fault));
    ASSERT_EQ(result.exit_code, 1) << result;
    ASSERT_THAT(result.codes(), ElementsAre(code));
    EXPECT_EQ(result.report["findings"][0]["first"]["line"], line_of(kScale, text));
  }
}

TEST_F(RunTest, AnEndlessLoopStopsAtALimitAndAFindingOutranksThat) {
  const CommandResult limited = run_case(scale_case(kEndlessLoop), {"--work-limit", "100000"});
  ASSERT_EQ(limited.exit_code, 3) << limited;
  EXPECT_EQ(limited.report["stop"]["reason"], "limit");
  EXPECT_THAT(limited.out, HasSubstr("scale.cpp:" + std::to_string(line_of(kScale, "while ("))));

  const CommandResult timed = run({"case", "--timeout", "0.2", "--work-limit", "1e18"});
  ASSERT_EQ(timed.exit_code, 3) << timed;
  EXPECT_EQ(timed.report["stop"]["reason"], "timeout");

  const CommandResult racy = run_case(scale_case(kRaceThenEndlessLoop), {"--work-limit", "100000"});
  EXPECT_EQ(racy.exit_code, 1) << racy;
  EXPECT_EQ(racy.report["stop"]["reason"], "limit");
  // Bad input outranks both.
  EXPECT_EQ(run({"case", "--work-limit", "100000", "--sarif", "/dev/full"}).exit_code, 2);
}

TEST_F(RunTest, CtrlCKeepsWhatWasFound) {
  add_case("case", scale_case(kEndlessLoop));
  const pid_t process =
      start({"run", "case", "--verbose", "--work-limit", "1e18", "--timeout", "600", "--json", "r.json"});
  while (read(".err").find("launching") == std::string::npos && read(".err").find("error") == std::string::npos) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  EXPECT_FALSE(has("r.json"));
  kill(process, SIGINT);
  const CommandResult result = finish(process);
  ASSERT_EQ(result.exit_code, 3) << result;
  EXPECT_EQ(nlohmann::json::parse(read("r.json"))["stop"]["reason"], "interrupted");
}

TEST_F(RunTest, AnOutputThatDoesNotFitLeavesTheOldOneAlone) {
  ASSERT_EQ(ascsim({"cc", "scale.cpp", "-o", "scale.ask"}).exit_code, 0);
  add_case("case", replaced(scale_case(kNone), R"("source": "../scale.cpp")", R"("binary": "../scale.ask")"));
  write("page.html", "old");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{4096, usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  const pid_t process = start({"run", "case", "--html", "page.html"});
  setrlimit(RLIMIT_FSIZE, &usual);
  const CommandResult result = finish(process);
  EXPECT_EQ(result.exit_code, 2) << result;
  EXPECT_THAT(result.err, HasSubstr("page.html"));
  EXPECT_EQ(read("page.html"), "old");
}

TEST_F(RunTest, AWrongOutputIsCountedShownAndSaved) {
  const CommandResult result = run_case(scale_case(kNone, "", 3));
  ASSERT_EQ(result.exit_code, 1) << result;
  EXPECT_EQ(result.report["outputs"][0]["mismatches"], 127);
  EXPECT_THAT(result.out, AllOf(HasSubstr("[1, 63]"), HasSubstr("381"), HasSubstr("ascsim-out/case/y.npy")));
  EXPECT_EQ(read("ascsim-out/case/y.npy"), npy_bytes("<f4", "(2, 64)", raw_bytes(ramp(128, 2))));
}

TEST_F(RunTest, ABinaryRunsFromFlagsWithItsSourceGone) {
  write("输入 x.npy", npy_bytes("<f4", "(64,)", raw_bytes(ramp(64, 1))));
  ASSERT_EQ(ascsim({"cc", "scale.cpp", "-o", "核 1.ask", "--chip", "dav-2201", "--cce-auto-sync"}).exit_code, 0);
  std::filesystem::remove(path() / "scale.cpp");
  const Words launch{"核 1.ask", "--arg",     "输入 x.npy", "--arg",  "y=float[64]",
                     "--arg",    "float:0.5", "--arg",      "int32:0"};
  const auto with = [&](Words more) {
    more.insert(more.begin(), launch.begin(), launch.end());
    return more;
  };
  const CommandResult clean = run(with({"--save", "y=y.bin", "--expect", "y=ramp:0,0.5"}));
  ASSERT_EQ(clean.exit_code, 0) << clean;
  EXPECT_EQ(clean.report["chip"], "910b");
  EXPECT_EQ(clean.report["auto_sync"], true);
  EXPECT_EQ(read("y.bin"), raw_bytes(ramp(64, 0.5)));

  const CommandResult racy = run(with({"--tiling-key", "1", "--cce-auto-sync=off"}));
  EXPECT_EQ(racy.exit_code, 1) << racy;
  EXPECT_THAT(racy.out, HasSubstr("DataCopy(out, tile, 64);"));

  expect_refusal(with({"--chip", "950"}), "compiled for 910b, not for 950");
  expect_refusal(with({"--arg", "absent"}), "takes 4 arguments, but is given 5");
  expect_refusal(with({"--entry", "other"}), "other");
  expect_refusal({"核 1.ask", "--arg", "absent", "--arg", "absent", "--arg", "int32:1", "--arg", "int32:0"},
                 "`arg2` is a scalar of int32, but scale takes `float factor`");
  const std::string binary = read("核 1.ask");
  write("cut.ask", binary.substr(0, binary.size() / 2));
  expect_refusal({"cut.ask"}, "truncated");
}

TEST_F(RunTest, BadInputGivesOneClearMessage) {
  expect_refusal({"nowhere.cpp"}, "nowhere.cpp: No such file");
  write("broken.cpp", "\n\nint f() { return undeclared; }\n");
  expect_refusal({"broken.cpp"}, "broken.cpp:3");

  // An ELF header for machine 0x1029, which is the vendor's.
  std::string device_binary(256, '\0');
  device_binary
      .replace(0, 7,
               "\x7F"
               "ELF\2\1\1")
      .replace(16, 5, std::string("\2\0\x29\x10\1", 5))[52] = 64;
  write("device.o", device_binary);
  expect_refusal({"device.o"}, "source");

  write("case/x.npy", npy_bytes("<f4", "(100,)", raw_bytes(ramp(100, 1))));
  add_case("case", replaced(scale_case(kNone), R"("ramp": [0, 1])", R"("file": "x.npy")"));
  expect_refusal({"case"}, "case/case.json: arguments[0]: case/x.npy holds float32[100], but float32[2, 64] is needed");
  add_case("unknown", R"({"format": 1, "operator": "deep_nrom"})");
  expect_refusal({"unknown"}, "unknown operator `deep_nrom`");
}

TEST_F(RunTest, BadUsageGivesOneClearMessage) {
  expect_refusal({}, "INPUT");
  expect_refusal({"scale.cpp", "--frobnicate"}, "--frobnicate");
  expect_refusal({"scale.cpp", "other.cpp"}, "other.cpp");
  expect_refusal({"scale.cpp", "--chip", "310p"}, "unknown chip `310p`");
  expect_refusal({"scale.cpp", "--blocks", "-1"}, "--blocks");
  expect_refusal({"scale.cpp", "--cores", "1000"}, "cores, not 1000");
  expect_refusal({"scale.cpp", "--schedule", "early"}, "not `early`");
  expect_refusal({"scale.cpp", "--auto-sync", "maybe"}, "expected on or off");
  expect_refusal({"scale.cpp", "--timeout", "soon"}, "--timeout");
  expect_refusal({"scale.cpp", "--sarif", "no/such/folder/r.sarif"}, "no/such/folder/r.sarif");
  EXPECT_EQ(ascsim({}).exit_code, 2);
  EXPECT_EQ(ascsim({"cc", "scale.cpp", "-o", "./scale.cpp"}).exit_code, 2);
  EXPECT_EQ(read("scale.cpp"), kScale);
}

TEST_F(RunTest, ExplainAndVersion) {
  EXPECT_THAT(ascsim({"--version"}).out, testing::MatchesRegex("ascsim [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  EXPECT_THAT(ascsim({"explain"}).out, HasSubstr("out-of-bounds"));
  EXPECT_THAT(ascsim({"explain", "pipe-race"}).out, AllOf(StartsWith("pipe-race: "), HasSubstr("SetFlag")));
  EXPECT_EQ(ascsim({"explain", "race"}).exit_code, 2);
}

constexpr std::string_view kTilingKernels = R"(#include "kernel_operator.h"
namespace mine {
struct Inner { int32_t b; };
struct Tiling { uint8_t a; int64_t dims[2]; Inner inner; };
}
extern "C" __global__ __aicore__ void generated(GM_ADDR y, GM_ADDR absent, GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  auto* out = (__gm__ int64_t*)y;
  out[0] = data.a + data.dims[1] + data.b;
  out[1] = TILING_KEY_VAR;
  out[2] = absent == nullptr && AscendC::GetUserWorkspace(workspace) == workspace;
  out[3] = workspace[7] + tiling[63];
}
extern "C" __global__ __aicore__ void registered(GM_ADDR y, GM_ADDR, GM_ADDR, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(mine::Tiling);
  REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR == 1", mine::Inner);
  GET_TILING_DATA(data, tiling);
  GET_TILING_DATA_WITH_STRUCT(mine::Tiling, named, tiling);
  GET_TILING_DATA_MEMBER(mine::Tiling, inner, member, tiling);
  GET_TILING_DATA_PTR_WITH_STRUCT(mine::Tiling, pointer, tiling);
  COPY_TILING_WITH_ARRAY(int64_t, 2, pointer->dims, dims);
  COPY_TILING_WITH_STRUCT(mine::Inner, &pointer->inner, inner);
  auto* out = (__gm__ int64_t*)y;
  out[0] = data.inner.b + named.a + (*dims)[1];
  out[1] = TILING_KEY_LIST(8, 9) ? 9 : 0;
  out[2] = pointer->a;
  out[3] = member.b + inner->b - 595;
}
)";

TEST_F(RunTest, TilingComesFromTheCaseWithOrWithoutARegisteredStruct) {
  write("tiling.cpp", kTilingKernels);
  write("tiling.json", R"({"format": 1, "source": "tiling.cpp", "tiling_key": 9,
    "arguments": [{"name": "y", "dtype": "int64", "shape": [4]}, {"absent": true}, {"workspace": 8, "fill": 5},
      {"tiling": [{"name": "a", "dtype": "uint8", "value": 1}, {"name": "dims", "dtype": "int64", "value": [10, 20]},
                  {"name": "b", "dtype": "int32", "value": 300}, {"name": "tail", "dtype": "int64", "value": 0}]}],
    "outputs": {"y": {"values": [321, 9, 1, 5]}}})");
  for (const char* entry : {"generated", "registered"}) {
    const CommandResult result = run({"tiling.json", "--entry", entry});
    EXPECT_EQ(result.exit_code, 0) << result;
    EXPECT_EQ(result.report["outputs"].size(), 1);
  }
}

constexpr std::string_view kFill = R"(#include <cstdio>
#include <cstdlib>
#include "kernel_operator.h"
__global__ __aicore__ void fill(GM_ADDR y, int32_t count) {
  for (int32_t i = 0; i < count; ++i) ((__gm__ int32_t*)y)[i] = 10 * i;
}
)";

TEST_F(RunTest, EveryLaunchOfAProgramIsChecked) {
  write("main.asc", std::string(kFill) + R"(#include <unistd.h>
#include "acl/acl.h"
int main(int, char** argv) {
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtStream stream;
  aclrtCreateStream(&stream);
  uint8_t* y;
  aclrtMalloc((void**)&y, 32, ACL_MEM_MALLOC_HUGE_FIRST);
  fill<<<1, nullptr, stream>>>(y, 8);
  fill<<<1, nullptr, stream>>>(y, atoi(argv[1]));
  aclrtSynchronizeStream(stream);
  int32_t host[8];
  aclrtMemcpy(host, 32, y, 32, ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("last %d, %s\n", host[7], argv[3]);
  chdir("/");
  return atoi(argv[2]);
})");
  const CommandResult clean = run({"main.asc", "--", "8", "0", "--help"});
  ASSERT_EQ(clean.exit_code, 0) << clean;
  EXPECT_THAT(clean.out, StartsWith("last 70, --help\n"));
  EXPECT_EQ(clean.report["launches"].size(), 2);

  const CommandResult overrun = run({"main.asc", "--", "9", "0", ""});
  EXPECT_EQ(overrun.exit_code, 1) << overrun;
  EXPECT_THAT(overrun.codes(), ElementsAre("out-of-bounds"));

  const CommandResult failing = ascsim({"run", "main.asc", "--json", "-", "--", "8", "42", ""});
  EXPECT_EQ(failing.exit_code, 1) << failing;
  EXPECT_EQ(nlohmann::json::parse(failing.out)["program_exit"], 42);
  EXPECT_THAT(failing.err, HasSubstr("last 70"));
}

TEST_F(RunTest, AProgramOfTheCpuDebugLibraryRunsInItsCasesFolder) {
  write("case/main.cpp", std::string(kFill) + R"(#include "tikicpulib.h"
int main(int, char** argv) {
  int count = 0;
  std::fscanf(std::fopen(argv[1], "r"), "%d", &count);
  auto* y = (uint8_t*)AscendC::GmAlloc(32);
  ICPU_RUN_KF(fill, 1, y, count);
  const int last = ((int32_t*)y)[7];
  AscendC::GmFree(y);
  return last == 70 ? 0 : 1;
})");
  write("case/count.txt", "8");
  const CommandResult result = run_case(R"({"format": 1, "source": "main.cpp", "program_arguments": ["count.txt"]})");
  ASSERT_EQ(result.exit_code, 0) << result;
  EXPECT_EQ(result.report["launches"].size(), 1);
}

}  // namespace
}  // namespace ascsim::test
