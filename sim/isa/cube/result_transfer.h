#pragma once

#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <optional>

#include "sim/core/instruction.h"
#include "sim/isa/copy/atomics.h"
#include "sim/isa/cube/quantiser.h"

namespace ascsim::cube {

// Where the elements of matrices in L0C go. Strides are in bytes.
struct ResultShape {
  Layout layout;
  int64_t matrices;
  int64_t rows;
  int64_t columns;
  int64_t element_bytes;
  int64_t nz_width;  // how many columns stay together in Nz
  int64_t src_matrix_stride;
  int64_t src_strip_stride;  // from one 16 columns to the next
  int64_t src_row_stride;
  int64_t dst_matrix_stride;
  int64_t dst_stride;  // from row to row in ND, from column to column in DN, and in Nz from one `nz_width` to the next

  int64_t src_offset(int64_t matrix, int64_t row, int64_t column) const;
  int64_t dst_offset(int64_t matrix, int64_t row, int64_t column) const;
  Footprint read(Place from) const;
  Footprint written(Place to) const;
  int64_t bytes() const { return matrices * rows * columns * element_bytes; }
};

// A copy out of L0C.
class ResultTransfer final : public Instruction {
 public:
  struct Scales {
    uint64_t word = 0;
    std::optional<Place> by_column{};
  };

  ResultTransfer(Cost at, const ResultShape& shape, const Quantiser& quantiser, const Scales& scales,
                 std::optional<AtomicUpdate> atomic);

  // Called twice when each vector core gets a half.
  void add(Place to, Place from, bool bypasses_l2);

  void trace(Dataflow& flow) const override;
  void execute() const override;

 private:
  struct Route {
    Place to;
    Place from;
  };
  // Up to 16 columns of one matrix, which lie together in every row on both sides.
  struct Strip {
    Place to;
    Place from;
    int64_t column;
    int64_t width;
    int64_t to_row_stride;
  };

  template <class Visit>
  void for_each_strip(const Visit& visit) const;
  void store(std::byte* to, const std::byte* from, int64_t bytes) const;

  ResultShape shape_;
  Quantiser quantiser_;
  Scales scales_;
  std::optional<AtomicUpdate> atomic_;
  boost::container::static_vector<Route, 2> routes_;
};

}  // namespace ascsim::cube
