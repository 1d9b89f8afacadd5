// What an operator's callbacks are given. A `port` counts the inputs of the definition. An `index` counts the tensors
// of the call, to which a list adds several and an absent input none. What does not exist is null.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/toolkit/buffers.h"
#include "ascsim/toolkit/tensors.h"

namespace fe {
class PlatFormInfos;
}

namespace ascsim::toolkit {

struct Node;

// What tiling decides, but for its data.
struct Launch {
  static constexpr size_t kMostWorkspaces = 16;

  uint64_t key = 0;
  uint32_t blocks = 0;
  uint32_t schedule_mode = 0;
  uint32_t local_memory_bytes = 0;
  int32_t condition = 0;
  bool needs_atomic_clearing = false;
  size_t workspace_count = 0;
  size_t workspaces[kMostWorkspaces]{};
};

}  // namespace ascsim::toolkit

namespace gert {

class AnchorInstanceInfo {
 public:
  AnchorInstanceInfo(size_t start, size_t count) : start_(start), count_(count) {}

  size_t GetInstanceStart() const { return start_; }
  size_t GetInstanceNum() const { return count_; }

 private:
  size_t start_;
  size_t count_;
};

class ComputeNodeInfo {
 public:
  explicit ComputeNodeInfo(ascsim::toolkit::Node& node) : node_(&node) {}

  const char* GetNodeType() const;
  const char* GetNodeName() const { return GetNodeType(); }
  const RuntimeAttrs* GetAttrs() const;

  size_t GetIrInputsNum() const;
  size_t GetIrOutputsNum() const;
  size_t GetInputsNum() const;
  size_t GetOutputsNum() const;
  const AnchorInstanceInfo* GetInputInstanceInfo(size_t port) const;
  const AnchorInstanceInfo* GetOutputInstanceInfo(size_t port) const;
  const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const { return input(index); }
  const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const { return output(index); }
  CompileTimeTensorDesc* MutableInputTdInfo(size_t index) const { return input(index); }
  CompileTimeTensorDesc* MutableOutputTdInfo(size_t index) const { return output(index); }

 protected:
  size_t index_of(size_t port, size_t member = 0) const;
  Tensor* input(size_t index) const;
  Tensor* output(size_t index) const;

  ascsim::toolkit::Node* node_;
};

class KernelContext : public ComputeNodeInfo {
 public:
  using ComputeNodeInfo::ComputeNodeInfo;
};

class ExtendedKernelContext : public KernelContext {
 public:
  using KernelContext::KernelContext;

  const ComputeNodeInfo* GetComputeNodeInfo() const { return this; }
  const char* GetKernelName() const { return GetNodeName(); }
  const char* GetKernelType() const { return GetNodeType(); }
  size_t GetComputeNodeInputNum() const { return GetInputsNum(); }
  size_t GetComputeNodeOutputNum() const { return GetOutputsNum(); }
  const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t port) const { return GetInputInstanceInfo(port); }
  const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t port) const { return GetOutputInstanceInfo(port); }
  const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return output(index); }

// The four ways to name an input. `lookup` takes an index.
#define ASCSIM_OF_INPUTS(Result, What, lookup)                                        \
  Result GetInput##What(size_t index) const { return lookup(index); }                 \
  Result GetRequiredInput##What(size_t port) const { return lookup(index_of(port)); } \
  Result GetOptionalInput##What(size_t port) const { return lookup(index_of(port)); } \
  Result GetDynamicInput##What(size_t port, size_t member) const { return lookup(index_of(port, member)); }

  ASCSIM_OF_INPUTS(const CompileTimeTensorDesc*, Desc, input)
};

class InferShapeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  ASCSIM_OF_INPUTS(const Tensor*, Tensor, input)
  ASCSIM_OF_INPUTS(const Shape*, Shape, input_shape)
  Shape* GetOutputShape(size_t index);

 private:
  const Shape* input_shape(size_t index) const;
};

class InferShapeRangeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  ASCSIM_OF_INPUTS(const TensorRange*, TensorRange, tensor_range)
  ASCSIM_OF_INPUTS(const Range<Shape>*, ShapeRange, shape_range)
  Range<Shape>* GetOutputShapeRange(size_t index);

 private:
  const TensorRange* tensor_range(size_t index) const;
  const Range<Shape>* shape_range(size_t index) const;
};

