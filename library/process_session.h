// The session of a process that links the library. It starts when host code first needs a device, judges each launch
// as it ends, and lasts as long as the process.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "library/exec_record.h"
#include "library/launch_profiler.h"
#include "library/report_tally.h"
#include "library/saved_launch.h"
#include "library/settings.h"
#include "run/session/session.h"
#include "run/suite/gate.h"

namespace ascsim::tool {

// Use it under a HostLock.
class ProcessSession {
 public:
  // `compiled_for` is the chip of the kernels at hand, or null. Throws InputError and std::bad_alloc.
  explicit ProcessSession(const Chip* compiled_for);

  Session& session() { return session_; }
  const Chip& chip() const { return chip_; }
  // Why a kernel for that chip cannot run here; empty if it can.
  std::string misfit_of(const Chip& compiled_for);

  // These have what suppressions and the baseline have left.
  RunReport take_new_report();
  RunReport whole_report() const { return whole_.report(); }
  RunReport report_of(const std::function<void()>& work);

  // Prints the last line, as the process exits. `would_pass_unchecked`: it is a linked program that has launched
  // nothing, and whose own status is 0.
  void finish(bool would_pass_unchecked);

 private:
  static constexpr size_t kMostLaunchesListed = 1000;

  RunReport blank_report();
  LaunchResult launch(const Launch& launch);
  LaunchResult simulate(const Launch& launch, const ProcessSettings& settings);
  LaunchResult profile(const Launch& launch, const ProcessSettings& settings);
  void describe_launch(const Launch& launch, SiteId first_site, ExecRecord& record);
  Json case_settings();
  void save_if_failing(const SavedLaunch& saved, const RunReport& judged, RunReport& news);
  void publish_between_launches(RunReport news, LaunchId about = {});
  void publish_host_findings();
  [[noreturn]] void end_at_stop();
  // Gives what is left once the baseline has been applied too.
  RunReport judge(RunReport news, ExecRecord& record);
  void publish(RunReport judged, const ExecRecord& record, bool is_recorded);
  void print(RunReport judged);

  Gate gate_;
  std::optional<LaunchProfiler> profiler_;
  Session session_;
  const Chip& chip_;  // the device's own may be a passing copy, with another size of UB
  pid_t process_;
  uint64_t simulated_launches_ = 0;
  ReportTally whole_{kMostLaunchesListed};
  ReportTally new_{kMostLaunchesListed};
  std::optional<ReportTally> of_work_;
  std::vector<Host::TestMessage> test_messages_;
  std::set<const Manifest*> known_manifests_;
  std::set<const Manifest*> sent_manifests_;
  std::set<std::string> sent_suppressions_;
  std::set<std::string> saved_findings_;
  std::set<std::string> printed_;
  std::string auto_sync_source_ = kDefaultSource;
};

// The running test, or else the command line.
std::string label_of_process();

}  // namespace ascsim::tool
