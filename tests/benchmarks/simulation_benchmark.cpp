// Each workload, with all checks and timing on, beside a plain loop on the same data.
#include <benchmark/benchmark.h>
#include <cblas.h>
#include <spdlog/spdlog.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "kernels/operators.h"
#include "run/cases/case_reader.h"
#include "run/session/simulation.h"
#include "tests/benchmarks/plain_loops.h"
#include "tests/benchmarks/stopwatch.h"

namespace ascsim::benchmarks {
namespace {

using tool::Argument;

// The tensors of a planned case, made once. The plain loop writes the outputs.
class Tensors {
 public:
  explicit Tensors(const tool::Case& plan) {
    for (const Argument& argument : plan.arguments) {
      if (argument.kind != Argument::Kind::Tensor) continue;
      const tool::TensorSpec& spec = argument.data;
      by_name_[argument.name] = spec.has_data() ? load(spec) : tool::Tensor{spec.type, tool::Bytes(spec.type.bytes())};
    }
  }

  const tool::Tensor& operator[](const std::string& name) const { return by_name_.at(name); }
  template <class T>
  T* data(const std::string& name) {
    return reinterpret_cast<T*>(by_name_.at(name).data.data());
  }
  size_t elements(const std::string& name) const { return by_name_.at(name).type.elements(); }
  size_t extent(const std::string& name, size_t axis) const { return by_name_.at(name).type.shape.at(axis); }

  tool::Case as_inputs_of(tool::Case plan) const {
    plan.call.reset();
    plan.outputs.clear();
    for (Argument& argument : plan.arguments) {
      if (argument.kind != Argument::Kind::Tensor || !argument.data.has_data()) continue;
      argument.data.source = by_name_.at(argument.name).data;
    }
    return plan;
  }

