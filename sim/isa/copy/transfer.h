#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <optional>

#include "ascsim/abi/copies.h"
#include "sim/core/instruction.h"
#include "sim/isa/copy/atomics.h"

namespace ascsim {

// One level of repetition. Strides are in bytes, from start to start.
struct Axis {
  int64_t count = 1;
  int64_t to_stride = 0;
  int64_t from_stride = 0;
};

// Runs of `bytes` bytes, one at each point of a grid.
struct Bursts {
  enum class Source : uint8_t {
    Memory,
    OneElement,  // the element at the burst's source, repeated
    Constant,
    Undefined,
  };

  Place to;
  Place from;
  int64_t bytes = 0;
  boost::container::static_vector<Axis, abi::kMaxCopyDimensions> axes{};  // innermost first
  Source source = Source::Memory;
  uint64_t constant = 0;
  bool bypasses_l2 = false;

  // Adds an outer axis.
  void repeat(const Axis& axis) {
    if (axis.count != 1) axes.push_back(axis);
  }
  // Saturates.
  int64_t count() const;
  Footprint written() const;
  Footprint read() const;
  // The offset of a byte that two bursts write, from different sources.
  std::optional<int64_t> find_collision() const;
};

// Every copy and fill: data and padding are so many Bursts of one instruction.
class Transfer final : public Instruction {
 public:
  Transfer(Pipe on, Cost at) : Instruction(on, at) {}

  // The footprints are given whole, since the parts would only fragment them.
  Access& reads_from(const Bursts& bursts);
  Access& writes_to(const Bursts& bursts);
  Access& updates(const Bursts& bursts, AtomicUpdate update);

  void add(const Bursts& part);

  void trace(Dataflow& flow) const override;
  void execute() const override;
  void execute_within(ByteRange allocation) const override;

 private:
  void move(const Bursts& part, Place to, Place from, int64_t bytes) const;

  boost::container::small_vector<Bursts, 3> parts_;
  std::optional<AtomicUpdate> atomic_;
};

}  // namespace ascsim
