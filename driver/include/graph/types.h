// The graph engine's ids for element types and formats, and its status codes.
#pragma once

#include <cstdint>

namespace ge {

using graphStatus = uint32_t;
inline constexpr graphStatus GRAPH_SUCCESS = 0;
inline constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;

// clang-format off
enum DataType {
  DT_FLOAT, DT_FLOAT16, DT_INT8, DT_INT32, DT_UINT8, DT_INT16 = 6, DT_UINT16, DT_UINT32, DT_INT64, DT_UINT64, DT_DOUBLE,
  DT_BOOL, DT_STRING, DT_COMPLEX64 = 16, DT_COMPLEX128, DT_QINT8, DT_QINT16, DT_QINT32, DT_QUINT8, DT_QUINT16,
  DT_BF16 = 27, DT_UNDEFINED, DT_INT4, DT_UINT1, DT_INT2, DT_UINT2, DT_COMPLEX32, DT_HIFLOAT8, DT_FLOAT8_E5M2,
  DT_FLOAT8_E4M3FN, DT_FLOAT8_E8M0, DT_FLOAT6_E3M2, DT_FLOAT6_E2M3, DT_FLOAT4_E2M1, DT_FLOAT4_E1M2, DT_HIFLOAT4, DT_MAX,
};

enum Format {
  FORMAT_NCHW, FORMAT_NHWC, FORMAT_ND, FORMAT_NC1HWC0, FORMAT_FRACTAL_Z, FORMAT_NC1HWC0_C04 = 12, FORMAT_FRACTAL_Z_C04,
  FORMAT_CHWN, FORMAT_HWCN = 16, FORMAT_NDHWC = 27, FORMAT_FRACTAL_ZZ, FORMAT_FRACTAL_NZ, FORMAT_NCDHW, FORMAT_DHWCN,
  FORMAT_NDC1HWC0, FORMAT_FRACTAL_Z_3D, FORMAT_CN, FORMAT_NC, FORMAT_DHWNC, FORMAT_RESERVED = 40, FORMAT_ALL,
  FORMAT_NULL, FORMAT_NCL = 47, FORMAT_MAX = 0xFF,
};
// clang-format on

// In bytes. A type narrower than a byte gives 1000 plus its bits, and one with no fixed size -1.
constexpr int GetSizeByDataType(DataType type) {
  constexpr int kSizes[DT_MAX] = {4,    2,    1,    4, 1, -1, 2, 2, 4,    8,    8,    8,    1,   -1, -1,
                                  -1,   8,    16,   1, 2, 4,  1, 2, -1,   -1,   -1,   -1,   2,   -1, 1004,
                                  1001, 1002, 1002, 4, 1, 1,  1, 1, 1006, 1006, 1004, 1004, 1004};
  return type >= DT_FLOAT && type < DT_MAX ? kSizes[type] : -1;
}

}  // namespace ge
