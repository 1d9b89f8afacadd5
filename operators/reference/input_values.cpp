#include "operators/reference/input_values.h"

#include <fmt/core.h>

#include <cmath>
#include <optional>

#include "base/input_error.h"
#include "operators/tables/stated_tensors.h"
#include "tensor/tensor_spec.h"

namespace ascsim::tool {

Tensor drawn_values(const StatedTensor& input, uint64_t seed) {
  const Bounds bounds = input.dtype == "uint1" ? Bounds{0, 255} : bounds_of(input);
  Generator generator{Generator::Kind::WithSpecials, bounds.low, bounds.high, seed};
  for (size_t i = 2; i < input.range.size(); ++i) {
    if (const std::optional<Number> value = input.range[i].number()) generator.specials.push_back(*value);
  }
  return load({flat_lanes_of(input), generator});
}

Tensor constant_values(const StatedTensor& input, const Literal& values) {
  Tensor lanes{flat_lanes_of(input), Bytes(bytes_of(input))};
  const DType dtype = lanes.type.dtype;
  const Literal::List numbers = leaves_of(values);
  if (lanes.size() > 0 && (numbers.empty() || lanes.size() % std::ssize(numbers) != 0)) {
    throw InputError(fmt::format("{} values do not fill {}", numbers.size(), type_text(input)));
  }
  for (int64_t i = 0; i < lanes.size(); ++i) {
    const Literal& stated = numbers[i % std::ssize(numbers)];
    const std::optional<Number> number = stated.number();
    if (!number || (!is_floating(dtype) && std::trunc(*number) != decode(dtype, encode(dtype, *number)))) {
      throw InputError(fmt::format("{} cannot hold {}", input.dtype, literal_text(stated)));
    }
    lanes.set_bits(i, encode(dtype, *number));
  }
  return lanes;
}

Tensor given_values(const StatedTensor& tensor) {
  const TensorType type = host_type_of(tensor);
  return load(spec_of_file(tensor.given_file, type.dtype, type.shape));
}

}  // namespace ascsim::tool
