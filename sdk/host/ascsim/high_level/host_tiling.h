// What the tiling functions of the high-level API share.
#pragma once

#include "ascsim/high_level/configs.h"
#include "ascsim/high_level/scratch_sizes.h"
#include "ascsim/high_level/tiling_structs.h"
#include "graph/tensor.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace AscendC {
using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;
}  // namespace AscendC

// Each struct also has a class for host code, which a tiling function fills by assigning the struct to it.
#define ASCSIM_UNSIGNED_FIELD(name) TILING_DATA_FIELD_DEF(uint32_t, name)
#define ASCSIM_SET(Type, name) set_##name(plain.name);
#define ASCSIM_SET_UNSIGNED(name) set_##name(plain.name);
#define ASCSIM_CLASS(Name, FIELDS)                      \
  BEGIN_TILING_DATA_DEF(Name)                           \
  FIELDS(ASCSIM_UNSIGNED_FIELD, TILING_DATA_FIELD_DEF)  \
  Name& operator=(const AscendC::tiling::Name& plain) { \
    FIELDS(ASCSIM_SET_UNSIGNED, ASCSIM_SET)             \
    return *this;                                       \
  }                                                     \
  END_TILING_DATA_DEF

namespace optiling {
ASCSIM_EACH_TILING_STRUCT(ASCSIM_CLASS)
}

#undef ASCSIM_UNSIGNED_FIELD
#undef ASCSIM_SET
#undef ASCSIM_SET_UNSIGNED
#undef ASCSIM_CLASS

namespace ascsim::host_tiling {

inline bool in_registers() { return abi::platform().high_level_uses_registers; }
inline uint32_t axis(const ge::Shape& shape, size_t index) { return static_cast<uint32_t>(shape.GetDim(index)); }
inline uint32_t last_axis(const ge::Shape& shape) { return axis(shape, shape.GetDimNum() - 1); }
inline uint32_t count_of(const ge::Shape& shape) { return static_cast<uint32_t>(shape.GetShapeSize()); }
inline uint32_t size_of(ge::DataType type) { return static_cast<uint32_t>(ge::GetSizeByDataType(type)); }

// All axes but the last make the rows.
inline scratch::Rows rows_of(const ge::Shape& shape, uint32_t size) {
  if (size == 0) abi::unsupported("a tiling function with a type size of 0");
  const uint32_t columns = last_axis(shape);
  return {columns == 0 ? 0 : count_of(shape) / columns, columns, size};
}

inline void answer(scratch::Sizes sizes, uint32_t& most, uint32_t& least) {
  most = sizes.most;
  least = sizes.least;
}

}  // namespace ascsim::host_tiling

// The last parameters of most functions.
#define ASCSIM_MAX_MIN uint32_t &maxValue, uint32_t &minValue
#define ASCSIM_FACTORS uint32_t &maxLiveNodeCount, uint32_t &extraBuffer
#define ASCSIM_ANSWER(...)             \
  using namespace ascsim::host_tiling; \
  using namespace ascsim::scratch;     \
  answer(__VA_ARGS__, maxValue, minValue)
