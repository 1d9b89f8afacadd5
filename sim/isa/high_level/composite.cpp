#include "sim/isa/high_level/composite.h"

#include <algorithm>

#include "sim/isa/operand_overlap.h"
#include "sim/isa/sync/flags.h"
#include "sim/isa/vector_modes.h"

namespace ascsim::high_level {

using cross_lane::Region;
using cross_lane::units_in;

Composite::Composite(const ApiCall& call, Sequence sequence, abi::RowShape work, uint32_t lane_bytes)
    : call_(call),
      sequence_(sequence),
      step_(cross_lane::cost_of(CostClass::VectorAlu, lane_bytes,
                                work.rows * units_in(int64_t{work.columns} * lane_bytes, kRepeatBytes))) {}

Matrix Composite::add(const abi::Argument& argument, const char* name, abi::RowShape shape, uint32_t alignment,
                      bool is_output) {
  using Kind = abi::Argument::Kind;
  const ElementType type = argument.operand.type;
  if (argument.kind == Kind::Scalar) return {.type = type, .scalar = argument.bits};
  if (argument.kind == Kind::None || shape.rows == 0 || shape.columns == 0) return {};
  if (argument.kind == Kind::FirstElement) {
    shape = one_row(1);
    alignment = abi::bytes_of(type);
  }
  Matrix matrix{call_.local(argument.operand.start, name, alignment), type, shape.rows, shape.columns, shape.pitch};
  if (is_output) {
    matrix.saturates = type == ElementType::Half && call_.state<VectorModes>().float_arithmetic_saturates();
    step_.writes(matrix.start, matrix.footprint(), matrix.size());
  } else {
    step_.reads(matrix.start, matrix.footprint(), matrix.size());
  }
  operands_.push_back({matrix, name, is_output});
  return matrix;
}

Matrix Composite::input(const abi::Argument& argument, const char* name, abi::RowShape shape, uint32_t alignment) {
  return add(argument, name, shape, alignment, false);
}

Matrix Composite::output(const abi::Argument& argument, const char* name, abi::RowShape shape, uint32_t alignment) {
  return add(argument, name, shape, alignment, true);
}

void Composite::link(const Matrix& to, std::initializer_list<Matrix> from, bool mixes) {
  for (const Matrix& source : from) {
    if (to.is_in_memory() && source.is_in_memory()) step_.links.push_back({to, source, mixes || source.columns == 1});
  }
}

void Composite::by_lane(const Matrix& to, std::initializer_list<Matrix> from) { link(to, from, false); }
void Composite::by_row(const Matrix& to, std::initializer_list<Matrix> from) { link(to, from, true); }

void Composite::LastStep::trace_results(Dataflow& flow) const {
  for (const auto& [to, from, mixes] : links) {
    for (int64_t row = 0; row < std::max(to.rows, from.rows); ++row) {
      const Place target = to.at(row % to.rows);
      const Place source = from.at(row % from.rows);
      if (mixes) {
        flow.mix(target, to.row_bytes(), source, from.row_bytes());
      } else {
        flow.lanes(target, to.bits(), source, from.bits(), std::min(to.columns, from.columns));
      }
    }
  }
  if (trace_more) trace_more(flow);
}

const char* Composite::name_of(const Matrix& matrix, bool is_output) const {
  const auto found = std::find_if(operands_.begin(), operands_.end(), [&](const Named& operand) {
    return operand.is_output == is_output && operand.matrix.start.offset == matrix.start.offset;
  });
  return found == operands_.end() ? "an operand" : found->name;
}

void Composite::check_overlap(const Matrix& to, const Matrix& from, Overlap rule) const {
  if (!to.is_in_memory() || !from.is_in_memory()) return;
  if (rule == Overlap::SameOrDisjoint && to.start.offset == from.start.offset && to.bits() == from.bits()) return;
  check_disjoint(call_, to.footprint(), name_of(to, true), from.footprint(), name_of(from, false));
}

void Composite::uses_scratch(const abi::WorkArea& work, scratch::Sizes sizes, ScratchUse use) {
  if (sizes.most == 0) return;
  const Region all = cross_lane::scratch_in(call_, work, call_.chip().ub_bytes());
  const int64_t least = std::min(sizes.least, sizes.most);
  cross_lane::check_scratch_size(call_, work, least);
  if (all.bytes <= 0) return;
  rounds_ = static_cast<uint32_t>(units_in(sizes.most, std::max(all.bytes, least)));
  const Region needed{all.start, std::min<int64_t>(all.bytes, sizes.most)};
  for (const Named& operand : operands_) {
    const char* name = work.given ? "sharedTmpBuffer" : "the scratch in free UB";
    if (!check_disjoint(call_, needed.footprint(), name, operand.matrix.footprint(), operand.name)) break;
  }
  clobber(use == ScratchUse::Throughout && !call_.chip().features.high_level_uses_registers ? all : needed, true);
}

void Composite::overwrites(const Matrix& source) {
  if (source.is_in_memory()) clobber({source.start, source.footprint().hull().size()}, false);
}

void Composite::clobber(Region region, bool spares_inputs) {
  boost::container::small_vector<ByteRange, 8> spared;
  for (const Named& operand : operands_) {
    if (operand.is_output || spares_inputs) spared.push_back(operand.matrix.footprint().hull());
  }
  const ByteRange whole = region.start.range(region.bytes);
  spared.push_back({whole.end, whole.end});
  std::sort(spared.begin(), spared.end(), [](ByteRange a, ByteRange b) { return a.begin < b.begin; });
  int64_t next = whole.begin;
  for (const ByteRange kept : spared) {
    const int64_t stop = std::min(kept.begin, whole.end);
    if (stop > next) step_.clobbers({region.start + (next - whole.begin), stop - next});
    next = std::max(next, kept.end);
  }
}

// Only this instruction can overtake earlier work of V: a barrier stands behind it.
void Composite::run_first_instruction() {
  const auto first =
      std::find_if(operands_.begin(), operands_.end(), [](const Named& each) { return !each.is_output; });
  if (first != operands_.end()) {
    cross_lane::Step opening(step_.cost);
    opening.reads(first->matrix.start, first->matrix.footprint(), first->matrix.size());
    call_.issue(std::move(opening));
  }
  call_.barrier(Pipe::V);
}

void Composite::run(std::function<void()> effect) {
  const bool in_registers = call_.chip().features.high_level_uses_registers;
  Passes passes = sequence_.passes;
  const uint32_t instructions = passes.arithmetic + passes.transcendental + passes.divisions + passes.reductions;
  const bool opens_with_barrier =
      sequence_.barriers == Barriers::Before || sequence_.barriers == Barriers::BeforeAndAfter;
  int own_steps = 1;
  if (in_registers) {
    passes.arithmetic = static_cast<uint16_t>(units_in(passes.arithmetic, 2));  // two ports issue side by side
  } else if (opens_with_barrier) {
    call_.barrier(Pipe::V);
  } else if (instructions > 1) {
    run_first_instruction();
    ++own_steps;
  }
  if (sequence_.through_scalar_unit) {
    issue_flag_pair(call_, Pipe::V, Pipe::S);
    issue_flag_pair(call_, Pipe::S, Pipe::V);
  }
  passes.arithmetic = static_cast<uint16_t>(std::max(passes.arithmetic - own_steps, 0));
  passes.drains = in_registers ? 0 : passes.drains + std::max<uint32_t>(instructions * rounds_, own_steps) - own_steps;
  step_.cost.passes = passes;
  step_.effect = std::move(effect);
  call_.issue(std::move(step_));
  if (in_registers) return;
  if (sequence_.barriers >= Barriers::After) call_.barrier(Pipe::V);
  reset_vector_mask(call_);
}

void will_write(const ApiCall& call, std::initializer_list<const abi::Argument*> results) {
  for (const abi::Argument* result : results) {
    if (is_given(*result)) call.will_write(result->operand.start);
  }
}

bool has_work(const ApiCall& call, abi::RowShape shape, ElementType type, uint32_t alignment) {
  const int64_t row_bytes = int64_t{shape.pitch} * abi::bits_of(type) / 8;
  return call.require(shape.columns <= shape.pitch, "a row has {} elements, but only {} with its padding",
                      shape.columns, shape.pitch) &&
         call.require(row_bytes <= call.chip().ub_bytes() && shape.rows * row_bytes <= call.chip().ub_bytes(),
                      "{} rows of {} elements of {} exceed the {} bytes of UB", shape.rows, shape.pitch,
                      abi::name_of(type), call.chip().ub_bytes()) &&
         call.require(shape.rows <= 1 || row_bytes % alignment == 0,
                      "a row has {} bytes with its padding, which is no multiple of {}", row_bytes, alignment) &&
         shape.rows > 0 && shape.columns > 0;
}

}  // namespace ascsim::high_level
