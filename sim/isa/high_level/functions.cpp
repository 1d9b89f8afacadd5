// Checks a function of lanes against its description and the chip, and issues it.
#include <array>

#include "ascsim/high_level/function_types.h"
#include "sim/arith/arith.h"
#include "sim/isa/high_level/function_table.h"

namespace ascsim::high_level {
namespace {

using abi::Function;
using Sources = std::array<Matrix, 3>;

bool is_tensor(const abi::Argument& argument) { return argument.kind == abi::Argument::Kind::Tensor; }

// That of the sources: a test or an Axpy may write another.
ElementType source_type(const abi::FunctionCall& arguments) { return arguments.sources[0].operand.type; }

bool has_legal_types(const ApiCall& call, const LaneFunction& function, const abi::FunctionCall& arguments) {
  const ElementType from = source_type(arguments);
  const ElementType to = arguments.dst.operand.type;
  const bool tests_floats = function.id >= Function::IsFinite && function.id <= Function::IsNan;
  const bool widens = function.id == Function::Axpy && to == ElementType::Float;
  const bool gives_dst = function.is_test ? to == ElementType::Bool || (tests_floats && to == from) : to == from;
  const types::Accepted accepted = types::types_of(function.id);
  return accepts(call, from, accepted.basic, accepted.extended) &&
         call.require(gives_dst || widens, "a source of {} cannot give a dst of {}", abi::name_of(from),
                      abi::name_of(to));
}

Sequence sequence_of(const LaneFunction& function, const abi::FunctionCall& arguments, bool in_registers) {
  const bool differs = arguments.precisely && function.precise_passes.arithmetic > 0;
  Sequence sequence{differs ? function.precise_passes : function.passes, function.barriers};
  if (function.id == Function::Exp) {
    const Matrix terms{.type = arguments.sources[1].operand.type, .scalar = arguments.sources[1].bits};
    sequence.passes.arithmetic += static_cast<uint16_t>(3 * terms.read()(0));
  }
  const ElementType type = source_type(arguments);
  // 950 asks for the largest exponent, to know how often to square.
  sequence.through_scalar_unit = in_registers && function.id == Function::Power && arith::is_integer(type) &&
                                 abi::bytes_of(type) > 1 && is_tensor(arguments.sources[1]);
  return sequence;
}

// 950 keeps nearly all temporaries in registers.
scratch::Sizes scratch_in_registers(Function id, const abi::FunctionCall& arguments, scratch::Sizes documented) {
  switch (id) {
    case Function::Sin:
    case Function::Cos: return arguments.precisely ? scratch::of_angle_reduction(arguments.count) : scratch::Sizes{};
    case Function::SinOfPair: return scratch::of_angle_reduction(arguments.count);
    case Function::Exp: return scratch::exactly(arguments.precisely ? scratch::kRepeat : 0);
    case Function::Power:
      return arguments.precisely ? scratch::Sizes{3 * scratch::kBlock, documented.most} : scratch::Sizes{};
    case Function::Lgamma:
    case Function::Digamma: return documented;
    default: return {};
  }
}

// The tiling functions reserve some scratch that 910b does not touch.
bool spares_scratch_in_ub(Function id, const abi::FunctionCall& arguments, bool of_floats) {
  if (id == Function::ClampMax || id == Function::ClampMin) return true;
  if (id == Function::Exp) return !arguments.precisely;
  if (id == Function::Axpy) return arguments.dst.operand.type == ElementType::Float;
  return of_floats && (id == Function::Ceil || id == Function::Trunc || id == Function::Fmod);
}

void use_function_scratch(Composite& composite, Function id, const abi::FunctionCall& arguments, bool in_registers) {
  const ElementType type = source_type(arguments);
  const uint32_t size = abi::bytes_of(type);
  const bool of_tensors = is_tensor(arguments.sources[0]) && is_tensor(arguments.sources[1]);
  scratch::Sizes sizes =
      id == Function::Power
          ? scratch::of_power(arguments.count, of_tensors, arith::is_integer(type), size, in_registers)
          : scratch::of_function(id, arguments.count, size, arguments.reuses_source, in_registers);
  if (in_registers) return composite.uses_scratch(arguments.work, scratch_in_registers(id, arguments, sizes));
  if (spares_scratch_in_ub(id, arguments, size == sizeof(float))) return;
  // The documented sizes are of whole repeats, but fewer lanes take less.
  const uint32_t temporaries = scratch::temporaries_of(id).of(size, arguments.reuses_source);
  if (temporaries > 0) sizes.most = std::min(sizes.most, temporaries * scratch::round_up(arguments.count * size, 32));
  const bool has_parts = id == Function::Power || temporaries * size > sizeof(float);
  composite.uses_scratch(arguments.work, sizes, has_parts ? ScratchUse::Throughout : ScratchUse::FromTheStart);
}

void map_reals(const LaneFunction& function, const Matrix& dst, const Sources& sources) {
  constexpr int64_t kAtOnce = 256;
  std::array<std::array<double, kAtOnce>, 3> values{};
  for (int64_t done = 0; done < dst.columns; done += kAtOnce) {
    const auto count = static_cast<size_t>(std::min(kAtOnce, dst.columns - done));
    for (size_t i = 0; i < sources.size(); ++i) {
      if (sources[i].is_present()) sources[i].load(0, done, {values[i].data(), count});
    }
    for (size_t i = 0; i < count; ++i) values[0][i] = function.of_reals(values[0][i], values[1][i], values[2][i]);
    dst.store(0, done, {values[0].data(), count});
  }
}

void map_integers(const LaneFunction& function, const Matrix& dst, const Sources& sources) {
  constexpr Types kSigned{ElementType::Int8, ElementType::Int16, ElementType::Int32, ElementType::Int64};
  const Whole sign = kSigned.has(dst.type) ? Whole{1} << (dst.bits() - 1) : 0;
  for (int64_t lane = 0; lane < dst.columns; ++lane) {
    const auto value = [&](const Matrix& from) {
      return from.is_present() ? (from.bits_at(0, lane) ^ sign) - sign : 0;
    };
    dst.set_bits(0, lane,
                 static_cast<uint64_t>(function.of_integers(value(sources[0]), value(sources[1]), value(sources[2]))));
  }
}

}  // namespace
}  // namespace ascsim::high_level

