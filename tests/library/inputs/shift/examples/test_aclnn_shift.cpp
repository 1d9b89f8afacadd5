// Runs the scenarios that its arguments name, or else `views`, and prints what each gives.
#include <cstdio>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "aclnn_shift.h"
#include "aclnn_shift_columns.h"
#include "aclnn_shift_v2.h"

namespace {

using Numbers = std::vector<int64_t>;

template <class T>
void* on_device(const std::vector<T>& values) {
  void* data = nullptr;
  aclrtMalloc(&data, values.size() * sizeof(T), ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(data, values.size() * sizeof(T), values.data(), values.size() * sizeof(T), ACL_MEMCPY_HOST_TO_DEVICE);
  return data;
}

aclTensor* view_of(void* data, const Numbers& shape, const Numbers& strides = {}, int64_t offset = 0,
                   aclDataType dtype = ACL_FLOAT, aclFormat format = ACL_FORMAT_ND) {
  return aclCreateTensor(shape.data(), shape.size(), dtype, strides.empty() ? nullptr : strides.data(), offset, format,
                         shape.data(), shape.size(), data);
}

struct Scenario {
  Scenario() { aclrtCreateStream(&stream); }

  aclnnStatus plan(const aclTensor* from, int64_t step = 20) {
    const Numbers steps{step, 10};
    return aclnnShiftGetWorkspaceSize(from, amount, aclCreateIntArray(steps.data(), 2), 2, y, &bytes, &executor);
  }

  aclnnStatus run() {
    if (workspace == nullptr) aclrtMalloc(&workspace, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    return aclnnShift(workspace, bytes, executor, stream);
  }

  template <class T = float>
  void print(const void* data, size_t count = 4) const {
    aclrtSynchronizeStream(stream);
    std::vector<T> values(count);
    aclrtMemcpy(values.data(), count * sizeof(T), data, count * sizeof(T), ACL_MEMCPY_DEVICE_TO_HOST);
    for (const T value : values) std::printf("%g ", static_cast<double>(value));
    std::puts("");
  }

  static void print_refusal(aclnnStatus status) { std::printf("%d %s\n", status, aclGetRecentErrMsg()); }

  aclrtStream stream = nullptr;
  double half = 0.5;
  aclScalar* amount = aclCreateScalar(&half, ACL_DOUBLE);
  void* numbers = on_device<float>({1, 2, 3, 4, 5, 6});
  void* results = on_device<float>({0, 0, 0, 0});
  aclTensor* x = view_of(numbers, {2, 2});
  aclTensor* y = view_of(results, {2, 2});
  uint64_t bytes = 0;
  void* workspace = nullptr;
  aclOpExecutor* executor = nullptr;
};

void views(Scenario& s) {
  s.plan(view_of(s.numbers, {1, 2, 2}, {1, 1, 3}, 1, ACL_FLOAT, ACL_FORMAT_NCL));
  s.run();
  s.print(s.results);
  const int64_t step = 100;
  aclnnShiftV2GetWorkspaceSize(s.x, s.amount, aclCreateIntArray(&step, 1), s.x, 1, s.y, &s.bytes, &s.executor);
  s.run();
  s.print(s.results);
}

void repeats(Scenario& s) {
  s.plan(s.x);
  aclSetAclOpExecutorRepeatable(s.executor);
  s.run();
  aclSetInputTensorAddr(s.executor, 0, s.x, on_device<float>({-1, -2, -3, -4}));
  s.run();
  s.print(s.results);
  aclDestroyAclOpExecutor(s.executor);
}

void graph(Scenario& s) {
  aclmdlRI captured = nullptr;
  s.plan(s.x);
  aclmdlRICaptureBegin(s.stream, ACL_MODEL_RI_CAPTURE_MODE_RELAXED);
  s.run();
  aclmdlRICaptureEnd(s.stream, &captured);
  aclDestroyTensor(s.x);
  s.print(s.results);
  aclmdlRIExecuteAsync(captured, s.stream);
  s.print(s.results);
}

void layer(Scenario& s, bool squares) {
  // [[1, 4], [2, 5], [3, 6]], into every second element.
  void* out = on_device(Numbers(12, -1));
  aclnnShiftColumnsGetWorkspaceSize(view_of(on_device<int32_t>({1, 2, 3, 4, 5, 6}), {3, 2}, {1, 3}, 0, ACL_INT32),
                                    squares, view_of(out, {2, 3}, {6, 2}, 0, ACL_INT64), &s.bytes, &s.executor);
  aclnnShiftColumns(on_device(std::vector<char>(s.bytes)), s.bytes, s.executor, s.stream);
  s.print<int64_t>(out, 12);
}

void refusals(Scenario& s) {
  Scenario::print_refusal(s.plan(nullptr));
  Scenario::print_refusal(s.plan(view_of(s.numbers, {2, 2}, {}, 0, ACL_INT32)));
  Scenario::print_refusal(s.plan(s.x, -20));
  Scenario::print_refusal(
      aclnnShiftColumnsGetWorkspaceSize(view_of(s.numbers, {4}), false, s.y, &s.bytes, &s.executor));
  s.plan(s.x);
  Scenario::print_refusal(aclnnShift(s.numbers, s.bytes, s.executor, s.stream));
  Scenario::print_refusal(s.run());
  s.plan(view_of(&s.half, {2}));
  Scenario::print_refusal(s.run());
  s.plan(view_of(s.numbers, {2, 2}, {6, 1}));
  Scenario::print_refusal(aclnnShift(on_device(std::vector<char>(s.bytes)), s.bytes, s.executor, s.stream));
}

void race(Scenario& s) {
  s.plan(view_of(s.numbers, {2, 2}, {1, 2}));
  s.run();
  aclrtMemset(s.numbers, 4, 0, 4);
}

void undefined(Scenario& s) {
  void* fresh = nullptr;
  aclrtMalloc(&fresh, 16, ACL_MEM_MALLOC_HUGE_FIRST);
  s.plan(view_of(fresh, {2, 2}, {1, 2}));
  s.run();
  s.print(s.results);
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, std::function<void(Scenario&)>> scenarios{
      {"views", views},
      {"repeats", repeats},
      {"graph", graph},
      {"layer", [](Scenario& s) { layer(s, false); }},
      {"built-in", [](Scenario& s) { layer(s, true); }},
      {"refusals", refusals},
      {"race", race},
      {"undefined", undefined}};
  aclInit(nullptr);
  aclrtSetDevice(0);
  std::vector<std::string> names(argv + 1, argv + argc);
  if (names.empty()) names = {"views"};
  for (const std::string& name : names) {
    Scenario scenario;
    scenarios.at(name)(scenario);
  }
}
