#include "sim/isa/elementwise/lane_map.h"

#include <cstring>

#include "sim/arith/convert.h"

namespace ascsim {
namespace {

using arith::Op;
using Kind = abi::LaneSource::Kind;

uint64_t read_lane(Place at, uint32_t bytes) {
  uint64_t bits = 0;
  std::memcpy(&bits, at.data(), bytes);
  return bits;
}

}  // namespace

LaneMap::LaneMap(Op op, abi::ElementType type, CostClass cost, const Lanes& lanes, const LaneLayout& dst,
                 const Inputs& inputs)
    : Instruction(Pipe::V,
                  {cost, static_cast<uint8_t>(dst.element_bytes()), static_cast<uint32_t>(lanes.total_repeats())}),
      op_(op),
      type_(type),
      function_(arith::lane_function(op, type)),
      lanes_(lanes),
      dst_(dst),
      inputs_(inputs) {
  for (const Input& input : inputs_) {
    if (!input.is_in_memory()) continue;
    const LaneLayout& layout = input.layout;
    reads(layout.start,
          input.is_tensor() ? layout.footprint(lanes) : Footprint(layout.start.range(layout.element_bytes())),
          layout.element_bytes());
    if (input.is_tensor()) layout.add_to(this->cost, lanes, false);
  }
  dst.add_to(this->cost, lanes, true);
  this->cost.of_integers = arith::is_integer(type);
  writes(dst.start, dst.footprint(lanes), dst.element_bytes()).traits.fill =
      inputs_[0].kind == Kind::Scalar && op == Op::Copy;
}

void LaneMap::finish_with(Op op) { finishes_.push_back(arith::lane_function(op, type_)); }

void LaneMap::use_work_tensor(Place work, int64_t bytes) {
  work_ = work;
  work_bytes_ = bytes;
  leaves_undefined_bytes = true;
  writes(work, Footprint(work.range(bytes)), 1);
}

template <class Visit>
void LaneMap::for_each(Visit&& visit) const {
  std::array<LaneLayout, 4> layouts{dst_, dst_, dst_, dst_};
  for (size_t i = 0; i < inputs_.size(); ++i) {
    if (inputs_[i].is_tensor()) layouts[i + 1] = inputs_[i].layout;
  }
  for_each_stretch(lanes_, layouts, visit);
}

uint64_t LaneMap::scalar_of(const Input& input) const {
  const uint64_t bits =
      input.kind == Kind::Scalar ? input.bits : read_lane(input.layout.start, abi::bytes_of(input.type));
  return input.type == type_ ? bits : arith::convert_bits({input.type, type_}, bits);
}

void LaneMap::execute() const {
  std::array<arith::Splat, 3> splats;
  arith::Sources sources;
  for (size_t i = 0; i < inputs_.size(); ++i) {
    if (inputs_[i].is_tensor()) continue;
    splats[i] = {scalar_of(inputs_[i]), dst_.element_bytes()};
    sources[i] = splats[i].source();
  }
  for_each([&](const Places& places, int64_t count) {
    for (size_t i = 0; i < inputs_.size(); ++i) {
      if (inputs_[i].is_tensor()) sources[i].data = places[i + 1].data();
    }
    if (inputs_[0].type != type_) return compute_widened(places, sources, count);
    function_(places[0].data(), sources, count);
    for (const arith::LaneFunction finish : finishes_) finish(places[0].data(), {{{places[0].data()}}}, count);
  });
}

void LaneMap::compute_widened(const Places& places, arith::Sources sources, int64_t count) const {
  constexpr int64_t kChunk = 256;
  const arith::Converter widen({abi::ElementType::Half, abi::ElementType::Float});
  std::array<std::array<float, kChunk>, 3> widened;
  for (int64_t done = 0; done < count; done += kChunk) {
    const int64_t lanes = std::min(kChunk, count - done);
    for (size_t i = 0; i < inputs_.size(); ++i) {
      if (!inputs_[i].is_tensor()) continue;
      sources[i].data = (places[i + 1] + inputs_[i].layout.bytes_of(done)).data();
      if (inputs_[i].type == type_) continue;
      widen(widened[i].data(), sources[i].data, lanes);
      sources[i].data = widened[i].data();
    }
    function_(places[0].data<float>() + done, sources, lanes);
  }
}

void LaneMap::trace(Dataflow& flow) const {
  for_each([&](const Places& places, int64_t count) {
    if (op_ == Op::And || op_ == Op::Or) return trace_and_or(flow, places, count);
    if (op_ == Op::Not) return flow.copy(places[0], places[1], dst_.bytes_of(count));
    const bool shifts = op_ == Op::ShiftLeft || op_ == Op::ShiftRight;
    if (shifts) trace_shift(flow, places, count);
    for (size_t i = shifts ? 1 : 0; i < inputs_.size(); ++i) {
      const LaneLayout& from = inputs_[i].layout;
      if (inputs_[i].is_tensor()) {
        flow.lanes(places[0], dst_.lane_bits, places[i + 1], from.lane_bits, count);
      } else if (inputs_[i].is_in_memory()) {
        flow.mix(places[0], dst_.bytes_of(count), from.start, from.element_bytes());
      }
    }
  });
  if (work_bytes_ > 0) flow.leave_undefined(work_, work_bytes_, Undefined::Scratch);
}

// A defined 0 decides an AND, and a defined 1 an OR, whatever the other bit is (O68).
void LaneMap::trace_and_or(Dataflow& flow, const Places& places, int64_t count) const {
  struct Byte {
    Place place;
    uint8_t undefined = 0;
    uint8_t deciding = 0;
  };
  const auto byte_of = [&](size_t index, int64_t offset) {
    const Input& input = inputs_[index];
    const int64_t in_lane = offset % dst_.element_bytes();
    Byte byte{input.is_tensor() ? places[index + 1] + offset : input.layout.start + in_lane};
    const uint64_t value = input.is_in_memory() ? read_lane(byte.place, 1) : input.bits >> in_lane * 8;
    if (input.is_in_memory()) byte.undefined = flow.undefined_bits(byte.place);
    byte.deciding = (op_ == Op::Or ? value : ~value) & ~byte.undefined;
    return byte;
  };
  for (int64_t offset = 0; offset < dst_.bytes_of(count); ++offset) {
    const std::array bytes{byte_of(0, offset), byte_of(1, offset)};
    for (size_t i = 0; i < 2; ++i) {
      const uint8_t passed = bytes[i].undefined & ~bytes[1 - i].deciding;
      if (passed != 0) flow.carry(places[0] + offset, passed, bytes[i].place);
    }
  }
}

// Undefined bits go where the data goes, so each byte's are shifted by the operation itself.
void LaneMap::trace_shift(Dataflow& flow, const Places& places, int64_t count) const {
  const uint32_t width = dst_.element_bytes();
  for (int64_t offset = 0; offset < dst_.bytes_of(count); ++offset) {
    const uint64_t undefined = uint64_t{flow.undefined_bits(places[1] + offset)} << offset % width * 8;
    if (undefined == 0) continue;
    const int64_t lane = offset - offset % width;
    const uint64_t distance = inputs_[1].is_tensor() ? read_lane(places[2] + lane, width) : inputs_[1].bits;
    uint64_t moved = 0;
    function_(&moved, {{{&undefined}, {&distance}}}, 1);
    for (int64_t to = lane; moved != 0; ++to, moved >>= 8) {
      if ((moved & 0xFF) != 0) flow.carry(places[0] + to, moved & 0xFF, places[1] + offset);
    }
  }
}

}  // namespace ascsim
