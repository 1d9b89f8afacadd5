// NumPy's .npy format, versions 1 to 3.
#pragma once

#include <cstdint>
#include <iosfwd>

#include "tensor/tensor.h"

namespace ascsim::tool {

struct NpyHeader {
  TensorType type{};
  bool big_endian = false;
  bool fortran_order = false;
};

// Leaves `in` at the data, which must fill the rest of the `file_bytes` exactly. Throws InputError.
NpyHeader read_npy_header(std::istream& in, uint64_t file_bytes);
// In C order and the host's byte order, whatever the file's. Throws InputError.
Tensor read_npy(std::istream& in, uint64_t file_bytes);

// NumPy has no bfloat16, so that is written as its bits, in uint16.
void write_npy(std::ostream& out, const Tensor& tensor);

}  // namespace ascsim::tool
