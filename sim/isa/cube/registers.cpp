#include "sim/isa/cube/registers.h"

#include "sim/isa/cube/operands.h"
#include "sim/isa/sync/unit_flags.h"
#include "sim/isa/vector_modes.h"

namespace ascsim {

std::optional<uint64_t> cube::needed_register(const ApiCall& call, Register which, const char* setter) {
  const std::optional<uint64_t> value = call.state<CubeRegisters>()[which];
  call.require(value.has_value(), "it needs {} first, or it uses what an earlier kernel left", setter);
  return value;
}

bool cube::is_on(const ApiCall& call, ControlBit mode) { return call.state<VectorModes>().bit(static_cast<int>(mode)); }

bool cube::saturates_floats(const ApiCall& call) {
  return !call.state<VectorModes>().bit(VectorModes::kKeepsInfinities);
}

void abi::cube::set_register(const char* api, Register which, uint64_t value) {
  using namespace ascsim::cube;
  const ApiCall call(api);
  if (!on_cube_core(call)) return;
  CubeRegisters& registers = call.state<CubeRegisters>();
  if (which == Register::ImageBoundary && value != 0) {
    if (!has_form(call, !has_extended_api(call), "boundary for LoadData") ||
        !call.require(value >= 1024, "the boundary is {}, neither 0 nor at least 1024", value)) {
      return;
    }
  }
  if (which == Register::LoadDataRepeat) registers[Register::ImageRepeat] = value;
  registers[which] = value;
}

uint64_t abi::cube::get_register(const char* api, Register which) {
  const ApiCall call(api);
  return call.state<ascsim::cube::CubeRegisters>()[which].value_or(0);
}

void abi::cube::set_mode(const char* api, ControlBit mode, bool on) {
  const ApiCall call(api);
  if (!ascsim::cube::on_cube_core(call)) return;
  const uint64_t bit = uint64_t{1} << static_cast<int>(mode);
  uint64_t& control = call.state<VectorModes>().control;
  control = on ? control | bit : control & ~bit;
}

void abi::cube::clear_unit_flags(const char* api) {
  const ApiCall call(api);
  if (ascsim::cube::on_cube_core(call)) ascsim::clear_unit_flags(call);
}

}  // namespace ascsim
