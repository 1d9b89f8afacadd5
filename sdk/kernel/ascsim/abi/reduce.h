// Reductions, and the registers in which they leave their results.
#pragma once

#include "ascsim/abi/lanes.h"
#include "ascsim/abi/work_area.h"

namespace ascsim::abi {

// In the order of AscendC::ReduceType and AscendC::ReduceOrder.
enum class Fold : uint8_t { Sum, Max, Min };
enum class ExtremeOutput : uint8_t { ValueIndex, IndexValue, Value, Index };

// One result for each repeat, block or pair of lanes.
struct GroupReduction {
  enum class Group : uint8_t { Repeat, Block, Pair };

  Group group;
  Fold fold;
  LocalRef dst;
  ElementType dst_type;
  int32_t dst_repeat_stride;  // in the results of one repeat
  VectorOperand src;
  LaneSpec lanes;
  ExtremeOutput output;  // only the extreme of a whole repeat comes with an index
};

// One result for all lanes.
struct TotalReduction {
  Fold fold;
  LocalRef dst;
  VectorOperand src;
  LocalRef work;
  LaneSpec lanes;
  bool with_index = false;
};

// One result for each row or column of a matrix.
struct AxisReduction {
  Fold fold;
  ElementType type;
  LocalRef dst;
  LocalRef src;
  const uint32_t* shape;  // rows, columns
  bool along_rows;
  bool rows_are_padded;
  bool may_overwrite_src;
  WorkArea work;
};

void reduce_groups(const char* api, const GroupReduction& reduction);
void reduce_all(const char* api, const TotalReduction& reduction);
void reduce_axis(const char* api, const AxisReduction& reduction);
void read_accumulator(const char* api, void* value, uint32_t bytes);
// The bits of the value, with its index in the upper half.
uint64_t read_extreme(const char* api);

}  // namespace ascsim::abi
