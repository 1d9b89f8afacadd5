// The dumps that a register function may make.
#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <string>

#include "sim/core/core.h"
#include "sim/isa/scalar/debug_print.h"
#include "sim/reg/recorder.h"

namespace ascsim {

void abi::dump_pointed(const void* start, ElementType type, uint32_t label, uint32_t count) {
  const ApiCall call("asc_dump");
  const auto address = reinterpret_cast<uintptr_t>(start);
  reg::run_recorded_steps(call);
  const bool in_gm = memory_at(address) == Memory::UB && !call.core().device().ub_arena.contains(address);
  print_dump(call, {{address, 0}, in_gm, type, label, count});
}

void abi::dump_register(const Register& source, ElementType type, uint32_t label, uint32_t count) {
  const ApiCall call("asc_dump_reg");
  const char* type_name = dumped_name_of(call, type);
  const std::span<const std::byte> bytes = reg::Recorder(call).bytes_now(source);
  std::string text =
      fmt::format("DumpTensor: desc={}, data_type={}, position=REG, dump_size={}\n[", label, type_name, count);
  for (size_t lane = 0; lane < std::min<size_t>(count, bytes.size() / bytes_of(type)); ++lane) {
    text += (lane == 0 ? "" : ", ") + spell_element(type, &bytes[lane * bytes_of(type)]);
  }
  call.print(text + "]\n");
}

}  // namespace ascsim
