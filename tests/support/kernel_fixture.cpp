#include "tests/support/kernel_fixture.h"

#include <fmt/core.h>

#include <array>

#include "ascsim/abi/copies.h"
#include "sim/memory/global_memory.h"

namespace ascsim::testing {
namespace {

std::string describe(AccessKind kind, Space space, ByteRange bytes) {
  constexpr std::array kKinds{"r", "w", "a"};
  return fmt::format(" {} {}[{},{})", kKinds[static_cast<size_t>(kind)], name_of(space), bytes.begin, bytes.end);
}

std::string describe(const SyncStep& step) {
  const std::string_view pipe = name_of(step.issue.pipe);
  const char* verb = step.signals != kNoToken ? "set" : "wait";
  switch (step.kind) {
    case SyncKind::Flag: return fmt::format("{} {}_{}", verb, name_of(step.from), name_of(step.to));
    case SyncKind::Mutex: return fmt::format("mutex {} {}", pipe, step.id);
    case SyncKind::CrossCore: return fmt::format("cross-core {} {}", verb, pipe);
    case SyncKind::UnitFlag: return fmt::format("unit flag {} {}", verb, pipe);
    case SyncKind::Barrier: return fmt::format("barrier {}", pipe);
    case SyncKind::BarrierAll: return "barrier ALL";
    default: return step.issue.api;
  }
}

}  // namespace

class KernelFixture::Recorder final : public Observer {
 public:
  std::vector<Fault> faults;
  std::vector<std::string> steps;

  void on_work(const WorkStep& step) override {
    std::string line = fmt::format("{} {}", name_of(step.issue.pipe), step.issue.api);
    for (const bool writes : {false, true}) {
      for (const Access& access : step.accesses) {
        if (access.writes() != writes) continue;
        access.bytes.for_each([&](ByteRange run) { line += describe(access.kind, access.space, run); });
      }
    }
    record(step.issue, line);
  }
  void on_scalar(const ScalarStep& step) override {
    record(step.issue,
           fmt::format("S {}{}", step.issue.api, describe(step.access.kind, step.access.space, step.access.bytes)));
  }
  void on_sync(const SyncStep& step) override { record(step.issue, describe(step)); }
  void on_fault(const Fault& fault) override { faults.push_back(fault); }

 private:
  void record(const Issue& issue, const std::string& line) {
    if (issue.block == 0) steps.push_back(line);
  }
};

KernelFixture::KernelFixture(Arch arch, Schedule schedule)
    : recorder_(std::make_unique<Recorder>()),
      device_(std::make_unique<Device>(DeviceOptions{.chip = &chip_of(arch), .schedule = schedule})) {
  device_->add_observer(*recorder_);
}

KernelFixture::~KernelFixture() = default;

void* KernelFixture::allocate(size_t bytes, const void* contents) {
  std::byte* data = device_->memory().allocate(bytes, contents != nullptr ? "input" : "output");
  if (contents != nullptr) {
    std::memcpy(data, contents, bytes);
    device_->memory().mark_written(data, bytes);
  }
  return data;
}

LaunchResult KernelFixture::run(const std::function<void()>& kernel, BlockId blocks, CoreMix mix) {
  const auto body = [&] {
    abi::init_soc_state();
    kernel();
  };
  return device_->launch({.kernel = "kernel", .blocks = blocks, .body = body, .mix = mix});
}

const std::vector<Fault>& KernelFixture::faults() const { return recorder_->faults; }
const std::vector<std::string>& KernelFixture::steps() const { return recorder_->steps; }

std::vector<std::string> KernelFixture::fault_lines() const {
  std::vector<std::string> lines;
  for (const Fault& fault : faults()) {
    lines.push_back(fmt::format("{} {}: {}", name_of(fault.severity), name_of(fault.code), fault.message));
  }
  return lines;
}

}  // namespace ascsim::testing
