// What extensions use of torch_npu to make tensors and to launch their work.
#pragma once

#include <ATen/ATen.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <c10/util/strides.h>
#include <unistd.h>

#include <climits>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "device.h"
#include "storage.h"

// Extensions rely on torch_npu's headers for these.
using std::string;
using std::vector;

namespace torch_npu::utils {

inline c10::DeviceType get_npu_device_type() { return c10::DeviceType::PrivateUse1; }
inline bool is_npu(const at::Device& device) { return device.is_privateuseone(); }
inline bool is_npu(const at::TensorOptions& options) { return is_npu(options.device()); }
inline bool is_npu(const at::Tensor& tensor) { return tensor.defined() && tensor.is_privateuseone(); }
inline void torch_check_npu(const at::Tensor& tensor) { TORCH_CHECK(is_npu(tensor), "expected a tensor on an NPU"); }

}  // namespace torch_npu::utils

namespace at_npu::key {

inline constexpr c10::DeviceType NativeDeviceType = c10::DeviceType::PrivateUse1;
inline constexpr c10::DispatchKey NativeDispatchKey = c10::DispatchKey::PrivateUse1;

}  // namespace at_npu::key

namespace at_npu::native {

using PROC_FUNC = std::function<int()>;

// Runs a handler at once, on the calling thread. An operator of the graph engine, which has none, is not modelled.
class OpCommand {
 public:
  OpCommand& Name(const std::string& name) {
    name_ = name;
    return *this;
  }
  OpCommand& SetCustomHandler(PROC_FUNC handler) {
    handler_ = std::move(handler);
    return *this;
  }
  template <class... Details>
  OpCommand& Input(const Details&... /*details*/) {
    return *this;
  }
  template <class... Details>
  OpCommand& Output(const Details&... /*details*/) {
    return *this;
  }
  template <class Value>
  OpCommand& Attr(const std::string& /*name*/, const Value& /*value*/) {
    return *this;
  }

  void Run() {
    if (!handler_) ascsim::abi::unsupported(("the graph engine's operator " + name_).c_str());
    RunOpApi(name_, handler_);
  }

  static void RunOpApi(const std::string& name, const PROC_FUNC& handler, bool waits = false) {
    c10_npu::check_acl_result(handler(), name.c_str());
    if (waits) c10_npu::getCurrentNPUStream().synchronize();
  }
  static void RunOpApiV2(const std::string& name, const PROC_FUNC& handler, bool waits = false) {
    RunOpApi(name, handler, waits);
  }

 private:
  std::string name_;
  PROC_FUNC handler_;
};

inline int64_t get_npu_format(const at::Tensor& tensor) {
  return torch_npu::NPUBridge::GetNpuStorageImplDesc(tensor).npu_format_;
}

inline std::vector<int64_t> get_npu_storage_sizes(const at::Tensor& tensor) {
  const auto& sizes = torch_npu::NPUBridge::GetNpuStorageImplDesc(tensor).storage_sizes_;
  return {sizes.begin(), sizes.end()};
}

inline at::Tensor npu_format_cast(const at::Tensor& tensor, int64_t format) {
  c10::Stack stack{tensor, format};
  c10::Dispatcher::singleton().findSchemaOrThrow("npu::npu_format_cast", "").callBoxed(stack);
  return stack.front().toTensor();
}

inline at::Tensor empty_with_format(c10::IntArrayRef sizes, const c10::TensorOptions& options, int64_t format,
                                    bool /*keeps_format*/ = false) {
  return npu_format_cast(at::empty(sizes, options), format);
}

inline at::Tensor from_blob(void* data, at::IntArrayRef sizes, at::IntArrayRef strides, int64_t offset,
                            const at::TensorOptions& options = {}, std::optional<c10::Device> device = std::nullopt) {
  const c10_npu::OptionalNPUGuard guard(device ? device : options.device_opt());
  return torch_npu::tensor_over({data, c10_npu::npu_device(c10_npu::current_device())}, sizes, strides, offset,
                                options.dtype());
}

inline at::Tensor from_blob(void* data, at::IntArrayRef sizes, at::IntArrayRef strides,
                            const at::TensorOptions& options = {}) {
  return native::from_blob(data, sizes, strides, 0, options);
}

inline at::Tensor from_blob(void* data, at::IntArrayRef sizes, const at::TensorOptions& options = {}) {
  return native::from_blob(data, sizes, c10::contiguous_strides(sizes), 0, options);
}

struct OpPreparation {
  static at::Tensor apply_tensor_without_format(c10::IntArrayRef sizes, const c10::TensorOptions& options) {
    return at::empty(sizes, options);
  }
  static at::Tensor apply_tensor_without_format(const at::Tensor& like, c10::IntArrayRef sizes) {
    return at::empty(sizes, like.options());
  }
  static at::Tensor apply_tensor_without_format(const at::Tensor& like) {
    return at::empty(like.sizes(), like.options());
  }
  static at::Tensor apply_tensor_with_format(c10::IntArrayRef sizes, const c10::TensorOptions& options, int64_t format,
                                             bool keeps_format = false) {
    return empty_with_format(sizes, options, format, keeps_format);
  }
  static at::Tensor apply_tensor(c10::IntArrayRef sizes, const c10::TensorOptions& options, const at::Tensor& like) {
    return empty_with_format(sizes, options, get_npu_format(like));
  }
  static at::Tensor apply_tensor(const at::Tensor& like, c10::IntArrayRef sizes) {
    return apply_tensor(sizes, like.options(), like);
  }
  static at::Tensor apply_tensor(const at::Tensor& like, const c10::TensorOptions& options) {
    return apply_tensor(like.sizes(), options, like);
  }
  static at::Tensor apply_tensor(const at::Tensor& like) { return apply_tensor(like, like.sizes()); }
  static at::Tensor unsafe_empty_workspace(uint64_t bytes) {
    return at::empty({static_cast<int64_t>(bytes)}, at::device(key::NativeDeviceType).dtype(at::kByte));
  }
  static at::Tensor copy_tensor_host_to_device(const at::Tensor& tensor) {
    return tensor.pin_memory().to(at::device(key::NativeDeviceType), /*non_blocking=*/true);
  }
  static int64_t get_tensor_npu_format(const at::Tensor& tensor) { return get_npu_format(tensor); }
};

struct CalcuOpUtil {
  static int64_t GetTensorNpuFormat(const at::Tensor& tensor) { return get_npu_format(tensor); }
  static at::Tensor CopyTensorHostToDevice(const at::Tensor& tensor) {
    return OpPreparation::copy_tensor_host_to_device(tensor);
  }
};

}  // namespace at_npu::native
