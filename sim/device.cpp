#include "sim/device.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <map>
#include <mutex>
#include <set>

#include "sim/core/host.h"
#include "sim/core/machine.h"
#include "sim/core/scheduler.h"
#include "sim/core/sync_replay.h"
#include "sim/memory/bounds.h"
#include "sim/memory/unset_flow.h"
#include "sim/timing/timing_model.h"

namespace ascsim {
namespace {

class GmSnapshot {
 public:
  explicit GmSnapshot(const GlobalMemory& gm) : gm_(gm) {
    for (const auto* allocation : gm.live())
      contents_.emplace_back(allocation->data, allocation->data + allocation->size);
  }

  void restore() const {
    for (size_t i = 0; i < contents_.size(); ++i)
      std::copy(contents_[i].begin(), contents_[i].end(), gm_.live()[i]->data);
  }

 private:
  const GlobalMemory& gm_;
  std::vector<std::vector<std::byte>> contents_;
};

// A rerun must not print what the kernel has printed already, whichever function it prints through.
class MutedOutput {
 public:
  MutedOutput() : saved_(dup(STDOUT_FILENO)) {
    const int null = open("/dev/null", O_WRONLY | O_CLOEXEC);
    redirect_to(null);
    close(null);
  }
  ~MutedOutput() {
    redirect_to(saved_);
    close(saved_);
  }
  MutedOutput(const MutedOutput&) = delete;
  MutedOutput& operator=(const MutedOutput&) = delete;

 private:
  static void redirect_to(int file) {
    std::fflush(stdout);
    dup2(file, STDOUT_FILENO);
  }

  int saved_;
};

}  // namespace

struct Device::Parts {
  explicit Parts(const DeviceOptions& options) : machine(options), timing(*options.chip, options.l2_bytes) {}

  void report(const Fault& fault) {
    for (Observer* observer : observers) observer->on_fault(fault);
  }

  LaunchResult run_for_verdict(const LaunchRequest& request, SyncPolicy* policy);
  void rerun_for_values(const LaunchRequest& request, SyncPolicy* policy, LaunchResult& result);

  Machine machine;
  TimingModel timing;
  std::vector<Observer*> observers{&timing};
  SyncPolicy* sync_policy = nullptr;
  HostRun host{machine, [this](const Fault& fault) { report(fault); }};
  std::set<std::pair<Code, SiteId>> faults_in_program_order;
  std::mutex one_launch_at_a_time;
};

LaunchResult Device::Parts::run_for_verdict(const LaunchRequest& request, SyncPolicy* policy) {
  for (GlobalMemory::Allocation* allocation : machine.gm.live()) {
    if (allocation->role == GlobalMemory::Role::HostMapped) allocation->unset.reset(allocation->size, kDefinedTag);
  }
  std::map<SiteId, Fault> writes_to_unowned_ub;
  Pass pass{request, Schedule{}, observers, policy, [&](const Fault& fault) {
              if (is_write_to_unowned_ub(fault)) writes_to_unowned_ub.try_emplace(fault.first.issue.site, fault);
              faults_in_program_order.emplace(fault.code, fault.first.issue.site);
              report(fault);
            }};
  Scheduler scheduler(machine, pass);
  const LaunchInfo info{request.kernel,
                        request.blocks,
                        scheduler.cores_used(),
                        machine.chip().ub_bytes,
                        machine.chip().ordered_pipes,
                        machine.options.flushes_cache_at_exit,
                        &machine.buffers.entries()};
  for (Observer* observer : observers) observer->on_launch_begin(info);
  const LaunchTiming cycles = timing.run(scheduler);
  if (scheduler.completed())
    report_unset_outputs(machine.gm, machine.buffers, machine.origins, info.cores, pass.report);
  if (pass.uses_threads) {
    for (auto& [site, fault] : writes_to_unowned_ub) report(as_write_into_thread_cache(std::move(fault)));
  }
  for (Observer* observer : observers) observer->on_launch_end();
  return {request.kernel, request.blocks, pass.instructions, cycles, scheduler.completed(), std::move(pass.stop)};
}

// Corrupted data may lead the kernel into faults of its own. Those are reported; the others are known already.
void Device::Parts::rerun_for_values(const LaunchRequest& request, SyncPolicy* policy, LaunchResult& result) {
  Pass pass{request, machine.options.schedule, {}, policy, [this](Fault fault) {
              if (faults_in_program_order.contains({fault.code, fault.first.issue.site})) return;
              fault.notes.push_back({"this happens under the chosen --schedule, and not in program order"});
              report(fault);
            }};
  const MutedOutput muted;
  Scheduler scheduler(machine, pass);
  while (scheduler.run_round()) {
  }
  result.completed = scheduler.completed();
  result.stop = std::move(pass.stop);
}

Device::Device(const DeviceOptions& options) : parts_(std::make_unique<Parts>(options)) {}
Device::~Device() = default;

const DeviceOptions& Device::options() const { return parts_->machine.options; }
GlobalMemory& Device::memory() { return parts_->machine.gm; }
const std::deque<BufferInfo>& Device::buffers() const { return parts_->machine.buffers.entries(); }

// The timing model hears of each step last, so that a finding is known before its step is timed.
void Device::add_observer(Observer& observer) { parts_->observers.insert(parts_->observers.end() - 1, &observer); }
void Device::add_timeline_observer(TimelineObserver& observer) { parts_->timing.add_observer(observer); }
void Device::set_sync_policy(SyncPolicy& policy) { parts_->sync_policy = &policy; }
void Device::set_sync_editor(SyncEditor& editor) { parts_->machine.sync_editor = &editor; }
void Device::add_image(const void* address) { parts_->machine.images.add(address); }

LaunchResult Device::launch(const LaunchRequest& request) {
  const std::lock_guard lock(parts_->one_launch_at_a_time);
  const SimulatorScope scope;
  if (options().schedule.kind == Schedule::Kind::Program) return parts_->run_for_verdict(request, parts_->sync_policy);

  std::optional<SyncReplay> replay;
  if (parts_->sync_policy != nullptr) replay.emplace(*parts_->sync_policy, request.blocks);
  SyncPolicy* policy = replay ? &*replay : nullptr;
  const GmSnapshot before(memory());
  LaunchResult result = parts_->run_for_verdict(request, policy);
  if (!result.completed) return result;
  before.restore();
  if (replay) replay->rewind();
  parts_->rerun_for_values(request, policy, result);
  return result;
}

std::span<const uintptr_t> Device::addresses_of(SiteId site) const { return parts_->machine.sites.addresses(site); }

bool Device::run_host(const std::function<void()>& code) { return parts_->host.run(code); }
void Device::leave_host() { parts_->host.leave(); }
const std::optional<Stop>& Device::host_stop() const { return parts_->host.stop(); }
void Device::request_stop(Stop::Reason reason) { ascsim::request_stop(reason); }

}  // namespace ascsim
