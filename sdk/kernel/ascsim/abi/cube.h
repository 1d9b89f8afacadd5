// The instructions of the cube unit, and the registers that steer them. On the wrong kind of core they do nothing.
#pragma once

#include "ascsim/abi/copies.h"

namespace ascsim::abi::cube {

// SharedL1 is L1 through the position TSCM.
enum class Location : uint8_t { GM, UB, L1, L0A, L0B, L0C, BT, FB, SharedL1 };

// The `buffer` of an operand that came as a pointer or a number. Its address may also be a bare offset in its memory.
inline constexpr uint32_t kThroughPointer = UINT32_MAX - 1;

struct Operand {
  Location location = Location::GM;
  ElementType type = ElementType::Uint8;
  LocalRef at;            // in GM, its `buffer` is 0 or kBypassesL2
  uint8_t sub_block = 0;  // whose UB it is, when a cube core names it
};

struct Ends {
  const char* api;
  Operand dst;
  Operand src;
};

// Each has the layout of the chip's register of that job, lowest field first.
enum class Register : uint8_t {
  LeftImage,  // width and height in 16 bits each; the left, right, top and bottom padding in 8 each
  RightImage,
  ImagePadding,    // one element
  ImageRepeat,     // stride 16, count 8, along k 8, stride of the destination 16
  LoadDataRepeat,  // what SetLoadDataRepeat asked for, in the same form
  ImageBoundary,   // in bytes
  NzLayout,        // matrices, then the strides of rows, blocks and matrices in 32 bytes: 16 bits each
  CopyPadding,     // one element
  InnerLoopCount,  // of copies from GM to L1, with strides in bytes
  InnerLoopSrcStride,
  InnerLoopDstStride,
  OuterLoopCount,
  OuterLoopSrcStride,
  OuterLoopDstStride,
  ResultMatrices,   // count 16, source stride 16, destination stride 32
  ResultRowStride,  // of DN
  ResultScale,
  ScaleAddress,  // in FB
  ReluAddress,
  End,
};

void set_register(const char* api, Register which, uint64_t value);
uint64_t get_register(const char* api, Register which);

// Bits of the control register.
enum class ControlBit : uint8_t { Hifloat8 = 45, Hf32 = 46, Hf32TiesToZero = 47, RowsFirst = 51 };

void set_mode(const char* api, ControlBit mode, bool on);
void clear_unit_flags(const char* api);

// `unit` is the bytes that the length counts in; 0 stands for DataCopy's on that path.
void copy(const Ends& ends, const BurstShape& shape, uint32_t unit = 0);
void copy_bytes(const Ends& ends, int64_t bytes);

// From GM to L1, in the units of DataCopyPad. With `has_strides`, both gaps are bytes from start to start.
void copy_padded(const Ends& ends, const BurstShape& shape, const CopyPadding& padding, bool has_strides = false);

struct Fill {
  uint32_t count;
  uint32_t length;  // this and the gap are in 32 bytes in L1, and in fractals in L0
  uint32_t gap;
  uint64_t bits;
};

void fill(const char* api, const Operand& dst, const Fill& fill);

// Elements of 4 bits count in pairs.
struct ToNz {
  uint32_t matrices;
  uint32_t rows;
  uint32_t columns;
  int64_t src_matrix_bytes;
  int64_t src_line_bytes;  // from row to row, or with `by_columns` from column to column
  uint32_t block_stride;   // this and the next in 32 bytes
  uint32_t row_stride;
  int64_t dst_matrix_bytes;
  bool by_columns = false;
  bool small_c0 = false;
};

void to_nz(const Ends& ends, const ToNz& copy);

// From UB to GM, in the units of Nz2NdParamsFull.
struct ToNd {
  uint32_t matrices;
  uint32_t rows;
  uint32_t columns;
  uint32_t src_matrix_stride;
  uint32_t src_stride;
  uint32_t dst_stride;
  uint32_t dst_matrix_stride;
};

void to_nd(const Ends& ends, const ToNd& copy);

// The loads count in fractals, unless they say otherwise.
struct FractalRun {
  uint32_t first;
  uint32_t count;
  uint32_t src_stride;
  uint32_t dst_gap;
  bool transposes = false;
  bool descends = false;
};

void load_run(const Ends& ends, const FractalRun& run);
void load_sparse(const Ends& ends, const Operand& index, uint32_t first, uint32_t count);

// A window of an Nz matrix. Its strides run along k.
struct Window {
  uint32_t m_first;
  uint32_t k_first;
  uint32_t m_count;
  uint32_t k_count;
  int32_t src_stride;
  uint32_t dst_stride;
  bool transposes = false;
};

void load_window(const Ends& ends, const Window& window);
// Scales have fractals of 32 bytes, and their strides run along m. `dst` is the matrix that they belong to.
void load_scales(const Ends& ends, const Window& window);

struct SquareRun {
  uint32_t first;  // this and `src_stride` count squares, unless `counts_fractals`
  uint32_t count;
  uint32_t src_stride;
  uint32_t dst_gap;
  uint32_t dst_fractal_gap;
  uint32_t src_fractal_gap = 0;
  bool counts_fractals = false;
  bool descends = false;
};

void load_squares(const Ends& ends, const SquareRun& run);

// A window of the matrix that has a row for each place of a filter on the image. It counts in elements.
struct ImageWindow {
  enum class Call : uint8_t {
    Bare,        // all comes from the registers
    LoadData,    // which, on 950, works out the stride of the destination
    WithStride,  // of 950 alone
    FirstVersion,
  };

