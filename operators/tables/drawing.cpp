#include "operators/tables/drawing.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>
#include <vector>

#include "base/input_error.h"
#include "operators/tables/stated_types.h"
#include "tensor/tensor_spec.h"

namespace ascsim::tool {
namespace {

Bytes room_for(const StatedTensor& tensor) {
  if (bytes_of(tensor) > kMaxTensorBytes) {
    throw InputError(fmt::format("{} is larger than the limit of {} GiB", type_text(tensor), kMaxTensorBytes >> 30));
  }
  return Bytes(bytes_of(tensor));
}

// The standard fixes the engine's output but not that of its distributions.
class RangeSampler {
 public:
  RangeSampler(const StatedType& type, Bounds stated, std::mt19937_64& engine)
      : is_whole_(type.is_whole()), engine_(engine) {
    const auto finite = [&](Number bound) {
      if (std::isnan(bound)) return Number{0};
      return is_whole_ || std::isinf(bound) ? std::clamp(bound, type.lowest(), type.largest()) : bound;
    };
    low_ = std::min(finite(stated.low), finite(stated.high));
    high_ = std::max(finite(stated.low), finite(stated.high));
    if (is_whole_) {
      low_ = std::trunc(low_);
      high_ = std::trunc(high_);
    } else if (type.lane != DType::Double && low_ < 0 && high_ > 0 &&
               std::max(-low_, high_) >= type.largest() * 0.99L) {
      // Uniform values over a type's whole range would all be huge.
      top_exponent_ = std::ilogb(type.largest());
    }
  }

  Number next() {
    if (is_whole_) return std::min(high_, low_ + std::floor(unit() * (high_ - low_ + 1)));
    if (top_exponent_ == 0) return low_ + unit() * (high_ - low_);
    const auto exponent = static_cast<int>(engine_() % (2 * top_exponent_ + 1)) - top_exponent_;
    return std::clamp(std::ldexp(2 * unit() - 1, exponent), low_, high_);
  }

 private:
  Number unit() { return static_cast<Number>(engine_()) * 0x1p-64L; }

  bool is_whole_;
  Number low_ = 0;
  Number high_ = 0;
  int top_exponent_ = 0;
  std::mt19937_64& engine_;
};

// A scale is a positive power of two.
Bounds bounds_for(const StatedType& type, Bounds bounds) {
  if (type.bits == 1) return {0, 255};
  if (type.lane != DType::Fp8E8m0) return bounds;
  if (!(bounds.low > 0) || std::isinf(bounds.low)) bounds.low = 0.125;
  if (!(bounds.high >= bounds.low) || std::isinf(bounds.high)) bounds.high = 128;
  return bounds;
}

std::vector<uint64_t> lanes_that_occur(const StatedTensor& input, const StatedType& type, Bounds bounds) {
  std::vector<Number> values{bounds.low, bounds.high};
  for (size_t i = 2; i < input.range.size(); ++i) values.push_back(input.range[i].number().value_or(bounds.low));
  std::vector<uint64_t> lanes;
  for (const Number value : values) {
    const uint64_t lane = type.encode(type.lane == DType::Bool ? std::max<Number>(std::trunc(value), 0) : value);
    if (std::find(lanes.begin(), lanes.end(), lane) == lanes.end()) lanes.push_back(lane);
  }
  return lanes;
}

}  // namespace

Bounds bounds_of(const StatedTensor& input) {
  Bounds bounds;
  if (input.range.empty()) return bounds;
  bounds.low = input.range[0].number().value_or(bounds.low);
  bounds.high = input.range[input.range.size() == 1 ? 0 : 1].number().value_or(bounds.high);
  return bounds;
}

Bytes drawn_values(const StatedTensor& input, uint64_t seed) {
  const StatedType& type = stated_type(input.dtype);
  Bytes data = room_for(input);
  const int64_t count = type.lanes_in(elements_of(input.shape));
  const Bounds bounds = bounds_for(type, bounds_of(input));
  const std::vector<uint64_t> special = lanes_that_occur(input, type, bounds);
  const bool is_constant = bounds.low == bounds.high || (std::isnan(bounds.low) && std::isnan(bounds.high));
  std::mt19937_64 engine(seed);
  RangeSampler sampler(type, bounds, engine);
  // Selection sampling, so that exactly this many are special. A tensor too small for them all takes its chances.
  const int64_t kinds = std::ssize(special);
  int64_t wanted = std::max(count / 4, kinds);
  int64_t left = count > kinds ? count : count + kinds;
  uint64_t turn = engine() % special.size();
  for (int64_t i = 0; i < count; ++i, --left) {
    if (static_cast<int64_t>(engine() % left) < wanted) {
      --wanted;
      type.store_bits(data, i, special[turn++ % special.size()]);
    } else {
      type.store_bits(data, i, is_constant ? special[0] : type.encode(sampler.next()));
    }
  }
  return data;
}

Bytes constant_values(const StatedTensor& input, const Literal& values) {
  const StatedType& type = stated_type(input.dtype);
  Bytes data = room_for(input);
  const int64_t count = type.lanes_in(elements_of(input.shape));
  const Literal::List numbers = leaves_of(values);
  if (count > 0 && (numbers.empty() || count % std::ssize(numbers) != 0)) {
    throw InputError(fmt::format("{} values do not fill {}", numbers.size(), type_text(input)));
  }
  for (int64_t i = 0; i < count; ++i) {
    const Literal& stated = numbers[i % std::ssize(numbers)];
    const std::optional<Number> number = stated.number();
    if (!number || (type.is_whole() && std::trunc(*number) != type.decode(type.encode(*number)))) {
      throw InputError(fmt::format("{} cannot hold {}", input.dtype, literal_text(stated)));
    }
    type.store_bits(data, i, type.encode(*number));
  }
  return data;
}

Bytes given_values(const StatedTensor& tensor) {
  if (const std::optional<DType> dtype = dtype_named(tensor.dtype)) {
    return load(spec_of_file(tensor.given_file, dtype, tensor.shape)).data;
  }
  return load(spec_of_file(tensor.given_file, DType::Uint8, Shape{bytes_of(tensor)})).data;
}

}  // namespace ascsim::tool
