#pragma once

#include <gtest/gtest.h>

#include <cstring>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "sim/device.h"

namespace ascsim::testing {

// Runs Ascend C that is compiled into the test itself. That code is not instrumented, so raw pointers go unseen:
// tests use them to fill and inspect memory. Races are not checked here; the hazard suite does that.
class KernelFixture {
 public:
  explicit KernelFixture(Arch arch, Schedule schedule = {});
  ~KernelFixture();

  template <class T>
  T* input(const std::vector<T>& values) {
    return static_cast<T*>(allocate(values.size() * sizeof(T), values.data()));
  }
  template <class T>
  T* output(size_t count) {
    return static_cast<T*>(allocate(count * sizeof(T), nullptr));
  }

  // There is one build, so a mixed kernel branches on `abi::running_core.is_cube`.
  LaunchResult run(const std::function<void()>& kernel, BlockId blocks = 1, CoreMix mix = kVectorOnly);

  Device& device() { return *device_; }
  const std::vector<Fault>& faults() const;
  // One "severity code: message" for each fault, such as "error misaligned: Add: ...", to match against.
  std::vector<std::string> fault_lines() const;
  // One line for each step of block 0: "V Add r UB[0,256) w UB[256,512)", "S GetValue r UB[0,4)", "set V_S",
  // "wait V_S", "barrier V", "barrier ALL", "mutex V 0".
  const std::vector<std::string>& steps() const;

 private:
  class Recorder;
  void* allocate(size_t bytes, const void* contents);

  std::unique_ptr<Recorder> recorder_;
  std::unique_ptr<Device> device_;
};

}  // namespace ascsim::testing
