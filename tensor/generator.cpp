#include "tensor/generator.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numbers>

#include "base/input_error.h"
#include "tensor/float_bits.h"

namespace ascsim::tool {
namespace {

Number ramp_at(Number first, Number step, int64_t index) { return step == 0 ? first : first + index * step; }

// Exactly bits / 2^64. Converting the unsigned number itself would branch on its top bit.
Number as_fraction(uint64_t bits) { return static_cast<int64_t>(bits ^ uint64_t{1} << 63) * 0x1p-64L + 0.5L; }

}  // namespace

void check_generator(const TensorType& type, const Generator& generator) {
  const auto require_held = [&](Number value) {
    if (!can_hold(type.dtype, value)) throw InputError(fmt::format("{} cannot hold {}", dtype_name(type.dtype), value));
  };
  const int64_t last = std::max<int64_t>(type.elements() - 1, 0);
  require_held(generator.first);
  if (generator.kind == Generator::Kind::Ramp) {
    require_held(ramp_at(generator.first, generator.second, std::min<int64_t>(1, last)));
    return require_held(ramp_at(generator.first, generator.second, last));
  }
  require_held(generator.second);
  if (!std::isfinite(generator.first + generator.second)) throw InputError("random data needs finite parameters");
  if (generator.kind == Generator::Kind::Uniform && generator.second < generator.first) {
    throw InputError(fmt::format("the range from {} to {} is empty", generator.first, generator.second));
  }
  if (generator.kind == Generator::Kind::Normal && !is_floating(type.dtype)) {
    throw InputError(fmt::format("normal data needs a floating dtype, not {}", dtype_name(type.dtype)));
  }
}

Sampler::Sampler(const TensorType& type, const Generator& generator)
    : dtype_(type.dtype),
      kind_(generator.kind),
      first_(generator.first),
      second_(generator.second),
      engine_(generator.seed),
      places_left_(type.elements()) {
  if (kind_ == Generator::Kind::WithSpecials) plan_specials(generator);
}

[[gnu::always_inline]] inline Number Sampler::next_number() {
  if (kind_ == Generator::Kind::Ramp) return ramp_at(first_, second_, index_++);
  if (kind_ == Generator::Kind::Uniform) return uniform_at(fraction_of_53_bits());
  const double radius = std::sqrt(-2 * std::log(1 - fraction_of_53_bits()));
  return first_ + second_ * radius * std::cos(2 * std::numbers::pi * fraction_of_53_bits());
}

uint64_t Sampler::next_bits() {
  return kind_ == Generator::Kind::WithSpecials ? next_with_specials() : encode(dtype_, next_number());
}

// The same as next_bits(), in stages: a Number is slow to load or pass on, so a loop of its own keeps them in
// registers.
template <class Word, class Bits>
void Sampler::fill_floats(std::byte* data, int64_t count) {
  constexpr size_t kBatch = 512;
  std::array<uint64_t, kBatch> drawn;  // a fraction, in units of 2^-64
  std::array<size_t, kBatch> places;
  std::array<double, kBatch> values;
  const auto store = [&](size_t place, uint64_t bits) {
    const auto word = static_cast<Word>(bits);
    std::memcpy(data + place * sizeof word, &word, sizeof word);
  };
  for (size_t place = 0; place < static_cast<size_t>(count);) {
    size_t size = 0;
    for (; size < kBatch && place < static_cast<size_t>(count); ++place) {
      if (kind_ == Generator::Kind::WithSpecials && takes_special()) {
        store(place, next_special());
        continue;
      }
      places[size] = place;
      drawn[size++] = kind_ == Generator::Kind::Uniform ? engine_() >> 11 << 11 : engine_();
    }
    const Number first = first_;
    const Number width = second_ - first_;
    for (size_t i = 0; i < size; ++i) values[i] = static_cast<double>(first + as_fraction(drawn[i]) * width);
    for (size_t i = 0; i < size; ++i) store(places[i], Bits::encode(values[i]));
  }
}

void Sampler::fill(std::byte* data, int64_t count) {
  if (kind_ == Generator::Kind::Uniform ||
      (kind_ == Generator::Kind::WithSpecials && !is_constant_ && top_exponent_ == 0)) {
    if (dtype_ == DType::Float) return fill_floats<uint32_t, SingleBits>(data, count);
    if (dtype_ == DType::Half) return fill_floats<uint16_t, HalfBits>(data, count);
    if (dtype_ == DType::Bfloat16) return fill_floats<uint16_t, Bfloat16Bits>(data, count);
  }
  if (dtype_ == DType::Float && kind_ != Generator::Kind::WithSpecials && std::isfinite(first_ + second_)) {
    for (int64_t i = 0; i < count; ++i) {
      const auto value = static_cast<float>(static_cast<double>(next_number()));
      std::memcpy(data + i * sizeof value, &value, sizeof value);
    }
    return;
  }
  for (int64_t i = 0; i < count; ++i) store_bits(dtype_, data, i, next_bits());
}

void Sampler::plan_specials(const Generator& generator) {
  if (dtype_ == DType::Fp8E8m0) {  // a scale is a positive power of two
    if (!(first_ > 0) || std::isinf(first_)) first_ = 0.125;
    if (!(second_ >= first_) || std::isinf(second_)) second_ = 128;
  }
  std::vector<Number> values{first_, second_};
  values.insert(values.end(), generator.specials.begin(), generator.specials.end());
  for (const Number value : values) {
    const uint64_t bits = encode(dtype_, dtype_ == DType::Bool ? std::max<Number>(std::trunc(value), 0) : value);
    if (std::find(specials_.begin(), specials_.end(), bits) == specials_.end()) specials_.push_back(bits);
  }
  next_special_ = engine_() % specials_.size();
  specials_left_ = std::max(places_left_ / 4, std::ssize(specials_));
  // A tensor too small for them all takes its chances.
  if (places_left_ <= std::ssize(specials_)) places_left_ += std::ssize(specials_);

  is_constant_ = first_ == second_ || (std::isnan(first_) && std::isnan(second_));
  const Number largest = largest_value(dtype_);
  for (Number* end : {&first_, &second_}) {
    if (std::isnan(*end)) {
      *end = 0;
    } else if (!is_floating(dtype_) || std::isinf(*end)) {
      *end = std::clamp(is_floating(dtype_) ? *end : std::trunc(*end), lowest_value(dtype_), largest);
    }
  }
  if (second_ < first_) std::swap(first_, second_);
  // Uniform values over a type's whole range would all be huge.
  const bool is_whole_range = first_ < 0 && second_ > 0 && std::max(-first_, second_) >= largest * 0.99L;
  if (is_whole_range && is_floating(dtype_) && dtype_ != DType::Double) top_exponent_ = std::ilogb(largest);
}

// Selection sampling: an element is special with the chance specials_left_ / places_left_. So the specials are all
// placed when the places run out, and each choice of places is as likely as any other.
inline bool Sampler::takes_special() { return static_cast<int64_t>(engine_() % places_left_--) < specials_left_; }

inline uint64_t Sampler::next_special() {
  --specials_left_;
  return specials_[next_special_++ % specials_.size()];
}

uint64_t Sampler::next_with_specials() {
  if (takes_special()) return next_special();
  if (is_constant_) return specials_[0];
  if (top_exponent_ == 0) return encode(dtype_, uniform_at(as_fraction(engine_())));
  const auto exponent = static_cast<int>(engine_() % (2 * top_exponent_ + 1)) - top_exponent_;
  return encode(dtype_, std::clamp(std::ldexp(2 * as_fraction(engine_()) - 1, exponent), first_, second_));
}

Number Sampler::uniform_at(Number fraction) const {
  if (is_floating(dtype_)) return first_ + fraction * (second_ - first_);
  return std::min(second_, first_ + std::floor(fraction * (second_ - first_ + 1)));
}

}  // namespace ascsim::tool
