// The shape that a tensor may carry, for the dumps and for some of the high-level API.
#pragma once

#include "ascsim/abi/core.h"
#include "ascsim/abi/shapes.h"

namespace AscendC {

enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

struct ShapeInfo {
  ShapeInfo() = default;
  ShapeInfo(uint8_t rank, const uint32_t sizes[], DataFormat format = DataFormat::ND)
      : ShapeInfo(rank, sizes, rank, sizes, format) {}
  ShapeInfo(uint8_t rank, const uint32_t sizes[], uint8_t original_rank, const uint32_t original_sizes[],
            DataFormat format)
      : shapeDim(rank), originalShapeDim(original_rank), dataFormat(format) {
    if (rank > ascsim::abi::kMaxShapeRank || original_rank > ascsim::abi::kMaxShapeRank) {
      ascsim::abi::assertion_failed("ShapeInfo", "shapeDim <= 8");
    }
    for (uint8_t i = 0; i < rank; ++i) shape[i] = sizes[i];
    for (uint8_t i = 0; i < original_rank; ++i) originalShape[i] = original_sizes[i];
  }

  uint8_t shapeDim = 0;
  uint8_t originalShapeDim = 0;
  DataFormat dataFormat = DataFormat::ND;
  uint8_t unused = 0;  // in place of padding, since shapes are compared as bytes
  uint32_t shape[ascsim::abi::kMaxShapeRank] = {};
  uint32_t originalShape[ascsim::abi::kMaxShapeRank] = {};
};

inline int GetShapeSize(const ShapeInfo& info) {
  uint32_t elements = 1;
  for (uint8_t i = 0; i < info.shapeDim; ++i) elements *= info.shape[i];
  return static_cast<int>(elements);
}

}  // namespace AscendC

namespace ascsim {

ASCSIM_API AscendC::ShapeInfo shape_with_id(abi::ShapeId id) {
  AscendC::ShapeInfo info;
  abi::recall_shape(id, &info);
  return info;
}

}  // namespace ascsim
