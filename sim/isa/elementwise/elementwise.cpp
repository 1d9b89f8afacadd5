// Checks an element-wise call against its description and the chip, and issues it.
#include "ascsim/ascendc/elementwise_types.h"
#include "sim/isa/elementwise/elementwise_apis.h"
#include "sim/isa/elementwise/lane_map.h"
#include "sim/isa/operand_overlap.h"
#include "sim/isa/vector_modes.h"

namespace ascsim::elementwise {
namespace {

using abi::ElementType;
using abi::LaneSource;
using arith::Op;
using Kind = LaneSource::Kind;

bool is_shift(const Api& api) { return api.op == Op::ShiftLeft || api.op == Op::ShiftRight; }

bool is_counted(const abi::LaneSpec& spec) {
  return spec.form == abi::LaneSpec::Form::Count || spec.form == abi::LaneSpec::Form::CountUnset;
}

// 910b takes 32-bit tensors here, but counts them in 16-bit lanes; shipped kernels double the count to make up.
ElementType lane_type(const ApiCall& call, const Api& api, const abi::LaneSpec& spec, ElementType type) {
  const bool halved = !call.chip().features.vector_calls_use_registers && (api.op == Op::And || api.op == Op::Or) &&
                      is_counted(spec) && (type == ElementType::Int32 || type == ElementType::Uint32);
  return halved ? ElementType::Uint16 : type;
}

bool check_type(const ApiCall& call, const Api& api, const abi::LaneSpec& spec, ElementType type) {
  const types::Accepted accepted = types::types_of(api.id);
  const types::Types taken = call.chip().features.extended_vector_api ? accepted.extended : accepted.basic;
  const uint32_t bits = abi::bits_of(type);
  if (!call.require(!taken.empty(), "{} lacks this call", call.chip().name) ||
      !call.require(taken.has(type), "{} does not take {} here", call.chip().name, abi::name_of(type))) {
    return false;
  }
  if (bits < 8) call.unsupported(fmt::format("{} of {}", api.name, abi::name_of(type)));
  return call.require(is_counted(spec) || bits == 16 || bits == 32, "{} takes only the form with a count",
                      abi::name_of(type));
}

bool check_sources(const ApiCall& call, const Api& api, ElementType type, const LaneSource& src0,
                   const LaneSource& src1) {
  for (const LaneSource* source : {&src0, &src1}) {
    const ElementType given = source->operand.type;
    const bool widens = api.shape == Shape::SourcesThenDst && given == ElementType::Half && type == ElementType::Float;
    if (source->kind != Kind::None && !call.require(given == type || widens, "a source of {} cannot give a dst of {}",
                                                    abi::name_of(given), abi::name_of(type))) {
      return false;
    }
  }
  if (call.chip().features.extended_vector_api) return true;
  const bool scalar_first = src0.kind == Kind::Scalar && src1.kind != Kind::None && api.shape != Shape::Composite;
  const bool from_tensor = src0.kind == Kind::FirstElement || src1.kind == Kind::FirstElement ||
                           (is_shift(api) && src1.kind == Kind::Tensor);
  return call.require(!scalar_first && !from_tensor, "{} takes the scalar only as a value, after the tensor",
                      call.chip().name) &&
         call.require(!is_shift(api) || src1.bits <= abi::bits_of(type), "the distance must be from 0 to {} for {}",
                      abi::bits_of(type), abi::name_of(type));
}

LaneMap::Input resolve(const ApiCall& call, const LaneSource& source, ElementType type, std::string_view name,
                       const Lanes& lanes) {
  LaneMap::Input input{source.kind, type, {}, source.bits};
  if (source.kind == Kind::Tensor) input.layout = LaneLayout::of(call, source.operand, name, lanes);
  if (source.kind == Kind::FirstElement)
    input.layout.start = call.local(source.operand.start, name, abi::bytes_of(type));
  input.layout.lane_bits = abi::bits_of(type);
  return input;
}

void check_input(const ApiCall& call, const Api& api, const Lanes& lanes, const LaneLayout& dst,
                 const LaneMap::Input& input, std::string_view name) {
  if (!input.is_in_memory()) return;
  const LaneLayout& src = input.layout;
  if (!input.is_tensor()) {
    if (api.op == Op::Copy) return;
    check_disjoint(call, dst.footprint(lanes), "dst", Footprint(src.start.range(src.element_bytes())), name);
  } else if (src.lane_bits != dst.lane_bits ||
             (api.op == Op::Power && !call.chip().features.vector_calls_use_registers)) {
    check_disjoint(call, dst.footprint(lanes), "dst", src.footprint(lanes), name);
  } else {
    constexpr types::Types kAccumulators{ElementType::Half, ElementType::Float, ElementType::Int32};
    const bool accumulates = api.shape == Shape::Accumulating && name == "src1" && kAccumulators.has(input.type) &&
                             (src.repeat_stride == 0 || dst.repeat_stride == 0);
    check_overlap(call, lanes, dst, src, name, accumulates ? OverlapRule::WithinRepeats : OverlapRule::SameOrDisjoint);
  }
}

Op operation(const ApiCall& call, const Api& api, ElementType type, const abi::ElementwiseOptions& options) {
  // Where these calls are register functions, they divide, and have no instruction that rounds a shift.
  const bool in_registers = call.chip().features.vector_calls_use_registers;
  if (api.op == Op::Rsqrt && !in_registers) return Op::RsqrtEstimate;
  if (api.op == Op::Reciprocal && !in_registers) return Op::ReciprocalEstimate;
  if (api.op == Op::ShiftRight && options.rounds) {
    if (!in_registers) return Op::ShiftRightRounded;
    call.fault(Code::BadArgument, Severity::Warning, fmt::format("{} ignores roundEn", call.chip().name));
  }
  if (api.id == abi::Elementwise::Axpy && !call.chip().features.axpy_is_fused) return Op::MulThenAdd;
  if (!arith::is_integer(type)) return api.op;
  // 910b has one switch for halves and integers alike.
  const auto& modes = call.state<VectorModes>();
  if (!(call.chip().features.full_control_register ? modes.bit(VectorModes::kSaturatesIntegers)
                                                   : modes.float_arithmetic_saturates())) {
    return api.op;
  }
  switch (api.op) {
    case Op::Add: return Op::SaturatingAdd;
    case Op::Sub: return Op::SaturatingSub;
    case Op::Mul: return Op::SaturatingMul;
    case Op::Copy:
    case Op::Max:
    case Op::Min:
    case Op::Relu:
    case Op::And:
    case Op::Or:
    case Op::Not:
    case Op::ShiftLeft:
    case Op::ShiftRight: return api.op;
    default: call.unsupported(fmt::format("{} of integers that saturate", api.name));
  }
}

void apply_float_modes(const ApiCall& call, const Api& api, ElementType type, bool keeps_subnormals, LaneMap& map) {
  if (arith::is_integer(type) || api.op == Op::Copy || api.op == Op::Not) return;
  const bool approximates = api.cost == CostClass::VectorTranscendental || api.cost == CostClass::VectorDivide;
  if (call.chip().features.approximations_flush_subnormals && approximates && !keeps_subnormals)
    map.finish_with(Op::FlushSubnormal);
  if (type == ElementType::Half && call.state<VectorModes>().float_arithmetic_saturates())
    map.finish_with(Op::Saturate);
}

}  // namespace
}  // namespace ascsim::elementwise

