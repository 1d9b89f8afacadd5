#include "operators/tables/stated_tensors.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <vector>

#include "base/input_error.h"
#include "operators/tables/arguments.h"
#include "tensor/tensor_spec.h"

namespace ascsim::tool {
namespace {

constexpr int64_t kMostElements = std::numeric_limits<int64_t>::max();

int64_t elements_of_all(const std::vector<StatedArgument>& arguments) {
  int64_t sum = 0;
  for (const StatedTensor* tensor : tensors_of(arguments)) {
    sum += std::min(elements_of(tensor->shape), kMostElements - sum);
  }
  return sum;
}

}  // namespace

int64_t bytes_of(const StatedTensor& tensor) {
  const int64_t bits = elements_of({elements_of(tensor.shape), named_dtype(tensor.dtype).bits});
  return bits == kMostElements ? bits : bits / 8 + (bits % 8 != 0 ? 1 : 0);
}

int64_t input_elements(const SystemCase& call) { return elements_of_all(call.inputs); }

int64_t output_elements(const SystemCase& call) {
  return elements_of_all(call.outputs.empty() ? call.guessed_outputs : call.outputs);
}

std::string type_text(const StatedTensor& tensor) {
  return fmt::format("{}[{}]", tensor.dtype, fmt::join(tensor.shape, ", "));
}

Bounds bounds_of(const StatedTensor& input) {
  Bounds bounds;
  if (input.range.empty()) return bounds;
  bounds.low = input.range[0].number().value_or(bounds.low);
  bounds.high = input.range[input.range.size() == 1 ? 0 : 1].number().value_or(bounds.high);
  return bounds;
}

TensorType host_type_of(const StatedTensor& tensor) {
  const std::optional<DType> dtype = plain_dtype(tensor.dtype);
  return dtype ? TensorType{*dtype, tensor.shape} : TensorType{DType::Uint8, {bytes_of(tensor)}};
}

TensorType flat_lanes_of(const StatedTensor& tensor) {
  if (bytes_of(tensor) > kMaxTensorBytes) {
    throw InputError(fmt::format("{} is larger than the limit of {} GiB", type_text(tensor), kMaxTensorBytes >> 30));
  }
  const TensorType lanes = lanes_of(named_dtype(tensor.dtype), tensor.shape);
  return {lanes.dtype, {elements_of(lanes.shape)}};
}

Tensor load_lanes(const StatedTensor& tensor) { return load({flat_lanes_of(tensor), tensor.file}); }

Tensor load_lanes(const ExpectedValues& values) {
  return load_lanes(StatedTensor{.dtype = values.dtype, .shape = values.shape, .file = values.file});
}

std::filesystem::path save_lanes(const Tensor& lanes, const std::filesystem::path& file) {
  std::error_code ignored;  // opening the file says what is wrong
  std::filesystem::create_directories(file.parent_path(), ignored);
  save(lanes, std::filesystem::absolute(file));
  return std::filesystem::absolute(file);
}

}  // namespace ascsim::tool
