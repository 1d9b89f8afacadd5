// The high-level calls that convert, rearrange, choose or generate data.
#pragma once

#include "ascsim/abi/high_level.h"

namespace ascsim::abi {

struct ScalingCall {
  enum class Kind : uint8_t {
    Quantise,          // src * scale + offset, to a narrow type
    QuantiseInHalves,  // the same, with each step rounded to half
    Dequantise,        // src * scale + offset, from 32 bits
    Antiquantise,      // (src + offset) * scale, from a narrow type
  };

  Kind kind;
  Argument dst;
  Argument src;
  Argument scale;
  Argument offset;
  WorkArea work;
  RowShape shape;
  // How many rows and columns share a scale and an offset; 0 for all.
  uint32_t group_rows;
  uint32_t group_columns;
  uint8_t round_mode = 0;  // an AscendC::RoundMode
};

void scale_lanes(const char* api, const ScalingCall& arguments);

// `mode` is the vendor's dropOutMode, and the pitch of `shape` is the mask's, in bytes.
void drop_out(const Argument& dst, const Argument& src, const Argument& mask, const WorkArea& work, RowShape shape,
              float keep_probability, uint32_t mode);

// The pitch of `shape` is that of the random stream; dst is packed.
void philox(const Argument& dst, const uint32_t* key, const uint32_t* counter, uint32_t rounds, RowShape shape);

struct TopKCall {
  Argument values;
  Argument indices;
  Argument src;
  Argument src_indices;
  Argument finished;
  WorkArea work;
  RowShape shape;
  int32_t k;
  bool largest;
  bool is_small;
  bool by_radix;
  bool reuses_source;
};

void top_k(const TopKCall& arguments);

void pad_rows(const Argument& dst, const Argument& src, const WorkArea& work, RowShape shape, uint32_t left,
              uint32_t right, uint64_t fill_bits);
void unpad_rows(const Argument& dst, const Argument& src, RowShape shape, uint32_t right);

// `type` is an AscendC::TransposeType, and `tiling` the first eight fields of its ConfusionTransposeTiling.
void transpose_axes(const Argument& dst, const Argument& src, const WorkArea& work, uint8_t type,
                    const uint32_t* tiling);

struct VolumeShape {
  uint32_t n, c, d, h, w;
};

// Between NCDHW, and NDC1HWC0 or FRACTAL_Z_3D.
void convert_format(const Argument& dst, const Argument& src, const WorkArea& work, VolumeShape shape, bool is_fractal,
                    bool from_ncdhw);

}  // namespace ascsim::abi
