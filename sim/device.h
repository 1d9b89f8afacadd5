#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "sim/core/requests.h"
#include "sim/events/launch_result.h"
#include "sim/events/observer.h"

namespace ascsim {

class GlobalMemory;
class SyncEditor;
class Reruns;
class TimelineObserver;
class UndefinedOutputs;
struct Delay;
struct HostEvents;

// The simulated NPU, and all that the driver needs of sim/. Launches run to their end before launch() returns.
class Device {
 public:
  explicit Device(const DeviceOptions& options);
  ~Device();

  const DeviceOptions& options() const;
  GlobalMemory& memory();
  UndefinedOutputs& outputs();
  const std::deque<BufferInfo>& buffers() const;

  void add_observer(Observer& observer);
  void add_timeline_observer(TimelineObserver& observer);
  void set_sync_policy(SyncPolicy& policy);
  void clear_sync_policy();
  // Lets a debugger read tensors in UB, which it does through their views and unseen by any hook.
  void open_views();
  // Between launches. The chip, its cores and its L2 stay as they are.
  void change_options(const DeviceOptions& options);
  // Between launches. It may differ only in how much of UB is reserved, and must outlive its use.
  void change_chip(const Chip& chip);
  void set_sync_editor(SyncEditor& editor);
  // Called after each launch's verdict, in place of the rerun that a schedule asks for.
  void set_rerunner(std::function<void(Reruns&, const LaunchResult&)> rerunner);
  void set_delay(const Delay& delay);

  // Names a loaded kernel binary by any address in it. Its static data is writable by kernels, and its
  // `__BLOCK_LOCAL__` data is kept apart for each core.
  void add_image(const void* address, std::span<std::byte> block_locals = {});

  LaunchResult launch(const LaunchRequest& request);
  // In any launch so far.
  bool has_printed();

  // Code addresses within the calls that led to a site, innermost first.
  std::span<const uintptr_t> addresses_of(SiteId site) const;
  // Every site below this one has been reached.
  SiteId sites_end() const;

  // Runs a program's own host code, which may call launch(). Returns false if it did not return by itself: it
  // crashed, which observers hear of as a fault, or it was stopped, or it called leave_host().
  bool run_host(const std::function<void()>& code);
  // In its place, for a process that ascsim did not start: from now on all its threads run host code.
  void adopt_host();
  void set_host_events(HostEvents events);
  [[noreturn]] void leave_host();
  // Set once a stop has ended host code, as opposed to a launch.
  const std::optional<Stop>& host_stop() const;
  void forget_host_stop();

  // Safe in a signal handler. The running launch or host code stops within moments.
  static void request_stop(Stop::Reason reason);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace ascsim
