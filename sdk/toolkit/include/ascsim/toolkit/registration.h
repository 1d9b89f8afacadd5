// IMPL_OP and its relatives, which name an operator's callbacks.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

#include "ascsim/toolkit/contexts.h"

namespace ascsim::toolkit {
struct Callbacks;
}

// Makes a method that takes anything, for what only the vendor's graph compiler and runtime care about.
#define ASCSIM_WITHOUT_EFFECT(Self, Method) \
  template <class... Anything>              \
  Self& Method(Anything&&...) {             \
    return *this;                           \
  }

namespace gert {

enum class TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

// All registrations of one operator type add up.
class OpImplRegisterV2 {
 public:
  using InferShapeKernelFunc = uint32_t (*)(InferShapeContext*);
  using InferShapeRangeKernelFunc = uint32_t (*)(InferShapeRangeContext*);
  using InferDataTypeKernelFunc = uint32_t (*)(InferDataTypeContext*);
  using TilingKernelFunc = uint32_t (*)(TilingContext*);
  using TilingParseFunc = uint32_t (*)(TilingParseContext*);
  using KernelFunc = uint32_t (*)(KernelContext*);
  using Ports = std::initializer_list<int32_t>;

  explicit OpImplRegisterV2(const char* type);

  OpImplRegisterV2& InferShape(InferShapeKernelFunc callback);
  OpImplRegisterV2& InferShapeRange(InferShapeRangeKernelFunc callback);
  OpImplRegisterV2& InferDataType(InferDataTypeKernelFunc callback);
  OpImplRegisterV2& InferOutDataTypeSameWithFirstInput();
  OpImplRegisterV2& Tiling(TilingKernelFunc callback, size_t most_bytes = 0);

  template <class CompileInfo>
  OpImplRegisterV2& TilingParse(TilingParseFunc callback) {
    return parse_with(callback, []() -> void* { return new CompileInfo(); });
  }
  template <class CompileInfo>
  OpImplRegisterV2& TilingParse(KernelFunc callback) {
    return TilingParse<CompileInfo>(reinterpret_cast<TilingParseFunc>(callback));
  }

  OpImplRegisterV2& InputsDataDependency(Ports inputs);
  OpImplRegisterV2& HostInputs(Ports inputs) { return InputsDataDependency(inputs); }
  OpImplRegisterV2& TilingInputsDataDependency(Ports inputs, std::initializer_list<TilingPlacement> /*where*/ = {}) {
    return InputsDataDependency(inputs);
  }
  OpImplRegisterV2& OutputShapeDependOnCompute(Ports outputs);
  OpImplRegisterV2& NullableOutputs(Ports /*outputs*/) { return *this; }

  // These follow the attributes of the definition.
  OpImplRegisterV2& PrivateAttr(const char* name, bool fallback);
  OpImplRegisterV2& PrivateAttr(const char* name, int64_t fallback = 0);
  OpImplRegisterV2& PrivateAttr(const char* name, float fallback);
  OpImplRegisterV2& PrivateAttr(const char* name, const char* fallback);
  OpImplRegisterV2& PrivateAttr(const char* name, const std::vector<int64_t>& fallback);
  OpImplRegisterV2& PrivateAttr(const char* name, const std::vector<float>& fallback);

  ASCSIM_WITHOUT_EFFECT(OpImplRegisterV2, GenSimplifiedKey)
  ASCSIM_WITHOUT_EFFECT(OpImplRegisterV2, InferFormat)
  ASCSIM_WITHOUT_EFFECT(OpImplRegisterV2, CheckSupport)
  ASCSIM_WITHOUT_EFFECT(OpImplRegisterV2, OpSelectFormat)
  ASCSIM_WITHOUT_EFFECT(OpImplRegisterV2, OpExecuteFunc)
  ASCSIM_WITHOUT_EFFECT(OpImplRegisterV2, Op2StageExecuteFuncs)
  ASCSIM_WITHOUT_EFFECT(OpImplRegisterV2, CalcOpParam)
  ASCSIM_WITHOUT_EFFECT(OpImplRegisterV2, GenerateTask)
  ASCSIM_WITHOUT_EFFECT(OpImplRegisterV2, ExceptionDumpParseFunc)

 private:
  OpImplRegisterV2& parse_with(TilingParseFunc callback, void* (*make_compile_info)());

  ascsim::toolkit::Callbacks* callbacks_;
};

using OpImplRegister = OpImplRegisterV2;

}  // namespace gert

#define ASCSIM_JOINED_NOW(a, b) a##b
#define ASCSIM_JOINED(a, b) ASCSIM_JOINED_NOW(a, b)

#define IMPL_OP(type)                                                                              \
  [[maybe_unused]] static ::gert::OpImplRegisterV2 ASCSIM_JOINED(ascsim_callbacks_, __COUNTER__) = \
      ::gert::OpImplRegisterV2(#type)
// Libraries refer to these two by name, to keep them in a static build.
#define IMPL_OP_INFERSHAPE(type) \
  ::gert::OpImplRegisterV2 op_impl_register_infershape_##type = ::gert::OpImplRegisterV2(#type)
#define IMPL_OP_OPTILING(type) \
  ::gert::OpImplRegisterV2 op_impl_register_optiling_##type = ::gert::OpImplRegisterV2(#type)
// Offers tiling on the device as well. Here it always runs on the host.
#define DEVICE_IMPL_OP_OPTILING(type) IMPL_OP(type)
