// The sizes and the data of a case's tensors.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "operators/tables/system_case.h"
#include "tensor/tensor.h"

namespace ascsim::tool {

// These stop at the largest int64_t.
int64_t bytes_of(const StatedTensor& tensor);
int64_t input_elements(const SystemCase& call);
int64_t output_elements(const SystemCase& call);

// "float16[3, 4]"
std::string type_text(const StatedTensor& tensor);

// Of an input's range. As stated, so perhaps infinite or NaN.
struct Bounds {
  Number low = -2;
  Number high = 2;
};
Bounds bounds_of(const StatedTensor& input);

// As a kernel's argument or a .npy file has it: a dtype that is not plain goes as bytes.
TensorType host_type_of(const StatedTensor& tensor);
// Its lanes, in one row. Throws InputError if they are too many.
TensorType flat_lanes_of(const StatedTensor& tensor);
// The same, with the data of its `file`. Both throw InputError.
Tensor load_lanes(const StatedTensor& tensor);
Tensor load_lanes(const ExpectedValues& values);
// Makes the folder too, and gives the absolute path. Throws OutputError.
std::filesystem::path save_lanes(const Tensor& lanes, const std::filesystem::path& file);

// Whether it is stored in another shape than it had, as in FRACTAL_NZ. Shape inference gives only original shapes.
inline bool is_rearranged(const StatedTensor& tensor) {
  return !tensor.original_shape.empty() && tensor.original_shape != tensor.shape;
}

}  // namespace ascsim::tool
