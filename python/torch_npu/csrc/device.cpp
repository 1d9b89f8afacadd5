// PyTorch's devices, streams and events, as the acl calls that the stream checker follows.
#include "device.h"

#include <c10/core/impl/DeviceGuardImplInterface.h>

#include <atomic>
#include <cstdint>
#include <mutex>

#include "allocators.h"

namespace c10_npu {
namespace {

// Any other stream's id is its handle.
constexpr c10::StreamId kDefaultStreamId = 0;
constexpr int kMostDevices = 64;

std::atomic<bool> is_device_in_use = false;
thread_local c10::DeviceIndex chosen_device = 0;
thread_local c10::DeviceIndex acl_device = -1;
thread_local c10::StreamId current_streams[kMostDevices] = {};

c10::DeviceIndex checked_index(c10::DeviceIndex device) {
  TORCH_CHECK(device < device_count(), "there is no device npu:", +device, ", only 0 to ", device_count() - 1);
  return device < 0 ? chosen_device : device;
}

NPUStream stream_with_id(c10::DeviceIndex device, c10::StreamId id) {
  return NPUStream(c10::Stream(c10::Stream::UNSAFE, npu_device(checked_index(device)), id));
}

aclrtStream create_stream() {
  torch_npu::use_device();
  aclrtStream stream = nullptr;
  NPU_CHECK_ERROR(aclrtCreateStream(&stream));
  return stream;
}

// A launch that failed has been reported. Its error must not fail a later test that happens to be the next to wait.
void check_wait(aclError result, const char* call) {
  if (result != ACL_ERROR_RT_VECTOR_CORE_EXCEPTION) check_acl_result(result, call);
}

class NpuGuardImpl final : public c10::impl::DeviceGuardImplInterface {
 public:
  c10::DeviceType type() const override { return c10::DeviceType::PrivateUse1; }
  c10::DeviceIndex deviceCount() const noexcept override { return device_count(); }
  c10::Device getDevice() const override { return npu_device(chosen_device); }
  void setDevice(c10::Device device) const override { set_device(device.index()); }
  void uncheckedSetDevice(c10::Device device) const noexcept override { set_device(device.index()); }
  c10::Device exchangeDevice(c10::Device device) const override {
    const c10::Device previous = getDevice();
    setDevice(device);
    return previous;
  }
  void synchronizeDevice(c10::DeviceIndex /*device*/) const override { npuSynchronizeDevice(); }

  c10::Stream getStream(c10::Device device) const noexcept override { return getCurrentNPUStream(device.index()); }
  c10::Stream getDefaultStream(c10::Device device) const override { return getDefaultNPUStream(device.index()); }
  c10::Stream getNewStream(c10::Device device, int /*priority*/) const override {
    return getNPUStreamFromPool(device.index());
  }
  c10::Stream getStreamFromGlobalPool(c10::Device device, bool /*is_high_priority*/) const override {
    return getNPUStreamFromPool(device.index());
  }
  c10::Stream exchangeStream(c10::Stream stream) const noexcept override {
    const c10::Stream previous = getStream(stream.device());
    setCurrentNPUStream(NPUStream(stream));
    return previous;
  }
  void synchronizeStream(const c10::Stream& stream) const override {
    check_wait(aclrtSynchronizeStream(NPUStream(stream)), "aclrtSynchronizeStream");
  }
  bool queryStream(const c10::Stream& stream) const override {
    synchronizeStream(stream);
    return true;
  }
  void recordDataPtrOnStream(const c10::DataPtr& data, const c10::Stream& stream) const override {
    NPUCachingAllocator::recordStream(data, NPUStream(stream));
  }

  void record(void** event, const c10::Stream& stream, c10::DeviceIndex /*device*/,
              c10::EventFlag /*flag*/) const override {
    const aclrtStream handle = NPUStream(stream);
    if (*event == nullptr) NPU_CHECK_ERROR(aclrtCreateEvent(event));
    NPU_CHECK_ERROR(aclrtRecordEvent(*event, handle));
  }
  void block(void* event, const c10::Stream& stream) const override {
    if (event != nullptr) NPU_CHECK_ERROR(aclrtStreamWaitEvent(NPUStream(stream), event));
  }
  void synchronizeEvent(void* event) const override {
    if (event != nullptr) NPU_CHECK_ERROR(aclrtSynchronizeEvent(event));
  }
  bool queryEvent(void* event) const override {
    synchronizeEvent(event);
    return true;
  }
  double elapsedTime(void* start, void* end, c10::DeviceIndex /*device*/) const override {
    float milliseconds = 0;
    NPU_CHECK_ERROR(aclrtEventElapsedTime(&milliseconds, start, end));
    return milliseconds;
  }
  void destroyEvent(void* event, c10::DeviceIndex /*device*/) const noexcept override {
    if (event != nullptr) aclrtDestroyEvent(event);
  }
};

C10_REGISTER_GUARD_IMPL(PrivateUse1, NpuGuardImpl);

}  // namespace

void check_acl_result(aclError result, const char* call) {
  if (result == ACL_SUCCESS) return;
  const char* reason = aclGetRecentErrMsg();
  TORCH_CHECK(false, call, " failed with error ", result, ". ", reason != nullptr ? reason : "");
}

c10::DeviceIndex device_count() noexcept {
  uint32_t count = 0;
  aclrtGetDeviceCount(&count);
  return static_cast<c10::DeviceIndex>(count);
}

c10::DeviceIndex current_device() { return chosen_device; }

void set_device(c10::DeviceIndex device) {
  chosen_device = checked_index(device);
  if (is_device_in_use) torch_npu::use_device();
}

bool npuSynchronizeDevice(bool /*check_error*/) {
  if (is_device_in_use) check_wait(aclrtSynchronizeDevice(), "aclrtSynchronizeDevice");
  torch_npu::release_freed_pinned_memory();
  return true;
}

// As in torch_npu, the default stream is not the runtime's null stream.
aclrtStream NPUStream::stream(bool /*empties_queue*/) const {
  if (id() != kDefaultStreamId) return reinterpret_cast<aclrtStream>(id());
  static std::mutex mutex;
  static aclrtStream defaults[kMostDevices] = {};
  const std::lock_guard lock(mutex);
  aclrtStream& made = defaults[checked_index(device_index())];
  if (made == nullptr) made = create_stream();
  return made;
}

NPUStream getDefaultNPUStream(c10::DeviceIndex device) { return stream_with_id(device, kDefaultStreamId); }

NPUStream getCurrentNPUStream(c10::DeviceIndex device) {
  return stream_with_id(device, current_streams[checked_index(device)]);
}

NPUStream getNPUStreamFromPool(c10::DeviceIndex device) {
  return stream_with_id(device, reinterpret_cast<c10::StreamId>(create_stream()));
}

void setCurrentNPUStream(NPUStream stream) { current_streams[checked_index(stream.device_index())] = stream.id(); }

// For the Python side.
extern "C" {

void ascsim_torch_use_device() { torch_npu::use_device(); }
aclrtStream ascsim_torch_current_stream(c10::DeviceIndex device) { return getCurrentNPUStream(device); }
aclrtStream ascsim_torch_stream(c10::DeviceIndex device, c10::StreamId id) { return stream_with_id(device, id); }

}  // extern "C"
}  // namespace c10_npu

void torch_npu::use_device() {
  if (c10_npu::acl_device == c10_npu::chosen_device) return;
  NPU_CHECK_ERROR(aclrtSetDevice(c10_npu::chosen_device));
  c10_npu::acl_device = c10_npu::chosen_device;
  c10_npu::is_device_in_use = true;
}