void ascsim::abi::apply_function(Function id, const FunctionCall& arguments) {
  using namespace high_level;
  const LaneFunction& function = describe(id);
  const ApiCall call(function.name);
  call.will_write(arguments.dst.operand.start);
  const ElementType type = source_type(arguments);
  const RowShape shape = one_row(arguments.count);
  if (!has_legal_types(call, function, arguments) || !has_work(call, shape, type)) return;

  const bool in_registers = call.chip().features.high_level_uses_registers;
  Composite composite(call, sequence_of(function, arguments, in_registers), shape, std::max(bytes_of(type), 4U));
  const bool has_one_tensor = !is_tensor(arguments.sources[1]);
  const Sources sources{composite.input(arguments.sources[0], has_one_tensor ? "src" : "src0", shape),
                        composite.input(arguments.sources[1], "src1", shape),
                        composite.input(arguments.sources[2], "src2", shape)};
  const Matrix dst = composite.output(arguments.dst, "dst", shape);
  composite.by_lane(dst, {sources[0], sources[1], sources[2]});

  const bool needs_room = function.apart == LaneFunction::Apart::Always ||
                          (function.apart == LaneFunction::Apart::ForFloats && type == ElementType::Float);
  for (const Matrix& source : sources) {
    composite.check_overlap(dst, source, needs_room && !in_registers ? Overlap::Forbidden : Overlap::SameOrDisjoint);
  }
  use_function_scratch(composite, id, arguments, in_registers);
  const bool source_is_scratch = scratch::temporaries_of(id).source_can_be_one && type == ElementType::Float;
  if (arguments.reuses_source && source_is_scratch && !in_registers) composite.overwrites(sources[0]);

  const auto map = function.of_integers != nullptr && arith::is_integer(type) ? map_integers : map_reals;
  composite.run([map, &function, dst, sources] { map(function, dst, sources); });
}
