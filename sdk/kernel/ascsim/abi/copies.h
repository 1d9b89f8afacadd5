// Copies between GM and UB and within UB, and the modes that steer them.
#pragma once

#include "ascsim/abi/lanes.h"

namespace ascsim::abi {

enum class CopyPath : uint8_t { GmToUb, UbToGm, UbToUb };

// The `buffer` of an end in GM is 0 or kBypassesL2.
struct CopyEnds {
  CopyPath path = CopyPath::GmToUb;
  LocalRef dst;
  LocalRef src;
  uint32_t element_bytes = 1;
};

// In the units of the API that takes it. A gap runs from the end of one burst to the start of the next.
struct BurstShape {
  int64_t count = 1;
  int64_t length = 0;
  int64_t src_gap = 0;
  int64_t dst_gap = 0;
};

struct CopyPadding {
  bool compact = false;
  bool has_value = false;
  uint8_t left = 0;  // in elements
  uint8_t right = 0;
  uint64_t value = 0;
};

void copy_count(const CopyEnds& ends, uint32_t count, int64_t bytes);
void copy_blocks(const CopyEnds& ends, const BurstShape& shape);
void copy_padded(const CopyEnds& ends, const BurstShape& shape, const CopyPadding& padding);
void set_pad_value(uint64_t bits);

// A copy between raw pointers. Its strides are in bytes, from the start of one burst to the start of the next.
struct PointedCopy {
  const char* api;
  CopyPath path;
  void* dst;
  const void* src;
  uint32_t element_bytes;
  uint32_t count;
  uint32_t length;
  uint64_t gm_stride;
  uint32_t ub_stride;
  uint8_t left = 0;  // in elements
  uint8_t right = 0;
  bool pads_with_preset = false;  // with what set_pad_value left
  bool bypasses_l2 = false;
};

void copy_pointed(const PointedCopy& copy);

// Strides are in bytes.
struct CopyLoop {
  uint32_t count = 1;
  uint64_t src_stride = 0;
  uint64_t dst_stride = 0;
};

void set_copy_loops(const char* api, CopyPath path, CopyLoop inner, CopyLoop outer);

inline constexpr uint32_t kMaxCopyDimensions = 5;

// In elements.
struct CopyDimension {
  uint64_t src_stride = 0;
  uint32_t dst_stride = 0;
  uint32_t size = 0;
  uint8_t left = 0;
  uint8_t right = 0;
};

// Innermost dimension first.
struct CopyBox {
  CopyDimension dimensions[kMaxCopyDimensions];
  uint32_t rank = 0;
  bool pads_with_nearest = false;
  uint64_t pad_value = 0;
};

void copy_box(const CopyEnds& ends, const CopyBox& box);
void invalidate_box_cache();

void copy_lanes(const VectorOperand& dst, const VectorOperand& src, const LaneSpec& spec);

enum class GmFill : uint8_t { InitOutput, InitGlobalMemory, Fill };

void fill_global(GmFill api, uintptr_t dst, uint64_t count, uint32_t element_bytes, uint64_t bits);

void init_soc_state();

}  // namespace ascsim::abi
