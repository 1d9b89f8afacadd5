#pragma once

#include <boost/container/static_vector.hpp>

#include "ascsim/abi/elementwise.h"
#include "sim/arith/arith.h"
#include "sim/isa/lanes.h"

namespace ascsim {

// The instruction behind every element-wise call: dst = op(inputs), lane by lane.
class LaneMap final : public Instruction {
 public:
  struct Input {
    abi::LaneSource::Kind kind = abi::LaneSource::Kind::None;
    abi::ElementType type = abi::ElementType::Float;  // that of dst, or half where that is float
    LaneLayout layout{};
    uint64_t bits = 0;

    bool is_tensor() const { return kind == abi::LaneSource::Kind::Tensor; }
    bool is_in_memory() const { return is_tensor() || kind == abi::LaneSource::Kind::FirstElement; }
  };
  using Inputs = boost::container::static_vector<Input, 3>;

  LaneMap(arith::Op op, abi::ElementType type, CostClass cost, const Lanes& lanes, const LaneLayout& dst,
          const Inputs& inputs);

  // Applies a one-source operation to the results.
  void finish_with(arith::Op op);
  void use_work_tensor(Place work, int64_t bytes);

  void trace(Dataflow& flow) const override;
  void execute() const override;

 private:
  using Places = std::array<Place, 4>;  // dst, then the inputs

  template <class Visit>
  void for_each(Visit&& visit) const;
  uint64_t scalar_of(const Input& input) const;
  void compute_widened(const Places& places, arith::Sources sources, int64_t count) const;
  void trace_and_or(Dataflow& flow, const Places& places, int64_t count) const;
  void trace_shift(Dataflow& flow, const Places& places, int64_t count) const;

  arith::Op op_;
  abi::ElementType type_;
  arith::LaneFunction function_;
  boost::container::static_vector<arith::LaneFunction, 2> finishes_;
  Lanes lanes_;
  LaneLayout dst_;
  Inputs inputs_;
  Place work_;
  int64_t work_bytes_ = 0;
};

}  // namespace ascsim