  uint32_t k_count;
  uint32_t m_count;
  uint32_t k_first;
  uint32_t m_first;
  uint32_t stride_w;
  uint32_t stride_h;
  uint32_t filter_w;
  uint32_t filter_h;
  uint32_t dilation_w;
  uint32_t dilation_h;
  uint32_t channels;
  bool transposes;
  bool of_right_image;
  Call call = Call::Bare;
};

void load_image(const Ends& ends, const ImageWindow& window);

struct Product {
  enum class Kind : uint8_t { Dense, Scaled, Sparse };

  const char* api;
  Kind kind;
  Operand c;
  Operand a;
  Operand b;
  Operand bias;  // in BT, it is what C starts from, unless that is zero
  uint32_t m;
  uint32_t n;
  uint32_t k;
  uint8_t unit_flag;
  bool starts_from_zero;
  bool pads_k_to_16;
  bool never_a_vector;
};

void multiply(const Product& product);

enum class Layout : uint8_t { Nz, Nd, Dn };

// The chip's own numbers. Each mode that has a scale comes for each column, then for the whole matrix.
enum class Quantisation : uint8_t {
  None,
  FloatToHalf,
  FloatToHifloat8ByColumn,
  FloatToHifloat8,
  FloatToHybridHifloat8ByColumn,
  FloatToHybridHifloat8,
  IntToByteByColumn = 8,
  IntToByte,
  IntToHalfByColumn,
  IntToHalf,
  FloatToFp8ByColumn,
  FloatToFp8,
  FloatToFloatByColumn,
  FloatToFloat,
  FloatToBfloat16,
  FloatToByteByColumn = 23,
  FloatToByte,
  ScaledFloatToHalfByColumn = 31,
  ScaledFloatToHalf,
  ScaledFloatToBfloat16ByColumn,
  ScaledFloatToBfloat16,
  IntToBfloat16ByColumn,
  IntToBfloat16,
};

// Out of L0C.
struct ResultCopy {
  Layout layout;
  uint32_t columns;
  uint32_t rows;
  uint32_t src_stride;  // in rows of 16 elements
  uint32_t dst_stride;  // in elements; for Nz on 910b, or with `nz_stride_in_blocks`, in 32 bytes
  Quantisation quantisation;
  uint8_t relu;
  uint8_t unit_flag;
  bool splits_channels;
  uint8_t halves = 0;  // 1 or 2: each vector core gets half of the rows, or of the columns
  bool nz_stride_in_blocks = false;
};

void copy_result(const Ends& ends, const ResultCopy& copy);

// What Fixpipe puts in the registers first.
struct ResultSettings {
  uint64_t matrices;
  uint64_t row_stride;
  uint64_t scale;
  const Operand* scales;  // in L1, one for each column
};

void fixpipe(const Ends& ends, const ResultCopy& copy, const ResultSettings& settings);

}  // namespace ascsim::abi::cube
