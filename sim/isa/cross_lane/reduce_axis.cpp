// The high-level reductions of each row or each column of a matrix.
#include <bit>
#include <cstring>

#include "sim/isa/argument_ranges.h"
#include "sim/isa/cross_lane/cross_lane.h"
#include "sim/isa/cross_lane/folds.h"
#include "sim/isa/operand_overlap.h"

namespace ascsim::cross_lane {
namespace {

using abi::Fold;

struct Matrix {
  Place start;
  ElementType type;
  int64_t rows;
  int64_t columns;
  int64_t pitch;  // in bytes

  uint32_t size() const { return abi::bytes_of(type); }
  int64_t row_bytes() const { return columns * size(); }
  Place row(int64_t index) const { return start + index * pitch; }
  Footprint footprint() const {
    Footprint bytes;
    bytes.add(Stripe{start.offset, row_bytes(), pitch, rows});
    return bytes;
  }
};

class AxisReduce final : public Step {
 public:
  AxisReduce(const abi::AxisReduction& reduction, Region dst, const Matrix& src)
      : Step(cost_of(reduction.along_rows ? CostClass::ReduceRepeat : CostClass::VectorAlu, src.size(),
                     src.rows * units_in(src.row_bytes(), kRepeatBytes))),
        fold_(reduction.fold),
        along_rows_(reduction.along_rows),
        dst_(dst),
        src_(src) {
    reads(src.start, src.footprint(), src.size());
    writes(dst, src.size());
  }

 private:
  void trace_results(Dataflow& flow) const override {
    const uint32_t size = src_.size();
    for (int64_t row = 0; row < src_.rows; ++row) {
      if (along_rows_) {
        flow.mix(dst_.start + row * size, size, src_.row(row), src_.row_bytes());
      } else {
        flow.lanes(dst_.start, size * 8, src_.row(row), size * 8, src_.columns);
      }
    }
  }

  void write_results() const override {
    if (!along_rows_ && fold_ == Fold::Sum) return sum_columns();
    for (int64_t i = 0; i * src_.size() < dst_.bytes; ++i) {
      const uint64_t bits = along_rows_ ? fold(src_.row(i).data(), src_.columns) : fold(column(i), src_.rows);
      std::memcpy(dst_.start.data() + i * src_.size(), &bits, src_.size());
    }
  }

  uint64_t fold(const std::byte* values, int64_t count) const {
    if (fold_ == Fold::Sum) return tree_sum(src_.type, values, count);
    Extreme extreme(src_.type, fold_);
    extreme.scan(values, count, 0);
    return extreme.bits();
  }

  const std::byte* column(int64_t index) const {
    const uint32_t size = src_.size();
    std::byte* values = staging_area(src_.rows * size);
    for (int64_t row = 0; row < src_.rows; ++row)
      std::memcpy(values + row * size, src_.row(row).data() + index * size, size);
    return values;
  }

  void sum_columns() const {
    std::byte* rows = staging_area(src_.rows * dst_.bytes);
    for (int64_t row = 0; row < src_.rows; ++row)
      std::memcpy(rows + row * dst_.bytes, src_.row(row).data(), dst_.bytes);
    sum_rows(src_.type, rows, src_.rows, src_.columns);
    std::memcpy(dst_.start.data(), rows, dst_.bytes);
  }

  Fold fold_;
  bool along_rows_;
  Region dst_;
  Matrix src_;
};

// What the vendor's tiling functions reserve: room for the first round of folding.
int64_t work_bytes(const abi::AxisReduction& reduction, const Matrix& src) {
  const auto folded = [](int64_t count) {
    return static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(count - 1)));
  };
  if (!reduction.along_rows) return folded(src.rows) * whole_blocks(src.row_bytes());
  if (reduction.fold == Fold::Sum)
    return src.row_bytes() > kRepeatBytes ? src.rows * folded(src.columns) * src.size() : 0;
  if (src.row_bytes() <= kBlockBytes) return 0;
  return src.rows * (src.row_bytes() < kRepeatBytes ? kBlockBytes : kRepeatBytes);
}

bool is_legal(const ApiCall& call, const abi::AxisReduction& reduction) {
  const bool sums = reduction.fold == Fold::Sum;
  constexpr Types kFloat{ElementType::Float};
  return accepts(call, reduction.type, sums ? kFloat : kFloats, sums ? kFloat | kInts32 | kInts64 : kNumbers) &&
         call.require(reduction.rows_are_padded || call.chip().features.vector_calls_use_registers,
                      "srcInnerPad must be true on 910b") &&
         in_range(call, "srcShape[0]", reduction.shape[0], call.chip().ub_bytes()) &&
         in_range(call, "srcShape[1]", reduction.shape[1], call.chip().ub_bytes());
}

}  // namespace
}  // namespace ascsim::cross_lane

namespace ascsim::abi {

using namespace cross_lane;

void reduce_axis(const char* api, const AxisReduction& reduction) {
  const ApiCall call(api);
  call.will_write(reduction.dst);
  if (!is_legal(call, reduction) || reduction.shape[0] == 0 || reduction.shape[1] == 0) return;
  const bool in_registers = call.chip().features.vector_calls_use_registers;
  Matrix src{call.local(reduction.src, "src"), reduction.type, reduction.shape[0], reduction.shape[1], 0};
  // 950 ignores srcInnerPad, and takes the rows as packed.
  src.pitch = in_registers ? src.row_bytes() : whole_blocks(src.row_bytes());
  const Region dst{call.local(reduction.dst, "dst", in_registers ? src.size() : kBlockBytes),
                   (reduction.along_rows ? src.rows : src.columns) * src.size()};
  check_disjoint(call, dst.footprint(), "dst", src.footprint(), "src");

  AxisReduce step(reduction, dst, src);
  const int64_t scratch_bytes = work_bytes(reduction, src);
  if (!reduction.may_overwrite_src) {
    // Only a warning: the vendor's figure covers the hungriest of several sequences.
    check_scratch_size(call, reduction.work, scratch_bytes, Severity::Warning);
    step.clobbers(scratch_in(call, reduction.work, scratch_bytes), dst);
  } else if (scratch_bytes > 0) {
    step.clobbers({src.start, (src.rows - 1) * src.pitch + src.row_bytes()}, dst);
  }
  call.issue(std::move(step));
  if (in_registers) return;
  call.barrier(Pipe::V);
  reset_vector_mask(call);
}

}  // namespace ascsim::abi
