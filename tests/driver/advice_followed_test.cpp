// From a PIPE_ALL after every step back to the speed of syncs placed by hand, by editing the source as advised.
#include <cmath>
#include <regex>

#include "tests/driver/advice.h"
#include "tests/driver/kernels.h"

namespace ascsim::test {
namespace {

using nlohmann::json;

// y = 2x + 1 on two buffers in and two out, with no queue. An input is released when its tile is computed.
constexpr std::string_view kDoubleBuffered = R"(#include "kernel_operator.h"
using namespace AscendC;

constexpr int kTile = 4096;

__global__ __aicore__ void affine(GM_ADDR x, GM_ADDR y) {
  GlobalTensor<float> in, out;
  in.SetGlobalBuffer((__gm__ float*)x);
  out.SetGlobalBuffer((__gm__ float*)y);
  LocalMemAllocator<> ub;
  LocalTensor<float> inputs = ub.Alloc<float>(2 * kTile), results = ub.Alloc<float>(2 * kTile);
  for (int half = 0; half < 2; ++half) {
    SetFlag<HardEvent::V_MTE2>(half);
    SetFlag<HardEvent::MTE3_V>(half);
  }
  for (int tile = 0; tile < 24; ++tile) {
    const int half = tile % 2;
    LocalTensor<float> input = inputs[half * kTile], result = results[half * kTile];
    WaitFlag<HardEvent::V_MTE2>(half);
    DataCopy(input, in[tile * kTile], kTile);
    SetFlag<HardEvent::MTE2_V>(half);
    WaitFlag<HardEvent::MTE2_V>(half);
    WaitFlag<HardEvent::MTE3_V>(half);
    Muls(result, input, 2.0f, kTile);
    PipeBarrier<PIPE_V>();
    Adds(result, result, 1.0f, kTile);
    SetFlag<HardEvent::V_MTE2>(half);
    SetFlag<HardEvent::V_MTE3>(half);
    WaitFlag<HardEvent::V_MTE3>(half);
    DataCopy(out[tile * kTile], result, kTile);
    SetFlag<HardEvent::MTE3_V>(half);
  }
  for (int half = 0; half < 2; ++half) {
    WaitFlag<HardEvent::V_MTE2>(half);
    WaitFlag<HardEvent::MTE3_V>(half);
  }
}
)";

// The parameter says whether the syncs placed by hand stay among the barriers.
class AdviceFollowed : public testing::TestWithParam<bool>, protected Workspace {
 protected:
  void add_barriers(const std::string& file) const {
    const std::regex by_hand(R"(\n +(vectorBarrier|sync<.*>|SetFlag<.*>|WaitFlag<.*>|PipeBarrier<.*>)\(\w*\);)");
    const std::regex step(
        R"(\n( +)(for .*\) )?(Add|Adds|Axpy|BlockReduceSum|Brcb|Cast|DataCopy|DataCopyPad|Div|Duplicate|Mul|Muls|)"
        R"(ReduceSum|Sqrt|Sub|\w+\.SetValue)\(.*\);)");
    const std::string text = GetParam() ? read(file) : std::regex_replace(read(file), by_hand, "");
    write(file, std::regex_replace(text, step, "$&\n$1PipeBarrier<PIPE_ALL>();"));
  }

  void expect_way_back(const Words& files) const {
    const CommandResult by_hand = test({"cases"});
    ASSERT_EQ(by_hand.exit_code, 0) << by_hand;
    for (const std::string& file : files) add_barriers(file);
    const CommandResult cautious = test({"cases", "--advise"});
    ASSERT_EQ(cautious.exit_code, 0) << cautious;
    follow_advice(*this, advice_notes(cautious));
    const CommandResult advised = test({"cases", "--werror"});
    ASSERT_EQ(advised.exit_code, 0) << advised;

    const auto allowed = static_cast<int64_t>(1.05 * static_cast<double>(total_cycles(by_hand)));
    EXPECT_GT(total_cycles(cautious), allowed);
    EXPECT_LE(total_cycles(advised), allowed) << cautious;
    RecordProperty("cycles_by_hand", std::to_string(total_cycles(by_hand)));
    RecordProperty("cycles_with_barriers", std::to_string(total_cycles(cautious)));
    RecordProperty("cycles_as_advised", std::to_string(total_cycles(advised)));
  }

