// What only a whole process shows: peak memory, and the time to compile.
#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>

#include "tests/benchmarks/stopwatch.h"

namespace ascsim::benchmarks {
namespace {

struct Usage {
  double seconds = 0;  // of processor time, with that of the command's children
  double peak_mib = 0;
};

// A folder to run commands in, with an empty compile cache.
class Commands {
 public:
  Commands() { std::filesystem::create_directories(folder_); }
  Commands(const Commands&) = delete;
  Commands& operator=(const Commands&) = delete;
  ~Commands() { std::filesystem::remove_all(folder_); }

  // Through GNU time, since a child of this process would inherit its peak.
  Usage run(const std::string& command) const {
    const std::string line = fmt::format(
        "cd '{}' && ASCSIM_CACHE_DIR=$PWD env time -f '%U %S %M' -o usage {} >/dev/null", folder_.string(), command);
    if (std::system(line.c_str()) != 0) throw std::runtime_error("failed: " + line);
    double user = 0;
    double system = 0;
    double kib = 0;
    std::ifstream(folder_ / "usage") >> user >> system >> kib;
    return {user + system, kib / 1024};
  }
  Usage ascsim(const std::string& arguments) const { return run(fmt::format("'{}' {}", ASCSIM_EXECUTABLE, arguments)); }

 private:
  std::filesystem::path folder_ = std::filesystem::temp_directory_path() / fmt::format("ascsim-benchmark-{}", getpid());
};

std::string workload(const char* file) { return fmt::format("'{}/{}'", ASCSIM_WORKLOADS, file); }

void ten_times_as_long(benchmark::State& state) {
  const Commands commands;
  commands.ascsim("cc -o long_run.ask " + workload("long_run.asc"));
  const auto run = [&](int rounds) {
    return commands.ascsim(fmt::format(
        "run long_run.ask --blocks 2 --arg 'x=float[256]:ramp' --arg 'y=float[512]' --tiling-key {}", rounds));
  };
  Best short_seconds;
  Best long_seconds;
  while (state.KeepRunning()) {
    const Usage short_run = run(20'000);
    const Usage long_run = run(200'000);
    short_seconds.add(short_run.seconds);
    long_seconds.add(long_run.seconds);
    state.SetIterationTime(long_run.seconds);
    state.counters["peak_mib"] = long_run.peak_mib;
    state.counters["memory_ratio"] = long_run.peak_mib / short_run.peak_mib;
  }
  state.counters["time_ratio"] = long_seconds.value() / short_seconds.value();
}

void peak_memory_of_add(benchmark::State& state) {
  constexpr double kTensorMib = 3 * 64;
  const Commands commands;
  while (state.KeepRunning()) {
    const Usage usage = commands.ascsim("run " + workload("add.json"));
    state.SetIterationTime(usage.seconds);
    state.counters["peak_mib"] = usage.peak_mib;
    state.counters["ratio"] = usage.peak_mib / kTensorMib;
  }
}

void cold_compile(benchmark::State& state) {
  Best kernel;
  Best by_clang;
  Best by_host_compiler;
  while (state.KeepRunning()) {
    const Commands commands;
    const auto empty_test = [&](const char* compiler) {
      return commands.run(fmt::format("'{}' -std=c++17 -c {}", compiler, workload("empty_test.cc"))).seconds;
    };
    const double seconds = commands.ascsim("cc -o add.ask " + workload("add.asc")).seconds;
    kernel.add(seconds);
    by_clang.add(empty_test("clang++"));
    by_host_compiler.add(empty_test(ASCSIM_CXX));
    state.SetIterationTime(seconds);
  }
  state.counters["kernel_ms"] = kernel.value() * 1e3;
  state.counters["ratio_to_clang"] = kernel.value() / by_clang.value();
  state.counters["ratio_to_host_compiler"] = kernel.value() / by_host_compiler.value();
}

BENCHMARK(ten_times_as_long)->UseManualTime()->Unit(benchmark::kMillisecond)->Iterations(3);
BENCHMARK(peak_memory_of_add)->UseManualTime()->Unit(benchmark::kMillisecond)->Iterations(1);
BENCHMARK(cold_compile)->UseManualTime()->Unit(benchmark::kMillisecond)->Iterations(7);

}  // namespace
}  // namespace ascsim::benchmarks
