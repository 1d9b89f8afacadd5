// Register vector functions. Each call between begin and end adds to the function, which is then issued whole.
#pragma once

#include "ascsim/abi/types.h"

namespace ascsim::abi {

inline constexpr uint32_t kRegisterBytes = 256;

// Registers of every kind are this handle, so kernels may cast references between them and copy them freely.
struct Register {
  uint32_t value = 0;     // names what it holds, within one function
  uint32_t declared = 0;  // with the handle's address, tells one variable from another
};

// A mask has the type Bool. 64-bit lanes may be split over two registers, the low words in the first.
struct RegOperand {
  Register* registers = nullptr;
  ElementType type = ElementType::Bool;
  uint8_t count = 0;
  bool is_scalar = false;
  uint64_t bits = 0;
};

enum class RegOp : uint8_t {
  // Lane by lane.
  Move,
  Add,
  Sub,
  Mul,
  MulHigh,
  Div,
  Max,
  Min,
  MulAdd,
  LeakyRelu,
  Abs,
  Neg,
  Relu,
  Exp,
  Ln,
  Log2,
  Log10,
  Sqrt,
  And,
  Or,
  Xor,
  Not,
  ShiftLeft,
  ShiftRight,
  Select,
  Compare,  // `variant` is a CMPMODE
  Cast,     // `variant` is a RoundMode, and `part` places the narrower lanes
  Arange,   // `variant` is 1 to count down
  // Across lanes. `part` says which half is read or made.
  Broadcast,
  Interleave,
  Deinterleave,
  Pack,
  Unpack,
  Permute,
  Squeeze,  // `variant` is 1 to add the bytes kept to AR
  CountActive,
  BitsToMask,  // of the `part`th stretch of the source
  // `variant` is a ReduceType.
  ReduceAll,
  ReduceBlocks,
  ReducePairs,
};

struct RegOptions {
  bool merges = false;  // inactive lanes keep their values, and are not zeroed
  uint8_t variant = 0;
  uint8_t part = 0;
  bool saturates = false;
  bool keeps_subnormals = false;
  bool fused = false;  // a part of the instruction that follows
};

struct RegComputation {
  const char* api;
  RegOp op;
  RegOptions options;
  RegOperand dst;
  const Register* mask;
  RegOperand sources[3];
};

// How the bytes in UB relate to the lanes of a register.
enum class RegShape : uint8_t {
  Plain,
  Repeated,     // each unit in UB fills `factor` neighbouring units
  Spread,       // each unit in UB is the lowest of `factor` units
  Sampled,      // every second unit in UB
  Alternating,  // even units go with the first register and odd ones with the second
  FirstUnit,
  Blocks,          // 32 bytes each, `stride` blocks apart
  Indexed,         // by element
  IndexedBlocks,   // by byte
  MaskBits,        // each bit in UB stands for `factor` bits of a mask
  SampledMaskBits  // every second bit in UB
};

struct RegDistribution {
  RegShape shape = RegShape::Plain;
  uint8_t unit = 0;  // bytes; 0 for the size of an element
  uint16_t factor = 1;
};

struct RegTransfer {
  const char* api;
  const void* address;
  RegDistribution distribution;
  RegOperand data;
  const Register* mask = nullptr;
  RegOperand second{};  // the other register, or the indices
  int64_t stride = 0;
  uint32_t element_bytes = 0;
};

// A StoreUnAlign of as many bytes as the last Squeeze kept, behind those that AR had counted before.
inline constexpr int64_t kSqueezedBytes = -1;

void begin_vector_function(const char* api);
void end_vector_function();

void compute_register(const RegComputation& computation);
// Of the first `lanes` lanes, every `period`th is active.
void make_mask(const char* api, Register& mask, uint32_t lane_bytes, uint32_t lanes, uint32_t period);

// Each bit that SetVectorMask left stands for all the bytes of a lane.
void move_vector_mask(Register& mask, uint32_t lane_bytes);

// Adds to 128 counts how many active bytes equal, or do not exceed, each of the values from `first_value` on.
void add_to_histogram(Register& counts, const Register& bytes, const Register& mask, uint32_t first_value,
                      bool cumulative);

void load_register(const RegTransfer& transfer);
void store_register(const RegTransfer& transfer);

// `carry` holds the partial block between calls. Loads move on by `transfer.stride` bytes; stores write that many.
void prepare_unaligned_load(const char* api, Register& carry, const void* address);
void load_unaligned(const RegTransfer& transfer, Register& carry);
void store_unaligned(const RegTransfer& transfer, Register& carry);
void finish_unaligned_store(const char* api, Register& carry);

// Both are MemTypes.
void local_memory_barrier(uint8_t earlier, uint8_t later);

void clear_squeeze_count();
int64_t get_squeeze_count();

}  // namespace ascsim::abi
