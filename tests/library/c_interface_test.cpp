// The C interface, in the test's own process.
#include <gmock/gmock.h>
#include <malloc.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <numeric>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "ascsim/ascsim.h"
#include "tests/support/scratch_folder.h"

namespace ascsim::test {
namespace {

using nlohmann::json;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

#define ASSERT_OK(call) ASSERT_EQ(call, ASCSIM_OK) << ascsim_error()

class TheCInterface : public testing::Test {
 protected:
  void SetUp() override {
    setenv("ASCSIM_CACHE_DIR", ASCSIM_TEST_CACHE, 1);
    ASSERT_OK(ascsim_configure(R"({"chip": "910b", "quiet": true, "timeout": 0})"));
    if (module_ == nullptr) {
      ASSERT_OK(ascsim_load(json{{"source", ASCSIM_KERNELS}}.dump().c_str(), &module_));
    }
    news();
  }

  template <class... Argument>
  static ascsim_status launch(const char* kernel, Argument... arguments) {
    const ascsim_launch_options options{1, 0, -1, nullptr, ASCSIM_NO_STREAM};
    const std::array<const void*, sizeof...(Argument)> values{&arguments...};
    const std::array sizes{sizeof(Argument)...};  // NOLINT(bugprone-sizeof-expression): a pointer is what is passed
    return ascsim_launch(module_, kernel, &options, values.data(), sizes.data(), values.size());
  }

  static float* fresh(size_t count) {
    void* data = nullptr;
    EXPECT_EQ(ascsim_allocate(count * sizeof(float), nullptr, 0, &data), ASCSIM_OK) << ascsim_error();
    return static_cast<float*>(data);
  }

  // 0, 1, 2, ...
  static float* ramp(size_t count) {
    std::vector<float> values(count);
    std::iota(values.begin(), values.end(), 0.0F);
    float* data = fresh(count);
    EXPECT_EQ(ascsim_write(data, values.data(), count * sizeof(float)), ASCSIM_OK) << ascsim_error();
    return data;
  }

  static std::vector<float> values_at(const float* data, size_t count) {
    std::vector<float> values(count);
    EXPECT_EQ(ascsim_read(values.data(), data, count * sizeof(float)), ASCSIM_OK) << ascsim_error();
    return values;
  }

  static json news() {
    const char* text = "null";
    EXPECT_EQ(ascsim_report(ASCSIM_NEW, "json", &text), ASCSIM_OK) << ascsim_error();
    return json::parse(text);
  }

