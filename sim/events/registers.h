// What happens inside a register vector function. The rest of the machine sees the function as one WorkStep.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "sim/events/access.h"

namespace ascsim {

// What kind of instruction a step is. The chip profile gives each its ports and its cycles.
enum class RegisterWork : uint8_t {
  None,  // a part of a neighbouring instruction
  Barrier,
  Load,
  ScatteredLoad,  // of blocks at a stride
  Gather,
  Store,
  ScatteredStore,
  Scatter,
  UnalignedStart,  // before a run of unaligned loads
  UnalignedEnd,    // after a run of unaligned stores
  Mask,
  Logic,
  Compare,
  Add,
  Multiply,
  Integer,
  Exponential,
  HalfExponential,
  Divide,
  HalfDivide,
  ReduceExtreme,
  ReduceSum,
  Shuffle,
  Squeeze,
  // The rest are routines of many instructions.
  IntegerDivide,
  Wide,  // on 64-bit lanes: of one register, or of the first of a pair, whose second is None
  WideMultiply,
  WideDivide,
  PairDivide,
  Precise,  // a division that keeps subnormals
  kCount,
};

// The accesses that LocalMemBar tells apart, in the order of MemType.
enum class AccessClass : uint8_t { VectorStore, VectorLoad, ScalarStore, ScalarLoad, None };
inline constexpr size_t kAccessClassCount = 4;
using AccessClasses = uint8_t;

constexpr AccessClasses only(AccessClass which) { return 1U << static_cast<int>(which); }
template <class Visit>
void for_each_class(AccessClasses classes, Visit&& visit) {
  for (size_t which = 0; classes >> which != 0; ++which) {
    if ((classes >> which & 1) != 0) visit(which);
  }
}
constexpr bool is_store(AccessClass which) {
  return which == AccessClass::VectorStore || which == AccessClass::ScalarStore;
}

// A step makes at most one value, which goes by the step's index.
using StepIndex = int32_t;
inline constexpr StepIndex kNoStep = -1;

struct RegisterStep {
  std::array<StepIndex, 5> inputs{kNoStep, kNoStep, kNoStep, kNoStep, kNoStep};
  RegisterWork work = RegisterWork::None;
  AccessClass access = AccessClass::None;
  AccessClasses earlier = 0;  // a barrier puts these accesses
  AccessClasses later = 0;    // before these
  // An access has its bytes in [first_run, end_run) of the trace's runs, and belongs to one of its lines.
  uint32_t first_run = 0;
  uint32_t end_run = 0;
  uint32_t line = 0;
  // The registers that an access loads or stores, as variables of the kernel; 0 for none.
  std::array<uint64_t, 2> variables{};
};

struct RegisterTrace {
  std::span<const RegisterStep> steps;
  std::span<const ByteRange> runs;    // of a load, only the lanes that reach a store (O45)
  std::span<const Access> lines;      // all that each source line did to one buffer
  std::span<const char* const> apis;  // of each line
  uint64_t identity = 0;              // unless it is 0, traces that share it are the same
};

}  // namespace ascsim
