#include "tests/fast_paths/differential.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <set>
#include <string_view>
#include <vector>

#include "ascsim/abi/copies.h"
#include "hazard/checker.h"
#include "sim/device.h"
#include "sim/events/warps.h"
#include "sim/memory/global_memory.h"

namespace ascsim::fast_paths {
namespace {

uint64_t setting(const char* name, uint64_t otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::stoull(value) : otherwise;
}

class Digest {
 public:
  template <class... Numbers>
  void add(Numbers... numbers) {
    for (const uint64_t number : {static_cast<uint64_t>(numbers)...})
      value_ = (value_ ^ value_ >> 29 ^ number) * 0x100000001B3;
  }
  uint64_t value() const { return value_; }

 private:
  uint64_t value_ = 1;
};

std::string text_of(const FaultAccess& access) {
  const ByteRange bytes = access.touched ? access.touched->bytes : ByteRange{};
  return fmt::format("{} at site {} of block {}, step {}, thread {}, [{}, {})", access.issue.api, access.issue.site,
                     access.issue.block, access.issue.sequence, access.thread.value_or(UINT16_MAX), bytes.begin,
                     bytes.end);
}

// A line for each event, finding and result.
class Transcript final : public Observer {
 public:
  std::vector<std::string> lines;
  std::set<std::string> codes;

  void on_work(const WorkStep& step) override {
    lines.push_back(text_of({step.issue}));
    for (const Access& access : step.accesses) {
      Digest runs;
      access.bytes.for_each([&](ByteRange run) { runs.add(run.begin, run.end); });
      lines.push_back(fmt::format("access {} at site {} to buffer {}: {}, changed {}", static_cast<int>(access.kind),
                                  access.site, access.buffer, runs.value(),
                                  access.writes() && step.writes.changed(access, access.bytes.hull())));
    }
  }

  void on_threads(const ThreadPhase& phase) override {
    Digest events;
    for (const ThreadEntry& entry : phase.entries.list()) {
      const ThreadEvent& line = phase.lines[entry.line];
      events.add(entry.thread, entry.offset, line.kind, line.changed, line.access.site, line.access.buffer);
    }
    lines.push_back(fmt::format("phase of threads: {}", events.value()));
  }

  void on_warps(const Issue& /*call*/, const WarpTrace& trace) override {
    Digest steps;
    for (const WarpStep& step : trace.steps)
      steps.add(step.kind, step.space, step.lane_bytes, step.independent, step.count);
    for (const WarpLine& line : trace.lines) steps.add(line.key());
    lines.push_back(fmt::format("warps: {}", steps.value()));
  }

  void on_registers(const Issue& /*call*/, const RegisterTrace& trace) override {
    Digest steps;
    for (const RegisterStep& step : trace.steps) {
      steps.add(step.work, step.access, step.earlier, step.later, step.line, step.end_run, step.variables[0]);
      for (const StepIndex input : step.inputs) steps.add(input);
    }
    for (const ByteRange run : trace.runs) steps.add(run.begin, run.end);
    lines.push_back(fmt::format("register function: {}", steps.value()));
  }

  void add(const hazard::Finding& finding) {
    if (finding.severity != Severity::Note) codes.emplace(name_of(finding.code));
    lines.push_back(fmt::format("{} {} {} times: {}; {}; {}", name_of(finding.severity), name_of(finding.code),
                                finding.count, finding.message, text_of(finding.first),
                                text_of(finding.second.value_or(FaultAccess{}))));
  }

  void add(GlobalMemory& memory, const std::byte* tensor) {
    Digest undefined;
    for (const ByteRange run : memory.undefined_runs(tensor, kTensorBytes)) undefined.add(run.begin, run.end);
    const std::string_view bytes(reinterpret_cast<const char*>(tensor), kTensorBytes);
    lines.push_back(fmt::format("tensor: {}, undefined {}", std::hash<std::string_view>()(bytes), undefined.value()));
  }
};

std::byte* defined_tensor(GlobalMemory& memory, const char* name, size_t nonzero_bytes) {
  static const std::vector<float> values = [] {
    std::vector<float> sawtooth(kTensorBytes / sizeof(float));
    for (size_t i = 0; i < sawtooth.size(); ++i) sawtooth[i] = static_cast<float>(i % 37) / 8 - 2;
    return sawtooth;
  }();
  std::byte* const tensor = memory.allocate(kTensorBytes, name);
  std::memset(tensor, 0, kTensorBytes);
  std::memcpy(tensor + kTensorBytes - nonzero_bytes, values.data(), nonzero_bytes);
  memory.mark_written(tensor, kTensorBytes);
  return tensor;
}

Transcript run_on_device(const Kernel& kernel, bool takes_fast_paths) {
  Transcript transcript;
  hazard::Checker checker({.strict = true});
  Device device({.chip = &chip_of(Arch::Ascend950), .cores = 2, .takes_fast_paths = takes_fast_paths});
  device.add_observer(checker);
  device.add_observer(transcript);
  GlobalMemory& memory = device.memory();
  const Tensors tensors{defined_tensor(memory, "input", kTensorBytes),
                        defined_tensor(memory, "in_place", kTensorBytes / 2), memory.allocate(kTensorBytes, "output")};
  const auto body = [&] {
    abi::init_soc_state();
    kernel.body(tensors);
  };
  // The second launch meets what the first has left, in GM and in the device's pools.
  for (int launch = 0; launch < 2; ++launch) {
    const LaunchResult result = device.launch({.kernel = "random", .blocks = kernel.blocks, .body = body});
    transcript.lines.push_back(fmt::format("{} cycles, {} instructions, completed {}", result.timing.cycles,
                                           result.instructions, result.completed));
    for (const std::byte* tensor : {tensors.input, tensors.in_place, tensors.output}) transcript.add(memory, tensor);
  }
  for (const hazard::Finding& finding : checker.findings()) transcript.add(finding);
  return transcript;
}

}  // namespace

std::map<std::string, int> compare_paths(const std::function<Kernel(Dice&)>& generate) {
  std::map<std::string, int> tally;
  const uint64_t first = setting("ASCSIM_RANDOM_SEED", 1);
  for (uint64_t seed = first; seed < first + setting("ASCSIM_RANDOM_PROGRAMS", 200); ++seed) {
    Dice dice(seed);
    const Kernel kernel = generate(dice);
    const Transcript general = run_on_device(kernel, false);
    const Transcript fast = run_on_device(kernel, true);
    if (general.lines != fast.lines) {
      const auto [one, other] = std::ranges::mismatch(general.lines, fast.lines);
      ADD_FAILURE() << "seed " << seed << "\n  general: " << (one != general.lines.end() ? *one : "nothing")
                    << "\n  fast:    " << (other != fast.lines.end() ? *other : "nothing");
      break;
    }
    for (const std::string& code : general.codes) ++tally[code];
    if (general.codes.empty()) ++tally["clean"];
  }
  for (const auto& [code, count] : tally) testing::Test::RecordProperty(code, count);
  return tally;
}

}  // namespace ascsim::fast_paths
