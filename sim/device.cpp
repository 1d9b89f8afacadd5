#include "sim/device.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <map>
#include <mutex>
#include <new>
#include <set>
#include <vector>

#include "sim/core/device_state.h"
#include "sim/core/host.h"
#include "sim/core/printed.h"
#include "sim/core/scheduler.h"
#include "sim/core/schedules/rerun.h"
#include "sim/core/schedules/reverser.h"
#include "sim/core/sync_replay.h"
#include "sim/memory/bounds.h"
#include "sim/memory/undefined_outputs.h"
#include "sim/timing/timing_model.h"

namespace ascsim {
namespace {

// In multiples of the work that the launch took in program order, plus the slack: when a rerun stops holding blocks and
// threads back, and when it counts as hung.
constexpr uint64_t kPatienceFactor = 4;
constexpr uint64_t kHangFactor = 64;
constexpr uint64_t kWorkSlack = uint64_t{1} << 20;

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
  explicit Parts(const DeviceOptions& options) : state(options), timing(*options.chip, options.l2_bytes) {}

  void report(const Fault& fault) {
    for (Observer* observer : observers) observer->on_fault(fault);
  }

  class LaunchReruns;

  LaunchResult run_for_verdict(const LaunchRequest& request, SyncPolicy* policy);
  LaunchTiming run_timed(Scheduler& scheduler);
  void rerun_for_values(const LaunchRequest& request, SyncPolicy* policy, LaunchResult& result);
  bool run_quietly(Pass& pass);
  void report_from_rerun(Fault fault);

  DeviceState state;
  TimingModel timing;
  UndefinedOutputs outputs{state.gm, state.buffers, state.origins};
  std::vector<Observer*> observers{&timing};
  SyncPolicy* sync_policy = nullptr;
  HostRun host{state, [this](const Fault& fault) { report(fault); }};
  std::set<std::pair<Code, SiteId>> faults_in_program_order;
  std::mutex one_launch_at_a_time;

  std::function<void(Reruns&, const LaunchResult&)> rerunner;
  CallSites call_sites;
  uint64_t work_in_program_order = 0;  // of the last launch
};

LaunchResult Device::Parts::run_for_verdict(const LaunchRequest& request, SyncPolicy* policy) {
  state.gm.notice_host_writes();
  std::vector<Observer*> listening = observers;
  if (outputs.is_watching()) listening.insert(listening.begin(), &outputs);
  std::map<SiteId, Fault> writes_to_unowned_ub;
  Pass pass{request, Schedule{}, listening, policy, [&](const Fault& fault) {
              if (is_write_to_unowned_ub(fault)) writes_to_unowned_ub.try_emplace(fault.first.issue.site, fault);
              faults_in_program_order.emplace(fault.code, fault.first.issue.site);
              report(fault);
            }};
  pass.clock = &timing;
  Scheduler scheduler(state, pass);
  const LaunchInfo info{request.kernel,
                        scheduler.placement().blocks,
                        scheduler.placement().cores,
                        state.chip().vector_core(),
                        state.options.flushes_cache_at_exit,
                        &state.buffers.entries(),
                        request.mix,
                        state.chip().cube_core()};
  outputs.begin_launch(info.placement());
  for (Observer* observer : observers) observer->on_launch_begin(info);
  const LaunchTiming cycles = run_timed(scheduler);
  if (scheduler.completed()) outputs.judge_launch(pass.report);
  if (pass.uses_threads) {
    for (auto& [site, fault] : writes_to_unowned_ub) report(as_write_into_thread_cache(std::move(fault)));
  }
  for (Observer* observer : observers) observer->on_launch_end();
  work_in_program_order = pass.work;
  return {request.kernel,        request.blocks,       pass.instructions, cycles,
          scheduler.completed(), std::move(pass.stop), request.mix,       request.mix_is_inferred};
}

LaunchTiming Device::Parts::run_timed(Scheduler& scheduler) {
  try {
    do {
      timing.consume();
    } while (scheduler.run_round());
  } catch (...) {
    timing.abandon();
    throw;
  }
  return timing.finish();
}

bool Device::Parts::run_quietly(Pass& pass) {
  const MutedOutput muted;
  Scheduler scheduler(state, pass);
  while (scheduler.run_round()) {
  }
  return scheduler.completed();
}

// Corrupted data may lead the kernel into faults of its own. Those are reported; the others are known already.
void Device::Parts::report_from_rerun(Fault fault) {
  if (faults_in_program_order.contains({fault.code, fault.first.issue.site})) return;
  fault.notes.push_back({"this happens under the chosen --schedule, and not in program order"});
  report(fault);
}

void Device::Parts::rerun_for_values(const LaunchRequest& request, SyncPolicy* policy, LaunchResult& result) {
  Pass pass{request, state.options.schedule, {}, policy, [this](const Fault& fault) { report_from_rerun(fault); }};
  result.completed = run_quietly(pass);
  result.stop = std::move(pass.stop);
}

class Device::Parts::LaunchReruns final : public Reruns {
 public:
  LaunchReruns(Parts& parts, const LaunchRequest& request, const GmSnapshot& before, SyncReplay* replay,
               LaunchResult& result)
      : parts_(parts), request_(request), before_(before), replay_(replay), result_(result) {}

