#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "driver/compile/kernel_binary.h"
#include "sim/device.h"

namespace ascsim::driver {

struct HostState;

// Runs a binary's host code, and gives the host libraries (acl, tikicpulib) their device. One exists at a time.
class Host {
 public:
  // Carries out each launch of a program. A result with a `stop` ends the program.
  using Launcher = std::function<LaunchResult(const LaunchRequest&)>;

  Host(Device& device, KernelBinary& binary, Launcher launcher);
  ~Host();

  // A finding as a test framework shows it.
  struct TestMessage {
    std::string file;
    int line;
    std::string text;
    bool fails;
  };
  // In a program that has tests, asked after each launch for what the running test is to hear of it.
  void tell_tests(std::function<std::vector<TestMessage>()> messages_of_launch);

  // Loads the binary, runs its static constructors and names it to the device; bare kernels need this too.
  // False if a constructor crashed, was stopped or called exit(). Throws InputError.
  bool load();

  // Makes aclrtMalloc give all ones in place of zeros. Either counts as unwritten.
  void poison_device_memory();

  // Loads if need be, then runs `main` and the static destructors. `arguments` start with the program's name.
  // Gives the exit status, or nothing if the program crashed or was stopped.
  std::optional<int> run_main(std::vector<std::string> arguments);

 private:
  std::unique_ptr<HostState> state_;
};

}  // namespace ascsim::driver
