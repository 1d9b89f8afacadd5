// The arithmetic of reductions, comparisons and sorts, on packed elements of any number type.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/abi/reduce.h"
#include "ascsim/abi/select.h"

namespace ascsim {

// Adds neighbours, then neighbouring sums, and so on, rounding each sum to `type`. Returns the bits of the result;
// integers are summed in 64 bits. With `saturates`, each sum of halves is kept finite, and a NaN becomes 0.
uint64_t tree_sum(abi::ElementType type, const std::byte* values, int64_t count, bool saturates = false);
uint64_t sequential_sum(abi::ElementType type, const std::byte* values, int64_t count, bool saturates = false);
// Sums each column of a packed matrix as a tree, in place; the sums end up in the first row.
void sum_rows(abi::ElementType type, std::byte* matrix, int64_t rows, int64_t columns, bool saturates = false);

// The first of the largest or of the smallest values seen. A NaN beats every number.
class Extreme {
 public:
  // With nothing seen, the value is the infinity or the integer that loses to all others.
  Extreme(abi::ElementType type, abi::Fold fold);

  void scan(const std::byte* values, int64_t count, int64_t first_index);
  uint64_t bits() const { return bits_; }
  uint64_t index() const { return index_ < 0 ? 0 : index_; }

 private:
  abi::ElementType type_;
  bool largest_;
  uint64_t bits_ = 0;
  int64_t index_ = -1;
};

// A step of 0 repeats one element in every lane.
struct Strided {
  const std::byte* values;
  int64_t step;
};

// Sets bit `first_bit + i` of `bits` where the relation holds for lane i.
void compare_lanes(abi::ElementType type, abi::Relation relation, Strided left, Strided right, int64_t count,
                   std::byte* bits, int64_t first_bit);

// The bits of first + steps.
uint64_t advanced(abi::ElementType type, uint64_t first, int64_t steps);

// Rises with the value. The two zeros are equal, and NaNs lie beyond the infinities of their signs.
uint64_t sort_key(abi::ElementType type, const std::byte* value);

}  // namespace ascsim