namespace ascsim {

void abi::elementwise(Elementwise id, const LaneSpec& spec, const VectorOperand& dst, const LaneSource& src0,
                      const LaneSource& src1, const ElementwiseOptions& options) {
  using namespace ascsim::elementwise;
  const Api& api = kApis[static_cast<size_t>(id)];
  const ApiCall call(api.name);
  call.will_write(dst.start);
  const ElementType type = lane_type(call, api, spec, dst.type);
  if (!check_type(call, api, spec, type) || !check_sources(call, api, dst.type, src0, src1)) return;
  const std::optional<Lanes> lanes = resolve_lanes(call, spec, bits_of(type));
  if (!lanes) return;

  const LaneLayout out = LaneLayout::of_result(call, {dst.start, type, dst.block_stride, dst.repeat_stride}, *lanes);
  LaneMap::Inputs inputs;
  const auto add_input = [&](const LaneSource& source, std::string_view name) {
    inputs.push_back(resolve(call, source, type == dst.type ? source.operand.type : type, name, *lanes));
    check_input(call, api, *lanes, out, inputs.back(), name);
  };
  const LaneMap::Input old_dst{Kind::Tensor, type, out};
  add_input(src0, src1.kind == Kind::None || src1.kind == Kind::Scalar ? "src" : "src0");
  if (api.shape == Shape::DstBetween) inputs.push_back(old_dst);
  if (src1.kind != Kind::None) add_input(src1, "src1");
  if (api.shape == Shape::SourcesThenDst) inputs.push_back(old_dst);

  LaneMap map(operation(call, api, type, options), type, api.cost, *lanes, out, inputs);
  apply_float_modes(call, api, type, options.keeps_subnormals, map);
  if (options.work_bytes > 0) {
    // The device needs at least a float for each lane, and the rest of a larger tensor may hold other data.
    const int64_t needed = (lanes->repeats * lanes->per_repeat + lanes->tail) * sizeof(float);
    map.use_work_tensor(call.local(options.work, "sharedTmpBuffer"), std::min<int64_t>(needed, options.work_bytes));
  }
  // One instruction stands for all the steps, so the barriers between them come before it.
  if (api.shape == Shape::Composite && !call.chip().features.vector_calls_use_registers) call.barrier(Pipe::V);
  call.issue(std::move(map));
}

}  // namespace ascsim
