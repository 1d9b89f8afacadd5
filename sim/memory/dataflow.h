#pragma once

#include <cstdint>
#include <string_view>

#include "sim/memory/place.h"

namespace ascsim {

// Why bits hold nothing that the kernel may rely on.
enum class Undefined : uint8_t {
  Fresh,        // never written
  Stale,        // left in a queue's buffer from before AllocTensor
  Filler,       // padding whose value the hardware does not promise
  Scratch,      // left in a work tensor
  OutOfBounds,  // read past the end of a buffer
  Register,     // in a vector register that its function has not written
  Dropped,      // in the tail of a DataCopy whose count is no whole number of blocks
};

// Carries the undefined and stale bits of an instruction's inputs to its outputs. Every byte that the instruction
// writes starts out defined and takes the worst of what flows into it. Sources are read as they were before the
// instruction, and memory still holds the old values.
class Dataflow {
 public:
  virtual ~Dataflow() = default;

  // Bit for bit.
  virtual void copy(Place to, Place from, int64_t bytes) = 0;
  // Each of `count` packed lanes takes the worst of its source lane. Lanes narrower than a byte (masks, 4-bit types)
  // start `to_bit` and `from_bit` bits past their places.
  virtual void lanes(Place to, uint32_t to_lane_bits, Place from, uint32_t from_lane_bits, int64_t count,
                     int64_t to_bit = 0, int64_t from_bit = 0) = 0;
  // All of `to` takes the worst of all of `from`.
  virtual void mix(Place to, int64_t to_bytes, Place from, int64_t from_bytes) = 0;
  // How many of these bytes have undefined bits. It lets an instruction pass over what is all defined.
  virtual int64_t undefined_bytes(Place from, int64_t bytes) = 0;
  // For rules that look at single bits: which bits of one byte are undefined, and passing on the reason of that byte.
  virtual uint8_t undefined_bits(Place byte) = 0;
  virtual void carry(Place to_byte, uint8_t bits, Place from_byte) = 0;

  // The instruction itself leaves these bytes undefined.
  virtual void leave_undefined(Place to, int64_t bytes, Undefined reason) = 0;
  // Undefined bits here are a fault now; `purpose` is, say, "an index".
  virtual void use(Place from, int64_t bytes, std::string_view purpose) = 0;
};

}  // namespace ascsim
