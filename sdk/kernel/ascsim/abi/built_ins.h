// What the compiler's built-ins and the C API need besides the calls that they stand for.
#pragma once

#include "ascsim/abi/atomics.h"
#include "ascsim/abi/sync.h"

namespace ascsim::abi {

// Until `end_named_call`, every call is reported under this name. False, and no change, if a name is in force.
bool begin_named_call(const char* name);
void end_named_call();

// The buffer that a pointer into UB belongs to. As on the device, the pointer may be a plain offset.
LocalRef locate_in_ub(uintptr_t address);

// Report a flag or a barrier that the core lacks. The API's own calls pass over those, and the built-ins do not.
bool has_raw_flag(const char* api, PipePair pair);
bool has_raw_barrier(PipeName pipe);

uint64_t read_control_register();
void write_control_register(uint64_t value);
void set_copy_atomic_op(AtomicOp op);

struct MaskRegister {
  uint64_t high;
  uint64_t low;
  bool counts;
};

MaskRegister read_mask_register();
// How many lanes the last masked gather kept.
uint64_t read_kept_count();

// The registers that one built-in fills for another. Each block has its own.
struct SetupRegisters {
  uint64_t block_addresses[8][8] = {};  // VA0 to VA7
  uint64_t dequantisation = 0;
  bool has_dequantisation = false;
  // For copies into UB, then for those out of it.
  uint64_t loop_sizes[2] = {1 << 21 | 1, 1 << 21 | 1};
  uint64_t loop_strides[2][2] = {};
  uint64_t box_strides[5] = {};
  uint64_t box_padding = 0;
  uint64_t box_pad_value = 0;
};

SetupRegisters& setup_registers();

}  // namespace ascsim::abi