 private:
  std::map<std::string, tool::Tensor> by_name_;
};

struct Workload {
  const char* case_file;
  std::function<void(Tensors&)> plain_loop;
  const char* output;
  tool::Tolerance tolerance{};
  std::function<void(Tensors&)> prepare = [](Tensors&) {};
  std::vector<std::string> defines{};
  std::function<void(Tensors&)> conclude = [](Tensors&) {};  // like `prepare`, it is not timed
};

struct LaunchStart final : Observer {
  void on_launch_begin(const LaunchInfo& /*launch*/) override { seconds = seconds_now(); }
  double seconds = 0;
};

void beside_plain_loop(benchmark::State& state, const Workload& workload) {
  spdlog::set_level(spdlog::level::warn);
  const auto file = std::filesystem::path(ASCSIM_WORKLOADS) / workload.case_file;
  const tool::Case plan =
      tool::Simulator(tool::read_case(file), {.compile = {.defines = workload.defines}, .ports = kernels::operators()})
          .plan();
  Tensors tensors(plan);
  workload.prepare(tensors);
  const tool::Simulator simulator(tensors.as_inputs_of(plan), {});
  Best plain;
  Best launch;
  Best with_set_up;
  while (state.KeepRunning()) {
    for (int repeat = 0; repeat < 3; ++repeat) plain.add(seconds_of([&] { workload.plain_loop(tensors); }));
    workload.conclude(tensors);
    LaunchStart start;
    const double begun = seconds_now();
    const tool::Outcome outcome = simulator.run([&](tool::Session& session) { session.device().add_observer(start); });
    const double ended = seconds_now();
    launch.add(ended - start.seconds);
    with_set_up.add(ended - begun);
    state.SetIterationTime(ended - start.seconds);
    if (!outcome.arguments || !outcome.report.findings.empty()) return state.SkipWithError("the kernel is not clean");
    const tool::Tensor& expected = tensors[workload.output];
    if (compare(workload.output, outcome.arguments->read(workload.output), expected, workload.tolerance).mismatches >
        0) {
      return state.SkipWithError("the kernel and the plain loop disagree");
    }
  }
  state.counters["plain_ms"] = plain.value() * 1e3;
  state.counters["launch_ms"] = launch.value() * 1e3;
  state.counters["ratio"] = launch.value() / plain.value();
  state.counters["ratio_with_set_up"] = with_set_up.value() / plain.value();
}

void add_floats(Tensors& t) { plain::add(t.data<float>("x"), t.data<float>("y"), t.data<float>("z"), t.elements("z")); }

void normalise(Tensors& t) {
  plain::deep_norm({t.data<uint16_t>("x"), t.data<uint16_t>("gx"), t.data<uint16_t>("beta"), t.data<uint16_t>("gamma"),
                    t.data<float>("mean"), t.data<float>("rstd"), t.data<uint16_t>("y"), t.extent("x", 0),
                    t.extent("x", 1), 0.3F, 1e-6F});
}

void soften(Tensors& t) { plain::softmax(t.data<float>("x"), t.data<float>("y"), t.extent("x", 0), t.extent("x", 1)); }

void gather_floats(Tensors& t) {
  plain::gather(t.data<float>("x"), t.data<int32_t>("indices"), t.data<float>("y"), t.elements("y"));
}

void stride_by_seven(Tensors& t) {
  auto* indices = t.data<int32_t>("indices");
  const size_t length = t.elements("indices");
  for (size_t i = 0; i < length; ++i) indices[i] = static_cast<int32_t>(7 * i % length);
}

// The mark is OpenBLAS's sgemm on one thread, without the conversions from and to half.
void beside_sgemm(benchmark::State& state) {
  std::vector<float> a, b, c;
  int side = 0;
  const auto widen = [&](Tensors& t) {
    side = static_cast<int>(t.extent("a", 0));
    for (std::vector<float>* matrix : {&a, &b, &c}) matrix->resize(t.elements("a"));
    plain::widen(t.data<uint16_t>("a"), a);
    plain::widen(t.data<uint16_t>("b"), b);
  };
  const auto multiply = [&](Tensors&) {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, side, side, side, 1, a.data(), side, b.data(), side, 0,
                c.data(), side);
  };
  const auto narrow = [&](Tensors& t) { plain::narrow(c, t.data<uint16_t>("c")); };
  openblas_set_num_threads(1);
  // It falls back on slow code for a processor that it does not know. OPENBLAS_CORETYPE overrides its choice.
  state.SetLabel(openblas_get_corename());
  beside_plain_loop(state, {"matmul.json", multiply, "c", {2e-3, 1e-3}, widen, {}, narrow});
}

void repeat_simulation(benchmark::internal::Benchmark* chosen) {
  chosen->UseManualTime()->Unit(benchmark::kMillisecond)->Iterations(9);
}

BENCHMARK_CAPTURE(beside_plain_loop, add, {"add.json", add_floats, "z"})->Apply(repeat_simulation);
BENCHMARK_CAPTURE(beside_plain_loop, deep_norm, {"deep_norm.json", normalise, "y", {2e-3, 1e-4}})
    ->Apply(repeat_simulation);
BENCHMARK_CAPTURE(beside_plain_loop, softmax, {"softmax.json", soften, "y", {1e-5, 0}})->Apply(repeat_simulation);
BENCHMARK_CAPTURE(beside_plain_loop, gather, {"gather.json", gather_floats, "y", {}, stride_by_seven})
    ->Apply(repeat_simulation);
BENCHMARK_CAPTURE(beside_plain_loop, gather_by_shares,
                  {"gather.json", gather_floats, "y", {}, stride_by_seven, {"BY_SHARES"}})
    ->Apply(repeat_simulation);
BENCHMARK_CAPTURE(beside_plain_loop, gather_again, {"gather_again.json", gather_floats, "y", {}, stride_by_seven})
    ->Apply(repeat_simulation);
BENCHMARK(beside_sgemm)->Apply(repeat_simulation);

}  // namespace
}  // namespace ascsim::benchmarks
