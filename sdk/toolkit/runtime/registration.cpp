#include <map>

#include "ascsim/toolkit/op_def.h"
#include "runtime.h"

namespace ascsim::toolkit {

Callbacks& callbacks_of(const std::string& type) {
  static std::map<std::string, Callbacks> all;
  return all[type];
}

}  // namespace ascsim::toolkit

namespace gert {
namespace {

using Register = OpImplRegisterV2;

// A null callback leaves an earlier one in place.
template <class Callback>
Register& set(Register& self, Callback& place, Callback callback) {
  if (callback != nullptr) place = callback;
  return self;
}

Register& add(Register& self, std::vector<int32_t>& to, Register::Ports ports) {
  to.insert(to.end(), ports);
  return self;
}

Register& add(Register& self, ascsim::toolkit::Callbacks& to, ops::OpAttrDef attribute) {
  std::vector<ascsim::toolkit::Attribute>& attributes = to.registered.private_attributes;
  // Tiling and shape inference may both name it.
  for (const ascsim::toolkit::Attribute& known : attributes) {
    if (known.name == attribute.declared.name) return self;
  }
  attributes.push_back(attribute.AttrType(ops::OPTIONAL).declared);
  return self;
}

uint32_t give_outputs_first_dtype(InferDataTypeContext* context) {
  for (size_t i = 0; i < context->GetOutputsNum(); ++i) context->SetOutputDataType(i, context->GetInputDataType(0));
  return ge::GRAPH_SUCCESS;
}

}  // namespace

OpImplRegisterV2::OpImplRegisterV2(const char* type) : callbacks_(&ascsim::toolkit::callbacks_of(type)) {}

Register& Register::InferShape(InferShapeKernelFunc callback) { return set(*this, callbacks_->infer_shape, callback); }
Register& Register::InferShapeRange(InferShapeRangeKernelFunc callback) {
  return set(*this, callbacks_->infer_range, callback);
}
Register& Register::InferDataType(InferDataTypeKernelFunc callback) {
  return set(*this, callbacks_->infer_dtype, callback);
}
Register& Register::InferOutDataTypeSameWithFirstInput() { return InferDataType(give_outputs_first_dtype); }
Register& Register::Tiling(TilingKernelFunc callback, size_t /*most_bytes*/) {
  return set(*this, callbacks_->tile, callback);
}
Register& Register::parse_with(TilingParseFunc callback, void* (*make_compile_info)()) {
  callbacks_->make_compile_info = make_compile_info;
  return set(*this, callbacks_->parse, callback);
}

Register& Register::InputsDataDependency(Ports inputs) {
  return add(*this, callbacks_->registered.inputs_read_by_host, inputs);
}
Register& Register::OutputShapeDependOnCompute(Ports outputs) {
  return add(*this, callbacks_->registered.outputs_shaped_by_values, outputs);
}

Register& Register::PrivateAttr(const char* name, bool fallback) {
  return add(*this, *callbacks_, ops::OpAttrDef(name).Bool(fallback));
}
Register& Register::PrivateAttr(const char* name, int64_t fallback) {
  return add(*this, *callbacks_, ops::OpAttrDef(name).Int(fallback));
}
Register& Register::PrivateAttr(const char* name, float fallback) {
  return add(*this, *callbacks_, ops::OpAttrDef(name).Float(fallback));
}
Register& Register::PrivateAttr(const char* name, const char* fallback) {
  return add(*this, *callbacks_, ops::OpAttrDef(name).String(fallback));
}
Register& Register::PrivateAttr(const char* name, const std::vector<int64_t>& fallback) {
  return add(*this, *callbacks_, ops::OpAttrDef(name).ListInt(fallback));
}
Register& Register::PrivateAttr(const char* name, const std::vector<float>& fallback) {
  return add(*this, *callbacks_, ops::OpAttrDef(name).ListFloat(fallback));
}

}  // namespace gert
