// What the parts of the program share. It answers one request and ends, so it frees nothing.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "ascsim/toolkit/logging.h"
#include "ascsim/toolkit/messages.h"
#include "ascsim/toolkit/registration.h"

namespace ascsim::toolkit {

// Each is ready before any static of the operator's is made.
const Request& request();
Reply& reply();

// Sends the reply, and ends the program.
[[noreturn]] void finish(Reply::Outcome outcome, const std::string& cause = {});
// The calls that led here. Each address lies within the instruction that made a call, or else the fault.
std::vector<uint64_t> current_stack(int frames_to_skip, bool is_fault = false);

// By NumPy's names. An undefined type has an empty name, and an unknown name ends the program.
std::string name_of(ge::DataType type);
ge::DataType plain_dtype(const std::string& name);
ge::Format format_named(const std::string& name);

struct Callbacks {
  gert::OpImplRegisterV2::InferShapeKernelFunc infer_shape = nullptr;
  gert::OpImplRegisterV2::InferShapeRangeKernelFunc infer_range = nullptr;
  gert::OpImplRegisterV2::InferDataTypeKernelFunc infer_dtype = nullptr;
  gert::OpImplRegisterV2::TilingKernelFunc tile = nullptr;
  gert::OpImplRegisterV2::TilingParseFunc parse = nullptr;
  void* (*make_compile_info)() = nullptr;
  Registered registered{};
};

Callbacks& callbacks_of(const std::string& type);
// Runs the operator's `OpDef`, which may register callbacks too.
Declaration declaration_of(const std::string& type);

struct Slot {
  bool exists = true;
  std::string port{};
  gert::Tensor tensor{};
  gert::Stride strides{};  // none unless it is a view
  int64_t offset = -1;
  gert::Shape least{};
  gert::Shape most{};
  gert::Range<gert::Shape> shape_range{&least, &most};
  gert::TensorRange tensor_range{&tensor};
};

// The inputs of the call, or its outputs.
struct Side {
  std::vector<gert::AnchorInstanceInfo> ports{};
  std::deque<Slot> slots{};

  // Null if there is none.
  Slot* find(size_t index) { return index < slots.size() && slots[index].exists ? &slots[index] : nullptr; }
};

struct Node {
  Side inputs{};
  Side outputs{};
  const gert::RuntimeAttrs* attributes = nullptr;
  void* compile_info = nullptr;
  gert::TilingData* tiling_data = nullptr;
  Launch launch{};
};

// The call that the request states.
Node& requested_node();

}  // namespace ascsim::toolkit
