#include "sim/reg/program.h"

namespace ascsim::reg {
namespace {

// Passes the live bytes of one step on to its inputs.
class Demand {
 public:
  Demand(Program& program, size_t index)
      : program_(program), step_(program.steps[index]), inputs_(program.shapes[index].inputs) {}

  void pass_on() {
    const bool counts = step_.kind == Kind::Squeeze && step_.variant != 0;
    if (!step_.live.any() && step_.kind != Kind::Store && !counts) return;
    switch (step_.kind) {
      case Kind::Lanewise: return of_lanewise();
      case Kind::Route: return of_route();
      case Kind::Permute:
        need(kFirst, step_.route->sources_of(step_.live)[0]);
        return need(kSecond, step_.live.whole_lanes(step_.width));
      case Kind::Squeeze: of_route(); [[fallthrough]];
      case Kind::CountActive: return need(kMask, step_.mask_bits());
      case Kind::BitsToMask:
      case Kind::MaskToBits: return of_bits();
      case Kind::Reduce: return of_reduce();
      case Kind::Histogram:
        need(kFirst, step_.active);
        need(kSecond, step_.live.whole_lanes(sizeof(uint16_t)));
        return need(kMask, ByteSet::all());
      case Kind::Load: return of_load();
      case Kind::Store: return of_store();
      default: return;
    }
  }

 private:
  void need(Input input, const ByteSet& bytes) {
    if (inputs_[input] != kNoStep) program_.steps[inputs_[input]].live |= bytes;
  }

  // An AND with a constant mask, such as that of a tail, needs nothing of the lanes that it clears.
  ByteSet let_through_by(Input other) const {
    if (step_.op != RegOp::And || program_.steps[inputs_[other]].kind != Kind::Pattern) return ByteSet::all();
    return program_.steps[inputs_[other]].active;
  }

  void of_lanewise() {
    const ByteSet computed = step_.live & step_.active & step_.bytes_in(step_.writes);
    const ByteSet read =
        step_.op == RegOp::Move ? computed : computed.whole_lanes(step_.width) & step_.bytes_in(step_.reads);
    need(kFirst, read & let_through_by(kSecond));
    need(kSecond, read & let_through_by(kFirst));
    need(kThird, read);
    need(kOld, step_.live & ~step_.active);
    need(kMask, step_.live.whole_lanes(step_.width) & step_.mask_bits());
  }

  void of_route() {
    const std::array<ByteSet, 2> sources = step_.route->sources_of(step_.live);
    need(kFirst, sources[0]);
    need(kSecond, sources[1]);
  }

  void of_bits() {
    ByteSet needed;
    step_.live.for_each([&](int byte) {
      if (step_.kind == Kind::BitsToMask) return needed.add(step_.source_bit(byte) / 8);
      for (int bit = byte * 8; bit < byte * 8 + 8 && step_.source_bit(bit) < kBytes; ++bit) {
        needed.add(step_.source_bit(bit));
      }
    });
    need(kFirst, needed);
  }

  void of_reduce() {
    const auto group_bytes = static_cast<int>(step_.length);
    ByteSet groups;
    for (int group = 0; group * group_bytes < kBytes; ++group) {
      if (!(step_.live & ByteSet::range(group * step_.writes.size, (group + 1) * step_.writes.size)).any()) continue;
      groups |= ByteSet::range(group * group_bytes, (group + 1) * group_bytes);
    }
    need(kFirst, groups & step_.active);
    need(kMask, groups & step_.mask_bits());
  }

  void need_indices(const ByteSet& lanes) {
    if (step_.addressing != Addressing::Indexed) return;
    if (step_.index_bytes == step_.width) return need(kSecond, lanes);
    ByteSet indices;
    lanes.for_each([&](int byte) { indices.add(byte / step_.width * step_.index_bytes); });
    need(kSecond, indices.whole_lanes(step_.index_bytes));
  }

  void of_load() {
    if (inputs_[kMask] == kNoStep) return;
    const ByteSet lanes = step_.live.whole_lanes(step_.width);
    need(kMask, lanes);
    need_indices(lanes & step_.active);
  }

  void of_store() {
    need(kFirst, step_.active & step_.bytes_in({0, step_.element_bytes}));
    need(kMask, step_.mask_bits() & ByteSet::range(0, static_cast<int>(step_.length)));
    need_indices(step_.active);
  }

  Program& program_;
  const Step& step_;
  const std::array<StepIndex, 5>& inputs_;
};

}  // namespace

void find_live_bytes(Program& program) {
  for (Step& step : program.steps) step.live = {};
  for (size_t index = program.steps.size(); index-- > 0;) Demand(program, index).pass_on();
}

}  // namespace ascsim::reg
