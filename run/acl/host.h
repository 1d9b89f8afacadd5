#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compile/kernel_binary.h"
#include "hazard/finding.h"
#include "run/acl/launch.h"
#include "run/acl/report_channel.h"
#include "sim/device.h"

namespace ascsim::tool {

struct HostState;

// Gives the host libraries (acl, tikicpulib) their device, and runs a binary's host code or adopts the process. One
// exists at a time.
class Host {
 public:
  // Carries out each launch of a program. A result with a `stop` ends one that ascsim runs.
  using Launcher = std::function<LaunchResult(const Launch&)>;

  // `tell_parent` is called after each finding or stop in host code, for a forked process to pass it on.
  Host(
      Device& device, KernelBinary& binary, Launcher launcher, std::function<void()> tell_parent = [] {});
  // Adopts the process, for good. `on_stop` is called where host code cannot go on, and must exit or throw.
  Host(Device& device, Launcher launcher, std::function<void()> tell_parent, std::function<void()> on_stop);
  ~Host();

  LoadedCode& code();

  // Names who is told of each race between streams, or between a stream and the host.
  void report_races_to(std::function<void(const hazard::Finding&)> listener);

  // A finding as a test framework shows it.
  struct TestMessage {
    std::string file;
    int line;
    std::string text;
    bool fails;
  };
  // In a program that has tests, asked after each launch for what the running test is to hear of it.
  void tell_tests(std::function<std::vector<TestMessage>()> messages_of_launch);

  bool has_tests() const;

  // Loads the binary, runs its static constructors and names it to the device; bare kernels need this too.
  // False if a constructor crashed, was stopped or called exit(). Throws InputError.
  bool load();

  // Loads if need be, then runs `main` and the static destructors. `arguments` start with the program's name.
  // Gives the exit status, or nothing if the program crashed or was stopped.
  std::optional<int> run_main(std::vector<std::string> arguments);

  // From the launcher: a fault has cost this launch some of its work, so its unwritten bytes need no finding.
  void excuse_unwritten_bytes();

  // Ends the threads that the binary has started, and undoes what it did to the process. run_main() does so itself.
  void end();

  // After load().
  const ReportChannel& forks() const;
  // After end().
  const ReportChannel::News& news_of_forks() const;
  // The name of an argument that a launch left undefined in every byte, if there was one.
  const std::string& unwritten_argument() const;
  // Whether the program has kernels, and has allocated device memory.
  bool has_prepared_a_launch() const;
  // What the program itself has left unchecked.
  const std::vector<std::string>& unchecked() const;

 private:
  std::unique_ptr<HostState> state_;
};

}  // namespace ascsim::tool
