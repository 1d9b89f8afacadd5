// The steps of one aclnn call, and the objects that a hand-written layer makes while it plans them.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "ascsim/opdev/values.h"

namespace op {

enum CoreType { AI_CORE, AI_CPU, DVPP, NO_CALC };
enum class OpExecMode : uint32_t { OP_EXEC_MODE_DEFAULT, OP_EXEC_MODE_HF32 };
enum class OpImplMode : uint32_t {
  IMPL_MODE_DEFAULT = 0x1,
  IMPL_MODE_HIGH_PERFORMANCE = 0x2,
  IMPL_MODE_HIGH_PRECISION = 0x4,
  IMPL_MODE_SUPER_PERFORMANCE = 0x8,
  IMPL_MODE_SUPPORT_OUT_OF_BOUND_INDEX = 0x10,
  IMPL_MODE_ENABLE_FLOAT32_EXECUTION = 0x20,
  IMPL_MODE_ENABLE_HI_FLOAT32_EXECUTION = 0x40,
  IMPL_MODE_KEEP_FP16 = 0x80,
};

}  // namespace op

namespace ascsim::aclnn {

class Run;

using AttributeValue = std::variant<std::monostate, bool, int64_t, double, std::string, const aclIntArray*,
                                    const aclFloatArray*, const aclBoolArray*>;

// One launch of an operator, in the order of its OpDef.
struct KernelCall {
  using Tensors = std::vector<const aclTensor*>;  // empty for an absent argument

  std::string type{};
  std::vector<Tensors> inputs{};
  std::vector<Tensors> outputs{};
  std::vector<AttributeValue> attributes{};
  std::vector<uint64_t> outputs_of_unknown_shape{};
};

inline KernelCall::Tensors tensors_in(std::nullptr_t /*absent*/) { return {}; }
inline KernelCall::Tensors tensors_in(const aclTensor* tensor) { return KernelCall::Tensors(tensor ? 1 : 0, tensor); }
inline KernelCall::Tensors tensors_in(const aclTensorList* list) {
  return list ? KernelCall::Tensors(list->GetData(), list->GetData() + list->Size()) : KernelCall::Tensors();
}

template <class T>
AttributeValue attribute_value(const T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    return value;
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    return static_cast<int64_t>(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return static_cast<double>(value);
  } else if constexpr (std::is_array_v<T> || std::is_same_v<T, std::string>) {
    return std::string(value);
  } else if constexpr (std::is_null_pointer_v<T>) {
    return {};
  } else {
    using Target = std::remove_cv_t<std::remove_pointer_t<T>>;
    if (value == nullptr) return {};
    if constexpr (std::is_same_v<Target, char>) {
      return std::string(value);
    } else if constexpr (std::is_same_v<Target, std::string>) {
      return *value;
    } else if constexpr (std::is_same_v<Target, aclScalar>) {
      return op::IsFloatingType(value->GetDataType()) ? AttributeValue(value->ToDouble()) : value->ToInt64();
    } else {
      return static_cast<const Target*>(value);
    }
  }
}

// Each of these two reports why it fails.
aclnnStatus add_launch(aclOpExecutor* executor, const KernelCall& call);
aclnnStatus infer_shapes(const KernelCall& call);

// Lasts while aclnnXGetWorkspaceSize runs. If that ends without an executor, it reports what was logged as the cause.
class Planning {
 public:
  explicit Planning(const char* call);
  ~Planning() noexcept(false);
  Planning(const Planning&) = delete;
  Planning& operator=(const Planning&) = delete;

 private:
  bool is_outermost_;
};

}  // namespace ascsim::aclnn

struct aclOpExecutor {
  using DataType = op::DataType;
  using Format = op::Format;
  using Shape = op::Shape;

  aclOpExecutor();
  ~aclOpExecutor();
  aclOpExecutor(const aclOpExecutor&) = delete;
  aclOpExecutor& operator=(const aclOpExecutor&) = delete;

  aclTensor* AllocTensor(const Shape& stored, const Shape& original, DataType dtype, Format stored_format,
                         Format original_format);
  aclTensor* AllocTensor(const Shape& shape, DataType dtype, Format format = ge::FORMAT_ND) {
    return AllocTensor(shape, shape, dtype, format, format);
  }
  aclTensor* AllocTensor(DataType dtype, Format stored_format, Format original_format) {
    return AllocTensor({}, {}, dtype, stored_format, original_format);
  }