  static inline ascsim_module* module_ = nullptr;
};

TEST_F(TheCInterface, DescribesParameters) {
  const char* text = nullptr;
  ASSERT_OK(ascsim_describe(module_, &text));
  const json twice = json::parse(text).at("kernels").at(0);
  EXPECT_EQ(twice.at("name"), "twice");
  const json& count = twice.at("parameters").at(2);
  EXPECT_EQ(count.at("name"), "count");
  EXPECT_EQ(count.at("kind"), "unsigned");
  EXPECT_EQ(count.at("size"), 4);
}

TEST_F(TheCInterface, KeepsViewsAliasesAndUndefinedBytes) {
  float* x = ramp(16);
  ASSERT_OK(launch("twice", x + 8, x + 8, 8U, true));
  EXPECT_THAT(values_at(x + 6, 4), ElementsAre(6, 7, 16, 18));
  float* y = fresh(24);
  ASSERT_OK(launch("twice", x, y + 8, 8U, true));
  const char* ranges = nullptr;
  ASSERT_OK(ascsim_undefined_ranges(y + 1, 23 * sizeof(float), &ranges));
  EXPECT_STREQ(ranges, "[[0,28],[60,92]]");
  EXPECT_EQ(launch("twice", x + 16, y, 8U, true), ASCSIM_FAILED);
  EXPECT_THAT(ascsim_error(), HasSubstr("out-of-bounds"));
}

TEST_F(TheCInterface, LetsKernelsUseRegisteredMemory) {
  static const std::array<float, 8> kInput{1, 2, 3, 4, 5, 6, 7, 8};
  auto* input = const_cast<float*>(kInput.data());
  std::vector<float> output(16, -1);
  ASSERT_OK(ascsim_register(input, sizeof kInput, nullptr, 0));
  ASSERT_OK(ascsim_register(output.data(), 16 * sizeof(float), "output", ASCSIM_UNDEFINED));
  EXPECT_EQ(ascsim_register(&output[15], 4, nullptr, 0), ASCSIM_BAD_INPUT);
  ASSERT_OK(launch("twice", input, &output[8], 8U, true));
  EXPECT_THAT(std::vector(&output[7], &output[10]), ElementsAre(-1, 2, 4));
  const char* ranges = nullptr;
  ASSERT_OK(ascsim_undefined_ranges(output.data(), 16 * sizeof(float), &ranges));
  EXPECT_STREQ(ranges, "[[0,32]]");

  output[8] = 100;
  struct {
    float* addend;
    uint32_t count;
  } const work{input, 8};
  ASSERT_OK(launch("add_last", &output[8], work));
  EXPECT_EQ(output[8], 108);
  EXPECT_EQ(launch("twice", input, &output[8], 16U, true), ASCSIM_FAILED);
  EXPECT_THAT(ascsim_error(), HasSubstr("out-of-bounds"));
  ASSERT_OK(ascsim_unregister(input));
  ASSERT_OK(ascsim_unregister(output.data()));
  EXPECT_EQ(ascsim_unregister(input), ASCSIM_BAD_INPUT);
}

TEST_F(TheCInterface, SharesItsDeviceWithAcl) {
  float* x = nullptr;
  std::array<float, 8> values{1, 1, 1, 1, 1, 1, 1, 1};
  aclrtSetDevice(0);
  aclrtMalloc(&x, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(x, sizeof values, values.data(), sizeof values, ACL_MEMCPY_HOST_TO_DEVICE);
  float* y = fresh(8);
  ASSERT_OK(launch("twice", x, y, 8U, true));
  aclrtMemcpy(values.data(), sizeof values, y, sizeof values, ACL_MEMCPY_DEVICE_TO_HOST);
  EXPECT_THAT(values, Each(2));
  EXPECT_EQ(news().at("verdict"), "passed");
}

TEST_F(TheCInterface, ReportsAFindingForEachLaunchThatMeetsIt) {
  std::vector<std::string> keys;
  for (const uint32_t count : {8, 64}) {
    EXPECT_EQ(launch("twice", ramp(count), fresh(count), count, false), ASCSIM_FAILED);
    const json report = news();
    ASSERT_EQ(report.at("findings").size(), 1U);
    EXPECT_EQ(report.at("launches").size(), 1U);
    EXPECT_THAT(report.at("findings")[0].at("text"), HasSubstr("V_MTE3"));
    keys.push_back(report.at("findings")[0].at("key"));
  }
  EXPECT_EQ(keys[0], keys[1]);
  for (const char* format : {"text", "html", "sarif", "junit"}) {
    const char* text = nullptr;
    ASSERT_OK(ascsim_report(ASCSIM_PROCESS, format, &text));
    EXPECT_THAT(text, HasSubstr("pipe-race")) << format;
  }
}

TEST_F(TheCInterface, OutlivesACrashADeadlockAndAnEndlessKernel) {
  EXPECT_EQ(launch("misbehave", ramp(8), 0), ASCSIM_FAILED);
  EXPECT_THAT(ascsim_error(), HasSubstr("error[crash]"));
  EXPECT_EQ(launch("misbehave", ramp(8), 1), ASCSIM_FAILED);
  EXPECT_THAT(ascsim_error(), HasSubstr("error[deadlock]"));
  ASSERT_OK(ascsim_configure(R"({"timeout": 0.05})"));
  EXPECT_EQ(launch("misbehave", ramp(8), 2), ASCSIM_NO_VERDICT);
  EXPECT_THAT(ascsim_error(), HasSubstr("the time limit was reached"));
  ASSERT_OK(ascsim_configure(R"({"timeout": 0})"));
  ASSERT_OK(launch("twice", ramp(8), fresh(8), 8U, true));
}

TEST_F(TheCInterface, NamesTheCauseOfBadInput) {
  const auto refusal = [](ascsim_status status) { return status == ASCSIM_BAD_INPUT ? ascsim_error() : "accepted"; };
  ascsim_module* other = nullptr;
  float host = 0;
  EXPECT_THAT(refusal(launch("thrice", 1)), HasSubstr("there is no entry `thrice`"));
  EXPECT_THAT(refusal(launch("twice", ramp(8))), HasSubstr("takes 4 arguments"));
  EXPECT_THAT(refusal(launch("twice", ramp(8), ramp(8), uint64_t{8}, true)), HasSubstr("`uint32_t count`"));
  EXPECT_THAT(refusal(ascsim_configure(R"({"chips": "950"})")), HasSubstr("chips"));
  EXPECT_THAT(refusal(ascsim_configure(R"({"chip": "950"})")), HasSubstr("the device is in use already"));
  EXPECT_THAT(refusal(ascsim_load(R"({"source": "missing.cpp"})", &other)), HasSubstr("missing.cpp"));
  EXPECT_THAT(refusal(ascsim_load(nullptr, &other)), HasSubstr("`what` is null"));
  EXPECT_THAT(refusal(ascsim_free(&host)), HasSubstr("not the start of a live allocation"));
  EXPECT_THAT(refusal(ascsim_read(&host, ramp(1) + 1, sizeof host)), HasSubstr("not within one live"));
}

TEST_F(TheCInterface, WritesTheTimelineOfASavedLaunch) {
  const ScratchFolder folder;
  ASSERT_OK(ascsim_configure(json{{"save_next_launch", folder.path().string()}}.dump().c_str()));
  ASSERT_OK(launch("twice", ramp(8), fresh(8), 8U, true));
  for (const std::string format : {"vcd", "html"}) {
    ASSERT_OK(ascsim_write_timeline(folder.path().c_str(), format.c_str(), (folder.path() / ("t." + format)).c_str()));
    EXPECT_THAT(folder.read("t." + format), HasSubstr("Muls"));
  }
}

TEST_F(TheCInterface, KeepsNothingOfALaunch) {
  constexpr size_t kLaunches = 1500;
  const auto heap_after_launches = [] {
    for (size_t i = 0; i < kLaunches; ++i) {
      float* x = ramp(8);
      EXPECT_EQ(launch("twice", x, x, 8U, true), ASCSIM_OK);
      ascsim_free(x);
    }
    return static_cast<int64_t>(mallinfo2().uordblks);
  };
  const int64_t settled = heap_after_launches();
  EXPECT_LT(heap_after_launches() - settled, int64_t{8 * kLaunches});
}

TEST_F(TheCInterface, CallsAnOperatorThroughItsOwnTiling) {
  ascsim_operator* op = nullptr;
  const char* text = nullptr;
  ASSERT_OK(ascsim_open_operator(ASCSIM_OPERATOR, nullptr, &op));
  ASSERT_OK(ascsim_describe_operator(op, &text));
  EXPECT_EQ(json::parse(text).at("attributes").at(0).at("default"), 1.0);

  const json tensor{{"dtype", "float32"}, {"shape", {2, 256}}};
  json call{{"inputs", {tensor, tensor}}, {"attributes", {{"alpha", 3}}}};
  ascsim_plan* plan = nullptr;
  ASSERT_OK(ascsim_plan_call(op, call.dump().c_str(), &plan));
  ASSERT_OK(ascsim_describe_plan(plan, &text));
  const json planned = json::parse(text);
  EXPECT_EQ(planned.at("outputs").at(0).at("shape"), tensor.at("shape"));
  EXPECT_EQ(planned.at("blocks"), 2);
  EXPECT_EQ(planned.at("workspace_bytes"), 0);
  float* x = ramp(512);
  float* z = fresh(512);
  const std::array<void*, 3> tensors{x, x, z};
  ASSERT_OK(ascsim_run_plan(plan, tensors.data(), tensors.size(), nullptr, ASCSIM_NO_STREAM));
  EXPECT_THAT(values_at(z + 255, 2), ElementsAre(4 * 255, 4 * 256));
  ascsim_destroy_plan(plan);

  call["attributes"] = {{"beta", 1}};
  EXPECT_EQ(ascsim_plan_call(op, call.dump().c_str(), &plan), ASCSIM_BAD_INPUT);
  EXPECT_THAT(ascsim_error(), HasSubstr("no attribute `beta`"));
  call["inputs"][1]["dtype"] = "int8";
  EXPECT_EQ(ascsim_plan_call(op, call.dump().c_str(), &plan), ASCSIM_BAD_INPUT);
  EXPECT_THAT(ascsim_error(), HasSubstr("`y` is int8"));
}

}  // namespace
}  // namespace ascsim::test
