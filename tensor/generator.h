// Data that is made, not read. A seed gives the same bytes on every host and in every release.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "tensor/tensor.h"

namespace ascsim::tool {

struct Generator {
  enum class Kind : uint8_t {
    Ramp,     // first + index * second
    Uniform,  // from first to second; for integers, both included
    Normal,   // mean and standard deviation
    // As Uniform, but a quarter of the elements hold the two ends and the `specials`, and the ends may be anything:
    // reversed, infinite, or out of the dtype's range.
    WithSpecials,
  };

  Kind kind = Kind::Ramp;
  Number first = 0;
  Number second = 0;
  uint64_t seed = 0;
  std::vector<Number> specials{};
};

// Throws InputError for values that the dtype cannot hold.
void check_generator(const TensorType& type, const Generator& generator);

// The C++ standard fixes the output of an engine, but not that of its distributions, so those are written here.
class Sampler {
 public:
  Sampler(const TensorType& type, const Generator& generator);

  // Of each element in turn.
  uint64_t next_bits();
  // The next `count` of them, packed.
  void fill(std::byte* data, int64_t count);

 private:
  Number next_number();
  void plan_specials(const Generator& generator);
  bool takes_special();
  uint64_t next_special();
  uint64_t next_with_specials();
  template <class Word, class Bits>
  void fill_floats(std::byte* data, int64_t count);
  Number uniform_at(Number fraction) const;
  double fraction_of_53_bits() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }

  DType dtype_;
  Generator::Kind kind_;
  Number first_;
  Number second_;
  std::mt19937_64 engine_;
  int64_t index_ = 0;

  std::vector<uint64_t> specials_;
  uint64_t next_special_ = 0;
  int64_t specials_left_ = 0;
  int64_t places_left_;
  bool is_constant_ = false;
  int top_exponent_ = 0;  // if exponents are drawn
};

}  // namespace ascsim::tool
