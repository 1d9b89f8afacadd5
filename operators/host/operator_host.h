// An operator's own host code, compiled and run: its `OpDef`, shape inference and tiling.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "base/input_error.h"
#include "compile/checkout/layout.h"
#include "operators/host/host_layout.h"
#include "operators/tables/operator_definition.h"
#include "operators/tables/system_case.h"
#include "sim/chip/chip.h"
#include "sim/events/step.h"
#include "tensor/tensor.h"

namespace ascsim::toolkit {
struct Declaration;
}

namespace ascsim::tool {

struct Tiling {
  uint64_t key = 0;
  BlockId blocks = 0;  // 0 if tiling launches nothing, as some do for empty tensors
  Bytes data{};
  std::vector<int64_t> workspaces{};  // in bytes, the library's own part included
  bool needs_atomic_clearing = false;
  uint32_t local_memory_bytes = 0;  // of UB that the kernel keeps from the threads' cache; 0 if not stated
  uint32_t schedule_mode = 0;       // 1 if all blocks must start together
  std::vector<std::string> warnings{};
};

// Host code crashed, threw or hung.
class HostCrash : public InputError {
 public:
  using InputError::InputError;
};

// The operator has none, and an output neither follows an input nor shares its name.
class NoShapeInference : public InputError {
 public:
  using InputError::InputError;
};

// Host code runs only in child processes, so no call can harm the caller or change a later call. Each function throws
// InputError, or UnsupportedSource for what is not modelled. Messages do not start with the case's origin.
class OperatorHost {
 public:
  // Compiles whatever the cache lacks.
  OperatorHost(const OperatorFolder& folder, const Chip& chip, const HostOptions& options);
  ~OperatorHost();

  // What the OpDef states for all chips. No tiling is compiled for it.
  static toolkit::Declaration declaration_of(const OperatorFolder& folder, const Chip& chip,
                                             const HostOptions& options);

  const OperatorDefinition& definition() const;

  // Replaces the outputs. An extent that only the kernel can tell is the most that it may be, or else -1.
  void infer_outputs(SystemCase& call) const;

  // With `cores` vector cores, or the chip's if that is 0. Reads the `file` of each input that the host reads.
  Tiling tile(const SystemCase& call, CoreId cores) const;

 private:
  struct Loaded;
  std::unique_ptr<const Loaded> loaded_;
};

}  // namespace ascsim::tool
