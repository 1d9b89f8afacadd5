// A small launch from Python, and the memory that 10,000 of them leave behind.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>

namespace ascsim::benchmarks {
namespace {

void launch_from_python(benchmark::State& state) {
  const auto packages = std::filesystem::path(ASCSIM_EXECUTABLE).parent_path() / "share/ascsim/python-packages";
  const std::string command =
      fmt::format("PYTHONPATH='{}' /usr/bin/python3 -B '{}/launches.py'", packages.string(), ASCSIM_WORKLOADS);
  while (state.KeepRunning()) {
    const std::unique_ptr<FILE, int (*)(FILE*)> output(popen(command.c_str(), "r"), pclose);
    std::string line(256, '\0');
    if (output) line.resize(std::fread(line.data(), 1, line.size(), output.get()));
    double milliseconds = 0;
    double grown_mib = 0;
    if (!(std::istringstream(line) >> milliseconds >> grown_mib)) throw std::runtime_error("failed: " + command);
    state.SetIterationTime(milliseconds / 1e3);
    state.counters["grown_mib"] = grown_mib;
  }
}

BENCHMARK(launch_from_python)->UseManualTime()->Unit(benchmark::kMillisecond)->Iterations(1);

}  // namespace
}  // namespace ascsim::benchmarks
