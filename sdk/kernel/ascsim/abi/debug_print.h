// A kernel's own output. Printing is no step of any pipe: it orders nothing and races with nothing.
#pragma once

#include "ascsim/abi/types.h"

namespace ascsim::abi {

struct Register;

struct PrintArgument {
  enum class Kind : uint8_t { Signed, Unsigned, Real, Pointer };

  Kind kind = Kind::Signed;
  uint8_t bytes = 0;
  uint64_t bits = 0;  // a Real is a double
};

void print_formatted(const char* format, const PrintArgument* arguments, size_t count);

struct TensorDump {
  LocalRef start;  // in GM, with no buffer
  bool in_gm = false;
  ElementType type = ElementType::Float;
  uint32_t label = 0;
  uint32_t count = 0;
  const uint32_t* shape = nullptr;
  uint32_t rank = 0;
};

void dump_tensor(const TensorDump& dump);

// Both show what the open vector function, if any, has done so far.
void dump_pointed(const void* start, ElementType type, uint32_t label, uint32_t count);
void dump_register(const Register& source, ElementType type, uint32_t label, uint32_t count);

}  // namespace ascsim::abi