  json floats(const std::string& folder, const std::string& name, const std::vector<float>& values) const {
    write(folder + name + ".bin", {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
    return {{"name", name}, {"dtype", "float32"}, {"shape", {values.size()}}, {"file", name + ".bin"}};
  }

  // With x equal to gx and alpha 1, it normalises 2x.
  void add_deep_norm_case(int key, size_t rows, size_t columns, size_t rows_per_step, size_t piece) const {
    constexpr double kEpsilon = 1e-5;
    const auto length = static_cast<double>(columns);
    std::vector<float> x(rows * columns), y(rows * columns);
    for (size_t i = 0; i < x.size(); ++i) x[i] = std::sin(static_cast<float>(i));
    for (size_t start = 0; start < x.size(); start += columns) {
      double mean = 0;
      double variance = 0;
      for (size_t i = start; i < start + columns; ++i) mean += 2 * x[i] / length;
      for (size_t i = start; i < start + columns; ++i) variance += std::pow(2 * x[i] - mean, 2) / length;
      for (size_t i = start; i < start + columns; ++i) {
        y[i] = static_cast<float>((2 * x[i] - mean) / std::sqrt(variance + kEpsilon) * 3 + 0.5);
      }
    }
    const std::string folder = "cases/" + std::to_string(key) + "/";
    const auto output = [](const char* name, size_t size) {
      return json{{"name", name}, {"dtype", "float32"}, {"shape", {size}}};
    };
    const json tiling{{{"name", "sizes"}, {"dtype", "int64"}, {"value", {rows, columns, rows, rows_per_step, piece}}},
                      {{"name", "factors"}, {"dtype", "float32"}, {"value", {1.0, kEpsilon, 1 / length}}}};
    const json arguments{floats(folder, "x", x),
                         floats(folder, "gx", x),
                         floats(folder, "beta", std::vector(columns, 0.5F)),
                         floats(folder, "gamma", std::vector(columns, 3.0F)),
                         output("mean", rows),
                         output("rstd", rows),
                         output("y", y.size()),
                         {{"tiling", tiling}}};
    const json expected{{"file", floats(folder, "y", y)["file"]}, {"atol", 1e-4}};
    const json description{{"format", 1},
                           {"source", "../../deep_norm/kernel.cpp"},
                           {"chip", "910b"},
                           {"tiling_key", key},
                           {"arguments", arguments},
                           {"outputs", {{"y", expected}}}};
    write(folder + "case.json", description.dump());
  }
};

TEST_P(AdviceFollowed, BringsThePortOfDeepNormWithinFivePercent) {
  for (const char* folder : {"common", "deep_norm"}) {
    std::filesystem::copy(std::filesystem::path(ASCSIM_SOURCES) / "kernels" / folder, path() / folder);
  }
  add_deep_norm_case(18, 160, 68, 32, 72);
  add_deep_norm_case(2, 10, 1000, 2, 1000);
  add_deep_norm_case(14, 3, 4500, 1, 1504);
  expect_way_back({"deep_norm/kernel.cpp", "common/kernel.h"});
}

TEST_P(AdviceFollowed, RestoresTheOverlapOfTwoBuffers) {
  write("affine.cpp", kDoubleBuffered);
  write("cases/case.json", R"({"format": 1, "source": "../affine.cpp", "chip": "910b",
    "arguments": [{"name": "x", "dtype": "float32", "shape": [98304], "ramp": [0, 1]},
                  {"name": "y", "dtype": "float32", "shape": [98304]}],
    "outputs": {"y": {"ramp": [1, 2]}}})");
  expect_way_back({"affine.cpp"});
}

INSTANTIATE_TEST_SUITE_P(, AdviceFollowed, testing::Bool(),
                         [](const auto& form) { return form.param ? "added" : "in_place"; });

}  // namespace
}  // namespace ascsim::test
