// What extensions use of torch_npu's devices, streams and events. The build writes the headers with its names, which
// all lead to this one or to operators.h.
#pragma once

#include <c10/core/Allocator.h>
#include <c10/core/Device.h>
#include <c10/core/DeviceGuard.h>
#include <c10/core/Event.h>
#include <c10/core/Stream.h>
#include <c10/core/StreamGuard.h>
#include <c10/util/Exception.h>

#include <optional>

#include "acl/acl.h"

#define TORCH_NPU_API
#define C10_NPU_API
#define NPU_CHECK_ERROR(call, ...) ::c10_npu::check_acl_result((call), #call)

// In torch_npu these end a message with an error code.
#define PTA_ERROR(code) ""
#define OPS_ERROR(code) ""

namespace c10_npu {

// Throws c10::Error.
void check_acl_result(aclError result, const char* call);

c10::DeviceIndex device_count() noexcept;
c10::DeviceIndex current_device();
void set_device(c10::DeviceIndex device);
bool npuSynchronizeDevice(bool check_error = true);
inline void device_synchronize() { npuSynchronizeDevice(); }

inline aclError GetDevice(int32_t* device) {
  *device = current_device();  // NOLINT(bugprone-signed-char-misuse): it is a number
  return ACL_SUCCESS;
}

inline aclError SetDevice(c10::DeviceIndex device) {
  set_device(device);
  return ACL_SUCCESS;
}

inline c10::Device npu_device(c10::DeviceIndex index) { return {c10::DeviceType::PrivateUse1, index}; }

class NPUStream {
 public:
  explicit NPUStream(c10::Stream stream) : stream_(stream) {
    TORCH_CHECK(stream.device().is_privateuseone(), stream, " is not a stream of an NPU");
  }

  // Work is never queued on the host, so there is no queue to empty first.
  aclrtStream stream(bool empties_queue = true) const;
  c10::Stream unwrap() const { return stream_; }
  operator aclrtStream() const { return stream(); }
  operator c10::Stream() const { return stream_; }
  bool operator==(const NPUStream& other) const { return stream_ == other.stream_; }
  bool operator!=(const NPUStream& other) const { return stream_ != other.stream_; }

  c10::StreamId id() const { return stream_.id(); }
  c10::Device device() const { return stream_.device(); }
  c10::DeviceType device_type() const { return stream_.device_type(); }
  c10::DeviceIndex device_index() const { return stream_.device_index(); }
  bool query() const { return stream_.query(); }
  void synchronize() const { stream_.synchronize(); }

 private:
  c10::Stream stream_;
};

// A device of -1 is the current one.
NPUStream getDefaultNPUStream(c10::DeviceIndex device = -1);
NPUStream getCurrentNPUStream(c10::DeviceIndex device = -1);
NPUStream getNPUStreamFromPool(c10::DeviceIndex device = -1);
void setCurrentNPUStream(NPUStream stream);
inline aclrtStream getCurrentNPUStreamNoWait(c10::DeviceIndex device = -1) { return getCurrentNPUStream(device); }
inline NPUStream getStreamFromPool(bool /*is_high_priority*/ = false, c10::DeviceIndex device = -1) {
  return getNPUStreamFromPool(device);
}

class NPUEvent {
 public:
  explicit NPUEvent(unsigned /*flags*/ = 0) {}

  void record(const NPUStream& stream = getCurrentNPUStream()) { event_.record(stream); }
  void block(const NPUStream& stream) const { event_.block(stream); }
  bool query() const { return event_.query(); }
  void synchronize() const { event_.synchronize(); }
  float elapsed_time(const NPUEvent& end) const { return static_cast<float>(event_.elapsedTime(end.event_)); }

 private:
  c10::Event event_{c10::DeviceType::PrivateUse1, c10::EventFlag::BACKEND_DEFAULT};
};

inline c10::Device checked_npu(c10::Device device) {
  TORCH_CHECK(device.is_privateuseone(), "expected an NPU, not the device ", device);
  return device;
}

struct NPUGuard : c10::DeviceGuard {
  explicit NPUGuard(c10::Device device) : DeviceGuard(checked_npu(device)) {}
  explicit NPUGuard(c10::DeviceIndex device) : DeviceGuard(npu_device(device)) {}
  void set_device(c10::Device device) { reset_device(checked_npu(device)); }
};

struct OptionalNPUGuard : c10::OptionalDeviceGuard {
  OptionalNPUGuard() = default;
  explicit OptionalNPUGuard(std::optional<c10::Device> device) {
    if (device) set_device(*device);
  }
  explicit OptionalNPUGuard(std::optional<c10::DeviceIndex> device) {
    if (device) set_index(*device);
  }
  void set_device(c10::Device device) { reset_device(checked_npu(device)); }
  void set_index(c10::DeviceIndex device) { reset_device(npu_device(device)); }
};

using NPUStreamGuard = c10::StreamGuard;
using OptionalNPUStreamGuard = c10::OptionalStreamGuard;

namespace NPUCachingAllocator {

c10::Allocator* get();
void emptyCache(bool check_error = true);
// The memory is not reused while that stream may be working on it.
void recordStream(const c10::DataPtr& data, NPUStream stream);

}  // namespace NPUCachingAllocator
}  // namespace c10_npu
