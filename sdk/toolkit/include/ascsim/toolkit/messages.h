// What the driver asks of the program that it makes from an operator's host code, and what that answers. Both sides are
// compiled from this file, and nothing stores a message, so the format needs no version.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ascsim/toolkit/declarations.h"

namespace ascsim::toolkit {

// The request comes on standard input.
inline constexpr int kReplyDescriptor = 3;
inline constexpr int kMostProcessorSeconds = 20;

struct TensorMessage {
  std::string dtype{};  // as NumPy spells it; empty where inference gave none
  std::vector<int64_t> shape{};
  std::vector<int64_t> original_shape{};
  std::string format{};
  std::string original_format{};
  bool is_read_by_host = false;
  std::string file{};
  std::vector<int64_t> strides{};  // none unless it is a view
  int64_t offset = 0;
  ASCSIM_MEMBERS(dtype, shape, original_shape, format, original_format, is_read_by_host, file, strides, offset)
};

struct PortMessage {
  std::string name{};
  bool is_list = false;
  std::vector<TensorMessage> tensors{};
  ASCSIM_MEMBERS(name, is_list, tensors)
};

struct PartMessage {
  std::string name{};
  std::string series{};
  uint32_t clock_mhz = 0;
  uint64_t l2_bytes = 0;
  uint64_t memory_bytes = 0;
  ASCSIM_MEMBERS(name, series, clock_mhz, l2_bytes, memory_bytes)
};

struct Request {
  enum class Job : uint8_t { Describe, Infer, Tile };

  Job job = Job::Describe;
  std::string type{};
  uint32_t vector_cores = 0;
  uint64_t ub_bytes = 0;
  bool high_level_uses_registers = false;
  uint32_t npu_arch = 0;
  PartMessage part{};
  bool copies_hold_leftovers = false;  // past their last axis, from the shapes copied before; else zeros
  std::vector<PortMessage> inputs{};
  std::vector<PortMessage> outputs{};
  std::vector<Attribute> attributes{};
  bool is_deterministic = false;
  bool has_own_aclnn = false;
  ASCSIM_MEMBERS(job, type, vector_cores, ub_bytes, high_level_uses_registers, npu_arch, part, copies_hold_leftovers,
                 inputs, outputs, attributes, is_deterministic, has_own_aclnn)
};

// What registrations add to the definition.
struct Registered {
  bool infers_shapes = false;
  std::vector<int32_t> inputs_read_by_host{};
  std::vector<int32_t> outputs_shaped_by_values{};
  std::vector<Attribute> private_attributes{};
  ASCSIM_MEMBERS(infers_shapes, inputs_read_by_host, outputs_shaped_by_values, private_attributes)
};

struct TilingMessage {
  uint64_t key = 0;
  uint32_t blocks = 0;
  std::string data{};
  std::vector<int64_t> workspaces{};
  bool needs_atomic_clearing = false;
  uint32_t local_memory_bytes = 0;
  uint32_t schedule_mode = 0;
  ASCSIM_MEMBERS(key, blocks, data, workspaces, needs_atomic_clearing, local_memory_bytes, schedule_mode)
};

struct Reply {
  enum class Outcome : uint8_t { Done, Refused, BadInput, Unsupported, Crashed };

  Outcome outcome = Outcome::Done;
  std::string stage{};  // "tiling"
  std::string cause{};
  std::vector<std::string> logged{};
  std::vector<uint64_t> stack{};           // innermost first
  std::vector<uint64_t> read_past_copy{};  // the stack of the first read past the last axis of a copied shape

  Declaration declaration{};
  Registered registered{};
  std::vector<PortMessage> outputs{};
  TilingMessage tiling{};
  ASCSIM_MEMBERS(outcome, stage, cause, logged, stack, read_past_copy, declaration, registered, outputs, tiling)
};

}  // namespace ascsim::toolkit