  aclTensor* AllocHostTensor(const Shape& stored, const Shape& original, DataType dtype, Format stored_format,
                             Format original_format);
  aclTensor* AllocHostTensor(const Shape& shape, DataType dtype, Format format = ge::FORMAT_ND) {
    return AllocHostTensor(shape, shape, dtype, format, format);
  }
  template <class T>
  aclTensor* AllocHostTensor(const T* values, uint64_t count, DataType dtype) {
    aclTensor* tensor = AllocHostTensor({static_cast<int64_t>(count)}, dtype);
    tensor->SetData(values, count, dtype);
    return tensor;
  }
  template <class T>
  const aclTensor* ConvertToTensor(const T* values, uint64_t count, DataType dtype) {
    return AllocHostTensor(values, count, dtype);
  }
  template <class T>
  const aclTensor* ConvertToTensor(const ascsim::aclnn::Array<T>* array, DataType dtype) {
    return array != nullptr ? AllocHostTensor(array->GetData(), array->Size(), dtype) : nullptr;
  }
  const aclTensor* ConvertToTensor(const aclScalar* scalar, DataType dtype);

  aclTensor* CreateView(const aclTensor* tensor, const Shape& shape, int64_t offset);
  aclTensor* CreateView(const aclTensor* tensor, const Shape& shape, const Shape& stored, const op::Strides& strides,
                        int64_t offset);

  aclIntArray* AllocIntArray(const int64_t* values, uint64_t count) { return keep<aclIntArray>(values, count); }
  aclFloatArray* AllocFloatArray(const float* values, uint64_t count) { return keep<aclFloatArray>(values, count); }
  aclBoolArray* AllocBoolArray(const bool* values, uint64_t count) { return keep<aclBoolArray>(values, count); }
  aclTensorList* AllocTensorList(const aclTensor* const* tensors, uint64_t count) {
    return keep<aclTensorList>(tensors, count);
  }
  aclScalarList* AllocScalarList(const aclScalar* const* scalars, uint64_t count) {
    return keep<aclScalarList>(scalars, count);
  }
  aclScalar* AllocScalar(const void* value, DataType dtype) { return keep<aclScalar>(value, dtype); }
  aclScalar* AllocScalar(bool value) { return AllocScalar(&value, ge::DT_BOOL); }
  aclScalar* AllocScalar(int8_t value) { return AllocScalar(&value, ge::DT_INT8); }
  aclScalar* AllocScalar(int16_t value) { return AllocScalar(&value, ge::DT_INT16); }
  aclScalar* AllocScalar(int32_t value) { return AllocScalar(&value, ge::DT_INT32); }
  aclScalar* AllocScalar(int64_t value) { return AllocScalar(&value, ge::DT_INT64); }
  aclScalar* AllocScalar(uint8_t value) { return AllocScalar(&value, ge::DT_UINT8); }
  aclScalar* AllocScalar(uint16_t value) { return AllocScalar(&value, ge::DT_UINT16); }
  aclScalar* AllocScalar(uint32_t value) { return AllocScalar(&value, ge::DT_UINT32); }
  aclScalar* AllocScalar(uint64_t value) { return AllocScalar(&value, ge::DT_UINT64); }
  aclScalar* AllocScalar(op::fp16_t value) { return AllocScalar(&value, ge::DT_FLOAT16); }
  aclScalar* AllocScalar(op::bfloat16 value) { return AllocScalar(&value, ge::DT_BF16); }
  aclScalar* AllocScalar(float value) { return AllocScalar(&value, ge::DT_FLOAT); }
  aclScalar* AllocScalar(double value) { return AllocScalar(&value, ge::DT_DOUBLE); }

  // The most that one of its kernels asks for, and room for the intermediates.
  uint64_t GetWorkspaceSize() const;
  // No plan is ever cached, and every executor can repeat.
  void AbandonCache(bool /*cannot_repeat*/ = false) {}

  // Not the vendor's.
  template <class T, class... Arguments>
  T* keep(Arguments&&... arguments) {
    return static_cast<T*>(objects.emplace_back(std::make_shared<T>(std::forward<Arguments>(arguments)...)).get());
  }

  std::string call{};  // "aclnnAdd"
  std::vector<std::function<void(ascsim::aclnn::Run&)>> steps{};
  std::vector<std::shared_ptr<void>> objects{};
  std::vector<std::shared_ptr<ascsim::aclnn::Storage>> intermediates{};
  uint64_t kernel_workspace_bytes = 0;
  bool is_repeatable = false;
};

class UniqueExecutor {
 public:
  explicit UniqueExecutor(const char* /*function*/) {}

  aclOpExecutor* get() const { return executor_.get(); }
  aclOpExecutor* operator->() const { return get(); }
  void ReleaseTo(aclOpExecutor** to);

 private:
  std::unique_ptr<aclOpExecutor> executor_ = std::make_unique<aclOpExecutor>();
};

aclnnStatus CommonOpExecutorRun(void* workspace, uint64_t workspace_bytes, aclOpExecutor* executor, aclrtStream stream);