// What does not exist is DT_UNDEFINED.
class InferDataTypeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  ASCSIM_OF_INPUTS(ge::DataType, DataType, input_type)
  ge::DataType GetOutputDataType(size_t index) const;
  ge::graphStatus SetOutputDataType(size_t index, ge::DataType type);

 private:
  ge::DataType input_type(size_t index) const;
};

class TilingParseContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  fe::PlatFormInfos* GetPlatformInfo() const;
  const char* GetCompiledJson() const;
  template <class T>
  T* GetCompiledInfo() {
    return static_cast<T*>(compile_info());
  }

 private:
  void* compile_info() const;
};

struct Dim3 {
  Dim3(uint32_t along_x, uint32_t along_y = 1, uint32_t along_z = 1) : x(along_x), y(along_y), z(along_z) {}

  uint32_t x;
  uint32_t y;
  uint32_t z;
};

class TilingContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  ASCSIM_OF_INPUTS(const Tensor*, Tensor, input)
  ASCSIM_OF_INPUTS(const StorageShape*, Shape, input_shape)
  const StorageShape* GetOutputShape(size_t index) const;

  // Only an aclnn call passes views. Other tensors have null and -1.
  ASCSIM_OF_INPUTS(const Stride*, Stride, input_strides)
  ASCSIM_OF_INPUTS(int64_t, Offset, input_offset)
  const Stride* GetOutputStride(size_t index) const;
  int64_t GetOutputOffset(size_t index) const;
  bool InputIsView(size_t index) const { return input_strides(index) != nullptr; }
  bool RequiredInputIsView(size_t port) const { return InputIsView(index_of(port)); }
  bool OptionalInputIsView(size_t port) const { return InputIsView(index_of(port)); }
  bool DynamicInputIsView(size_t port, size_t member) const { return InputIsView(index_of(port, member)); }
  bool OutputIsView(size_t index) const { return GetOutputStride(index) != nullptr; }

  fe::PlatFormInfos* GetPlatformInfo() const;
  int32_t GetDeterministic() const;
  int32_t GetDeterministicLevel() const { return GetDeterministic(); }
  const void* GetCompileInfo() const;
  template <class T>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(GetCompileInfo());
  }

  TilingData* GetRawTilingData();
  // Zeroed, not constructed.
  template <class T>
  T* GetTilingData() {
    return static_cast<T*>(tiling_data_of_size(sizeof(T)));
  }

  size_t* GetWorkspaceSizes(size_t count);
  size_t GetWorkspaceNum() const { return launch().workspace_count; }

#define ASCSIM_LAUNCH_FIELD(Type, setter, getter, field) \
  Type getter() const { return launch().field; }         \
  ge::graphStatus setter(Type value) {                   \
    launch().field = value;                              \
    return ge::GRAPH_SUCCESS;                            \
  }
  ASCSIM_LAUNCH_FIELD(uint64_t, SetTilingKey, GetTilingKey, key)
  ASCSIM_LAUNCH_FIELD(uint32_t, SetBlockDim, GetBlockDim, blocks)
  ASCSIM_LAUNCH_FIELD(uint32_t, SetSimdNumBlocks, GetSimdNumBlocks, blocks)
  ASCSIM_LAUNCH_FIELD(uint32_t, SetScheduleMode, GetScheduleMode, schedule_mode)
  ASCSIM_LAUNCH_FIELD(uint32_t, SetLocalMemorySize, GetLocalMemorySize, local_memory_bytes)
  ASCSIM_LAUNCH_FIELD(uint32_t, SetDynUBufSize, GetDynUBufSize, local_memory_bytes)
  ASCSIM_LAUNCH_FIELD(int32_t, SetTilingCond, GetTilingCond, condition)
  ASCSIM_LAUNCH_FIELD(bool, SetNeedAtomic, NeedAtomic, needs_atomic_clearing)
#undef ASCSIM_LAUNCH_FIELD

  // Not modelled, so nothing defines them, and a call is reported by name.
  ge::graphStatus SetAicpuBlockDim(uint32_t blocks);
  ge::graphStatus SetAicpuNumBlocks(uint32_t blocks);
  ge::graphStatus SetSimtGridDim(const Dim3& blocks);
  ge::graphStatus SetSimtBlockDim(const Dim3& threads);

 private:
  const Stride* input_strides(size_t index) const;
  int64_t input_offset(size_t index) const;
  const StorageShape* input_shape(size_t index) const;
  void* tiling_data_of_size(size_t bytes);
  ascsim::toolkit::Launch& launch() const;
};

#undef ASCSIM_OF_INPUTS

}  // namespace gert
