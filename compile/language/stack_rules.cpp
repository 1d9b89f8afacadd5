#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string_view>

#include "compile/language/rules.h"

namespace ascsim::tool {
namespace {

constexpr uint64_t kDeviceStackBytes = 32 << 10;

// The API's objects have other sizes on the device, so they count for nothing.
uint64_t least_bytes_of(const ir::Module& module, std::string_view type) {
  if (type == "ptr" || type.ends_with('*')) return 4;
  if (type.ends_with(']') || type.starts_with('%')) {
    if (type.find(".ascsim::Float16") != std::string_view::npos && type.starts_with('%')) return 2;
    if (type.starts_with('%') && ir::is_library_type(type)) return 0;
    const auto [parts, count] = module.parts_of(type);
    uint64_t bytes = 0;
    for (const std::string_view part : parts) bytes += least_bytes_of(module, part);
    return bytes * count;
  }
  return ir::bits_of(type) / 8;
}

// Of variables that surely live at one time.
struct StackUse {
  uint64_t bytes = 0;
  uint64_t largest_bytes = 0;
  std::string_view largest{};

  StackUse operator+(const StackUse& other) const {
    const StackUse& with_largest = other.largest_bytes > largest_bytes ? other : *this;
    return {bytes + other.bytes, with_largest.largest_bytes, with_largest.largest};
  }
  bool operator<(const StackUse& other) const { return bytes < other.bytes; }
};

class StackWalk {
 public:
  StackWalk(const DeviceUnit& unit, std::vector<Refusal>& refusals) : unit_(unit), refusals_(refusals) {}

  // With all that it calls.
  StackUse use_of(const DeviceFunction& function) {
    if (const auto known = uses_.find(&function); known != uses_.end()) return known->second;
    callers_.insert(&function);
    std::map<std::string_view, StackUse> declared;  // so far, by scope
    StackUse most;
    for (const ir::Instruction& instruction : function.code->body) {
      StackUse here;
      if (instruction.opcode == "declare") {
        const std::string_view variable = instruction.operands[1].value;
        StackUse& scope = declared[unit_.module.field(variable, "scope")];
        scope = scope + use_of_variable(*function.code, instruction);
      } else if (const DeviceFunction* callee = unit_.code.callee_of(instruction); callee != nullptr) {
        here = use_of_call(*callee, instruction);
        if (here.bytes == 0) continue;
      } else {
        continue;
      }
      for (std::string_view scope = instruction.location; !scope.empty(); scope = unit_.module.field(scope, "scope")) {
        if (const auto found = declared.find(scope); found != declared.end()) here = here + found->second;
      }
      most = std::max(most, here);
    }
    callers_.erase(&function);
    return uses_[&function] = most;
  }

 private:
  StackUse use_of_variable(const ir::Function& function, const ir::Instruction& declaration) const {
    const ir::Instruction* storage = function.definition_of(declaration.operands[0].value);
    const std::string_view variable = declaration.operands[1].value;
    // Registers hold the scalars, and a constant table needs no copy.
    if (storage == nullptr || storage->opcode != "alloca" || unit_.module.is_const(variable)) return {};
    const uint64_t bytes = least_bytes_of(unit_.module, storage->operands[0].type);
    return bytes > sizeof(uint64_t) ? StackUse{bytes, bytes, variable} : StackUse{};
  }

  StackUse use_of_call(const DeviceFunction& callee, const ir::Instruction& call) {
    if (!callee.is_users || callee.is_host_function()) return {};
    if (!callers_.contains(&callee)) return use_of(callee);
    if (!callee.in_simt_kernel && !callee.qualifiers.either) {
      refusals_.push_back(
          {unit_.module.place_of(call.location),
           fmt::format("device code cannot recurse, and this call of `{}` does; use a loop or a template",
                       callee.bare_name())});
    }
    return {};
  }

  const DeviceUnit& unit_;
  std::vector<Refusal>& refusals_;
  std::set<const DeviceFunction*> callers_;
  std::map<const DeviceFunction*, StackUse> uses_;
};

}  // namespace

void check_stack(const DeviceUnit& unit, std::vector<Refusal>& refusals) {
  StackWalk walk(unit, refusals);
  for (const DeviceFunction* function : unit.code.functions()) {
    const StackUse use = walk.use_of(*function);
    if (!function->qualifiers.kernel || function->in_simt_kernel || use.bytes <= kDeviceStackBytes) continue;
    refusals.push_back({unit.module.place_of(use.largest),
                        fmt::format("a core's stack has {} bytes, and `{}` needs at least {}, of which `{}` takes {}; "
                                    "keep it in UB",
                                    kDeviceStackBytes, function->bare_name(), use.bytes,
                                    unit.module.field(use.largest, "name"), use.largest_bytes)});
  }
}

}  // namespace ascsim::tool
