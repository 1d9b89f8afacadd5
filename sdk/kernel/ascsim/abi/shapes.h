// The shapes that tensors carry. A tensor holds only a number for its shape, so that it stays cheap to copy.
#pragma once

#include "ascsim/abi/types.h"

namespace ascsim::abi {

inline constexpr uint8_t kMaxShapeRank = 8;

// 0 stands for a shape that was never set.
using ShapeId = uint16_t;

// Equal bytes get the same number, which lasts as long as the block.
ShapeId remember_shape(const void* shape, uint32_t bytes);
void recall_shape(ShapeId id, void* shape);

}  // namespace ascsim::abi