  RerunEnd run(const Reversal& reversal) override {
    DeviceState& state = parts_.state;
    before_.restore(state.gm);
    if (replay_ != nullptr) replay_->rewind();
    RerunEnd rerun;
    std::set<std::pair<Code, SiteId>> known = parts_.faults_in_program_order;
    Pass pass{request_, {Schedule::Kind::Reversed}, {}, replay_, [&](const Fault& fault) {
                const bool is_error = fault.severity == Severity::Error;
                if (is_error && known.emplace(fault.code, fault.first.issue.site).second) rerun.faults.push_back(fault);
              }};
    const uint64_t usual_work = parts_.work_in_program_order + kWorkSlack;
    Reverser reverser(reversal, parts_.call_sites, state.gm, kPatienceFactor * usual_work);
    pass.reverser = &reverser;
    const uint64_t limit = std::exchange(state.options.work_limit, kHangFactor * usual_work);
    rerun.completed = parts_.run_quietly(pass);
    state.options.work_limit = limit;
    if (pass.work > kHangFactor * usual_work && pass.stop) {
      pass.stop->message =
          fmt::format("the launch has not ended after {} times its work in program order", kHangFactor);
    }
    rerun.stop = std::move(pass.stop);
    rerun.reversed = reverser.end_launch();
    rerun.memory = GmSnapshot::of(state.gm);
    return rerun;
  }

  void adopt(const RerunEnd& rerun) override {
    rerun.memory.restore(parts_.state.gm);
    for (const Fault& fault : rerun.faults) parts_.report_from_rerun(fault);
    result_.completed = rerun.completed;
    result_.stop = rerun.stop;
  }

 private:
  Parts& parts_;
  const LaunchRequest& request_;
  const GmSnapshot& before_;
  SyncReplay* replay_;
  LaunchResult& result_;
};

Device::Device(const DeviceOptions& options) : parts_(std::make_unique<Parts>(options)) {}
Device::~Device() = default;

const DeviceOptions& Device::options() const { return parts_->state.options; }
GlobalMemory& Device::memory() { return parts_->state.gm; }
bool Device::has_printed() { return parts_->state.lasting_states.get<Printed>().by_any_kernel; }
UndefinedOutputs& Device::outputs() { return parts_->outputs; }
const std::deque<BufferInfo>& Device::buffers() const { return parts_->state.buffers.entries(); }

// The timing model hears of each step last, so that a finding is known before its step is timed.
void Device::add_observer(Observer& observer) { parts_->observers.insert(parts_->observers.end() - 1, &observer); }
void Device::add_timeline_observer(TimelineObserver& observer) { parts_->timing.add_observer(observer); }
void Device::set_sync_policy(SyncPolicy& policy) { parts_->sync_policy = &policy; }
void Device::clear_sync_policy() { parts_->sync_policy = nullptr; }
void Device::open_views() {
  if (!parts_->state.ub_arena.open_views()) throw std::bad_alloc();
}
void Device::change_options(const DeviceOptions& options) {
  DeviceOptions& own = parts_->state.options;
  own.flushes_cache_at_exit = options.flushes_cache_at_exit;
  own.work_limit = options.work_limit;
  own.has_views = options.has_views;
}
void Device::change_chip(const Chip& chip) {
  parts_->state.drop_cores();
  parts_->state.options.chip = &chip;
}
void Device::set_sync_editor(SyncEditor& editor) { parts_->state.sync_editor = &editor; }
void Device::set_rerunner(std::function<void(Reruns&, const LaunchResult&)> rerunner) {
  if (!parts_->rerunner) add_observer(parts_->call_sites);
  parts_->rerunner = std::move(rerunner);
}
void Device::set_delay(const Delay& delay) { parts_->timing.set_delay(delay); }
void Device::add_image(const void* address, std::span<std::byte> block_locals) {
  parts_->state.images.add(address, block_locals);
}

LaunchResult Device::launch(const LaunchRequest& request) {
  const std::lock_guard lock(parts_->one_launch_at_a_time);
  parts_->state.debug_heap.forget();
  parts_->state.ub_arena.allow_views(options().has_views);
  parts_->state.scalar_code.begin_launch();
  const SimulatorScope scope;
  if (options().schedule.kind == Schedule::Kind::Program && !parts_->rerunner) {
    return parts_->run_for_verdict(request, parts_->sync_policy);
  }

  std::optional<SyncReplay> replay;
  if (parts_->sync_policy != nullptr) replay.emplace(*parts_->sync_policy, request.blocks * request.mix.cores());
  SyncPolicy* policy = replay ? &*replay : nullptr;
  const GmSnapshot before = GmSnapshot::of(memory());
  LaunchResult result = parts_->run_for_verdict(request, policy);
  if (parts_->rerunner) {
    Parts::LaunchReruns reruns(*parts_, request, before, replay ? &*replay : nullptr, result);
    parts_->rerunner(reruns, result);
    return result;
  }
  if (!result.completed) return result;
  before.restore(memory());
  if (replay) replay->rewind();
  parts_->rerun_for_values(request, policy, result);
  return result;
}

std::span<const uintptr_t> Device::addresses_of(SiteId site) const { return parts_->state.sites.addresses(site); }
SiteId Device::sites_end() const { return parts_->state.sites.end(); }

bool Device::run_host(const std::function<void()>& code) { return parts_->host.run(code); }
void Device::adopt_host() { parts_->host.adopt(); }
void Device::set_host_events(HostEvents events) { parts_->host.events = std::move(events); }
void Device::leave_host() { parts_->host.leave(); }
const std::optional<Stop>& Device::host_stop() const { return parts_->host.stop(); }
void Device::forget_host_stop() { parts_->host.forget_stop(); }
void Device::request_stop(Stop::Reason reason) { ascsim::request_stop(reason); }

}  // namespace ascsim
