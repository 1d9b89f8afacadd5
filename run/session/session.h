// A device with its checker and its kernels: the parts of one run, or of a process that links the library.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/stop_signals.h"
#include "compile/source_map.h"
#include "hazard/checker.h"
#include "report/finding_times.h"
#include "report/report.h"
#include "run/acl/host.h"
#include "run/session/built_chip.h"
#include "run/session/forked_reports.h"
#include "traces/critical_path.h"

namespace ascsim::tool {

// One exists at a time.
class Session {
 public:
  // Runs the binary as it is. Throws InputError.
  Session(const std::filesystem::path& binary, const DeviceOptions& device, hazard::CheckerOptions checks);
  // Adopts this process, as Host does. `launcher` leads to launch(), and `on_news` is called after each finding of host
  // code.
  Session(const DeviceOptions& device, Host::Launcher launcher, std::function<void()> on_news,
          std::function<void()> on_stop);

  // As Host::load.
  bool load();

  Device& device() { return device_; }
  hazard::Checker& checker() { return checker_; }
  const KernelBinary& binary() const { return binary_.value(); }
  Host& host() { return host_; }
  bool has_sources() const { return sources_.has_value(); }
  // After load().
  DwarfSourceMap& sources() { return *sources_; }
  std::string api_called_at(SiteId site) { return sources_->api_called_at(site); }

  // Before the first launch. The report then has the critical paths.
  void follow_critical_path();

  // For the launches that follow.
  void set_checks(hazard::CheckerOptions checks);
  // For the launches from here on: as much of UB as that build leaves to the compiler.
  void reserve_ub_for(const CompileOptions& built);
  LaunchResult launch(const LaunchRequest& request);
  // In any launch so far.
  bool has_written_gm() const { return has_written_gm_; }
  void after_each_launch(std::function<void()> action) { after_launch_ = std::move(action); }
  FindingReport resolved(const hazard::Finding& finding);
  // Those that the latest launch met, each at the severity that it had there.
  std::vector<FindingReport> findings_of_launch();
  // Ends the host code. Adds the launches, the findings and the stop, with those of forked processes.
  void report_to(RunReport& report);
  // Gives them in place of keeping them, so that a long-lived process does not grow. A finding on what an earlier
  // launch has stored counts its `launch` from the start of the process.
  RunReport take_news();

 private:
  void connect();
  void open_sources(const void* binary);
  void add_own_results(RunReport& report);
  void tell_parent();

  std::optional<KernelBinary> binary_;
  std::unique_ptr<BuiltChip> chip_;  // null while the device has the chip that it was given
  FindingTimes times_;
  std::optional<CriticalPath> critical_path_;
  hazard::Checker checker_;
  Device device_;
  Host host_;
  std::optional<DwarfSourceMap> sources_;
  std::vector<LaunchReport> launches_;
  std::map<uint32_t, Placement> placements_of_forgotten_;  // the launches that new findings name
  std::set<std::string> missing_keys_;
  std::optional<Stop> stop_;
  bool has_written_gm_ = false;
  ForkedReports forked_reports_;
  std::function<void()> after_launch_;
};

std::vector<Host::TestMessage> test_messages_for(std::span<const FindingReport> findings, bool werror);

// From here on, Ctrl-C and SIGTERM stop the simulation, or keep it from starting.
void stop_device_on_interrupt();
// Stops the simulation after so many seconds, unless they are 0.
TimeLimit device_time_limit(double seconds);

}  // namespace ascsim::tool
