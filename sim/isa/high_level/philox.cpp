// Philox 4x32 (Salmon, Moraes, Dror and Shaw, 2011).
#include <array>
#include <bit>
#include <cstring>

#include "sim/isa/high_level/composite.h"

namespace ascsim::high_level {
namespace {

using Counter = unsigned __int128;
using Words = std::array<uint32_t, 4>;

Words philox_words(Counter counter, std::array<uint32_t, 2> key, uint32_t rounds) {
  auto words = std::bit_cast<Words>(counter);
  for (uint32_t round = 0; round < rounds; ++round) {
    const uint64_t first = uint64_t{0xD2511F53} * words[0];
    const uint64_t second = uint64_t{0xCD9E8D57} * words[2];
    words = {static_cast<uint32_t>(second >> 32) ^ words[1] ^ key[0], static_cast<uint32_t>(second),
             static_cast<uint32_t>(first >> 32) ^ words[3] ^ key[1], static_cast<uint32_t>(first)};
    key = {key[0] + 0x9E3779B9, key[1] + 0xBB67AE85};
  }
  return words;
}

// The low 23 bits, as a fraction.
uint32_t uniform_float_bits(uint32_t word) {
  return std::bit_cast<uint32_t>(static_cast<float>(word & 0x7FFFFF) * 0x1p-23F);
}

}  // namespace
}  // namespace ascsim::high_level

void ascsim::abi::philox(const Argument& dst, const uint32_t* key, const uint32_t* counter, uint32_t rounds,
                         RowShape shape) {
  using namespace high_level;
  const ApiCall call("PhiloxRandom");
  call.will_write(dst.operand.start);
  const RowShape packed{shape.rows, shape.columns, shape.columns};
  if (!accepts(call, dst.operand.type, {}, cross_lane::kInts32 | kOnlyFloat) ||
      !call.require(rounds == 7 || rounds == 10, "Rounds is {}, but must be 7 or 10", rounds) ||
      !call.require(shape.rows <= 1 || (shape.columns % 4 == 0 && shape.pitch % 4 == 0 && shape.pitch >= shape.columns),
                    "column is {} and stride {}, but both must be multiples of 4, and stride no less than column",
                    shape.columns, shape.pitch) ||
      !call.require(shape.rows > 0 && shape.columns > 0, "it is asked for no numbers, but needs at least one") ||
      !has_work(call, packed, dst.operand.type, 1)) {
    return;
  }
  Counter first = 0;
  std::memcpy(&first, counter, sizeof first);
  Composite composite(call, {{static_cast<uint16_t>(2 * rounds + 4)}}, one_row(shape.rows * shape.columns));
  const Matrix to = composite.output(dst, "dst", packed);
  composite.run([=, seed = std::array{key[0], key[1]}] {
    Words words{};
    for (int64_t r = 0; r < to.rows; ++r) {
      for (int64_t c = 0; c < to.columns; ++c) {
        if (c % 4 == 0) words = philox_words(first + (r * shape.pitch + c) / 4, seed, rounds);
        to.set_bits(r, c, to.type == ElementType::Float ? uniform_float_bits(words[c % 4]) : words[c % 4]);
      }
    }
  });
}
