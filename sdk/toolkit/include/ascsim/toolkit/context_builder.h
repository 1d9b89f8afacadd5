// Lets a tiling compile that builds a second context, to call another operator's. Building one is not modelled, and
// stops the run by name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ascsim/toolkit/contexts.h"

namespace gert {

template <class Context>
class ContextHolder {
 public:
  Context* GetContext() { return nullptr; }
};

class OpTilingContextBuilder {
 public:
  OpTilingContextBuilder& OpType(const ge::AscendString& type);
  OpTilingContextBuilder& OpName(const ge::AscendString& name);
  OpTilingContextBuilder& IONum(size_t inputs, size_t outputs);
  OpTilingContextBuilder& IOInstanceNum(const std::vector<uint32_t>& inputs, const std::vector<uint32_t>& outputs);
  OpTilingContextBuilder& CompileInfo(const void* info);
  OpTilingContextBuilder& PlatformInfo(const void* info);
  OpTilingContextBuilder& Deterministic(int32_t is_deterministic);
  OpTilingContextBuilder& TilingData(const gert::TilingData* data, void (*deleter)(void*) = nullptr);
  OpTilingContextBuilder& TilingDataSize(size_t bytes);
  OpTilingContextBuilder& Workspace(const ContinuousVector* sizes);
  OpTilingContextBuilder& InputTensors(const std::vector<Tensor*>& tensors);
  OpTilingContextBuilder& OutputTensors(const std::vector<Tensor*>& tensors);
  template <class Value>
  OpTilingContextBuilder& AppendAttr(const Value& /*value*/) {
    return *this;
  }
  ContextHolder<TilingContext> Build();
};

}  // namespace gert
