#include "tests/kernels/port_fixture.h"

#include <functional>
#include <map>
#include <numeric>

#include "ascsim/ascendc/number_types.h"

namespace ascsim::test {
namespace {

template <class T>
std::string encode(Values& values) {
  std::string bytes;
  for (double& value : values) {
    const auto element = static_cast<T>(value);
    value = static_cast<double>(element);
    bytes.append(reinterpret_cast<const char*>(&element), sizeof element);
  }
  return bytes;
}

struct Dtype {
  std::string (*encode)(Values&);
  double rtol;
};

const std::map<std::string, Dtype> kDtypes{
    {"float32", {&encode<float>, 2e-5}},        {"float16", {&encode<half>, 0.002}},
    {"bfloat16", {&encode<bfloat16_t>, 0.016}}, {"int32", {&encode<int32_t>, 0}},
    {"int64", {&encode<int64_t>, 0}},           {"uint8", {&encode<uint8_t>, 0}}};

}  // namespace

int64_t elements_of(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies<>());
}

PortCase::PortCase(const std::string& operator_name) : case_{{"format", 1}, {"operator", operator_name}} {
  const std::string test = ::testing::UnitTest::GetInstance()->current_test_info()->name();
  std::seed_seq seed(test.begin(), test.end());
  dice_.seed(seed);
}

int64_t PortCase::integer(int64_t low, int64_t high) { return low + static_cast<int64_t>(dice_() % (high - low + 1)); }

Values PortCase::uniform(int64_t count, double low, double high) {
  Values values(count);
  for (double& value : values) value = low + (high - low) * static_cast<double>(dice_() >> 11) * 0x1p-53;
  return values;
}

nlohmann::json PortCase::describe(const std::string& file, const std::string& dtype, const Shape& shape,
                                  Values& values) {
  workspace_.write(file, kDtypes.at(dtype).encode(values));
  return {{"file", file}, {"dtype", dtype}, {"shape", shape}};
}

Values PortCase::input(const std::string& name, const std::string& dtype, const Shape& shape, const Values& values) {
  Values held = values;
  case_["inputs"][name] = describe(name + ".bin", dtype, shape, held);
  return held;
}

void PortCase::expect(const std::string& name, const std::string& dtype, const Shape& shape, const Values& values,
                      double atol) {
  Values held = values;
  nlohmann::json& output = case_["outputs"][name] = describe(name + ".expected.bin", dtype, shape, held);
  output["rtol"] = kDtypes.at(dtype).rtol;
  output["atol"] = atol;
}

CommandResult PortCase::run(const Workspace::Words& options) {
  workspace_.write("case.json", case_.dump());
  Workspace::Words words{"case.json"};
  words.insert(words.end(), options.begin(), options.end());
  return workspace_.run(words);
}

::testing::AssertionResult PortCase::passes() {
  for (const char* schedule : {"program", "late", "random"}) {
    const CommandResult result = run({"--schedule", schedule});
    if (result.exit_code != 0 || !result.codes().empty()) {
      return ::testing::AssertionFailure() << "under --schedule " << schedule << ": " << case_.dump() << "\n" << result;
    }
  }
  return ::testing::AssertionSuccess();
}

}  // namespace ascsim::test
