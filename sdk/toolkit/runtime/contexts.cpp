#include <algorithm>

#include "ascsim/toolkit/platform_infos.h"
#include "runtime.h"

namespace ascsim::toolkit {
namespace {

// As if all copies were made in one place on the stack.
int64_t leftovers[Axes::kMaxDimNum];

}  // namespace

Axes::Axes(const Axes& other) {
  *this = other;
  is_copy_ = true;
  std::copy_n(values_, std::min(count_, kMaxDimNum), leftovers);
}

int64_t Axes::get(size_t axis) const {
  if (axis >= kMaxDimNum) return INT64_MIN;
  if (axis < count_ || !is_copy_ || values_[axis] != 0) return values_[axis];
  if (reply().read_past_copy.empty()) reply().read_past_copy = current_stack(2);
  return request().copies_hold_leftovers ? leftovers[axis] : 0;
}

}  // namespace ascsim::toolkit

namespace gert {
namespace {

using ascsim::toolkit::Side;
using ascsim::toolkit::Slot;

fe::PlatFormInfos platform_infos;

const AnchorInstanceInfo* port_of(const Side& side, size_t port) {
  return port < side.ports.size() ? &side.ports[port] : nullptr;
}

template <class Member>
Member* member_of(Slot* slot, Member Slot::*member) {
  return slot != nullptr ? &(slot->*member) : nullptr;
}

Shape* origin_of(Tensor* tensor) { return tensor != nullptr ? &tensor->MutableOriginShape() : nullptr; }
const StorageShape* shapes_of(const Tensor* tensor) { return tensor != nullptr ? &tensor->GetShape() : nullptr; }
const Stride* strides_of(const Slot* slot) { return slot != nullptr && slot->offset >= 0 ? &slot->strides : nullptr; }
int64_t offset_of(const Slot* slot) { return slot != nullptr ? slot->offset : -1; }
ge::DataType type_of(const Tensor* tensor) { return tensor != nullptr ? tensor->GetDataType() : ge::DT_UNDEFINED; }

}  // namespace

Tensor::Tensor(const StorageShape& shape, const StorageFormat& format, TensorPlacement where, ge::DataType type,
               void* data)
    : where_(where), data_(data) {
  // Assigned, so that it does not count as a copy.
  shape_ = shape;
  MutableFormat() = format;
  SetDataType(type);
}

const void* Tensor::GetAddr() const {
  using namespace ascsim::toolkit;
  for (const Slot& slot : requested_node().inputs.slots) {
    if (&slot.tensor != this || where_ != kOnHost || data_ != nullptr) continue;
    finish(Reply::Outcome::BadInput, "reads the values of input '" + slot.port + "', and the case has none");
  }
  return data_;
}

std::unique_ptr<uint8_t[]> TilingData::CreateCap(size_t capacity) {
  auto memory = std::make_unique<uint8_t[]>(sizeof(TilingData) + capacity);
  auto* data = new (memory.get()) TilingData;
  data->Init(capacity, data + 1);
  return memory;
}

void* TilingData::Expand(size_t bytes) {
  if (size_ > capacity_ || bytes > capacity_ - size_) return nullptr;
  size_ += bytes;
  return data_ + size_ - bytes;
}

const char* ComputeNodeInfo::GetNodeType() const { return ascsim::toolkit::request().type.c_str(); }
const RuntimeAttrs* ComputeNodeInfo::GetAttrs() const { return node_->attributes; }
size_t ComputeNodeInfo::GetIrInputsNum() const { return node_->inputs.ports.size(); }
size_t ComputeNodeInfo::GetIrOutputsNum() const { return node_->outputs.ports.size(); }
size_t ComputeNodeInfo::GetInputsNum() const { return node_->inputs.slots.size(); }
size_t ComputeNodeInfo::GetOutputsNum() const { return node_->outputs.slots.size(); }
const AnchorInstanceInfo* ComputeNodeInfo::GetInputInstanceInfo(size_t port) const {
  return port_of(node_->inputs, port);
}
const AnchorInstanceInfo* ComputeNodeInfo::GetOutputInstanceInfo(size_t port) const {
  return port_of(node_->outputs, port);
}
Tensor* ComputeNodeInfo::input(size_t index) const { return member_of(node_->inputs.find(index), &Slot::tensor); }
Tensor* ComputeNodeInfo::output(size_t index) const { return member_of(node_->outputs.find(index), &Slot::tensor); }

size_t ComputeNodeInfo::index_of(size_t port, size_t member) const {
  const AnchorInstanceInfo* tensors = GetInputInstanceInfo(port);
  return tensors != nullptr && member < tensors->GetInstanceNum() ? tensors->GetInstanceStart() + member : SIZE_MAX;
}

const Shape* InferShapeContext::input_shape(size_t index) const { return origin_of(input(index)); }
Shape* InferShapeContext::GetOutputShape(size_t index) { return origin_of(output(index)); }

const TensorRange* InferShapeRangeContext::tensor_range(size_t index) const {
  return member_of(node_->inputs.find(index), &Slot::tensor_range);
}
const Range<Shape>* InferShapeRangeContext::shape_range(size_t index) const {
  return member_of(node_->inputs.find(index), &Slot::shape_range);
}
Range<Shape>* InferShapeRangeContext::GetOutputShapeRange(size_t index) {
  return member_of(node_->outputs.find(index), &Slot::shape_range);
}

ge::DataType InferDataTypeContext::input_type(size_t index) const { return type_of(input(index)); }
ge::DataType InferDataTypeContext::GetOutputDataType(size_t index) const { return type_of(output(index)); }
ge::graphStatus InferDataTypeContext::SetOutputDataType(size_t index, ge::DataType type) {
  if (output(index) == nullptr) return ge::GRAPH_FAILED;
  output(index)->SetDataType(type);
  return ge::GRAPH_SUCCESS;
}

fe::PlatFormInfos* TilingParseContext::GetPlatformInfo() const { return &platform_infos; }
// The vendor's compiler has nothing to say here about an Ascend C kernel.
const char* TilingParseContext::GetCompiledJson() const { return "{}"; }
void* TilingParseContext::compile_info() const { return node_->compile_info; }

fe::PlatFormInfos* TilingContext::GetPlatformInfo() const { return &platform_infos; }
int32_t TilingContext::GetDeterministic() const { return ascsim::toolkit::request().is_deterministic ? 1 : 0; }
const void* TilingContext::GetCompileInfo() const { return node_->compile_info; }
const StorageShape* TilingContext::input_shape(size_t index) const { return shapes_of(input(index)); }
const StorageShape* TilingContext::GetOutputShape(size_t index) const { return shapes_of(output(index)); }
const Stride* TilingContext::input_strides(size_t index) const { return strides_of(node_->inputs.find(index)); }
int64_t TilingContext::input_offset(size_t index) const { return offset_of(node_->inputs.find(index)); }
const Stride* TilingContext::GetOutputStride(size_t index) const { return strides_of(node_->outputs.find(index)); }
int64_t TilingContext::GetOutputOffset(size_t index) const { return offset_of(node_->outputs.find(index)); }
TilingData* TilingContext::GetRawTilingData() { return node_->tiling_data; }
ascsim::toolkit::Launch& TilingContext::launch() const { return node_->launch; }

void* TilingContext::tiling_data_of_size(size_t bytes) {
  if (bytes > node_->tiling_data->GetCapacity()) return nullptr;
  node_->tiling_data->SetDataSize(bytes);
  return node_->tiling_data->GetData();
}

size_t* TilingContext::GetWorkspaceSizes(size_t count) {
  if (count > ascsim::toolkit::Launch::kMostWorkspaces) return nullptr;
  launch().workspace_count = count;
  return launch().workspaces;
}

}  // namespace gert
