#include "compile/language/plain_addresses.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace ascsim::tool {
namespace {

constexpr std::string_view kPlainAddress = "@ascsim_plain_address";

bool is_pointer(const ir::Operand& operand) { return operand.type == "ptr" || operand.type.ends_with('*'); }

// LocalTensor::GetPhyAddr(offset, becomes_pointer)
bool takes_address(const ir::Instruction& call) {
  return call.callee.starts_with("@_ZNK7AscendC11LocalTensorI") && call.callee.ends_with("10GetPhyAddrEjb");
}

class ViewHider {
 public:
  ViewHider(ir::Module& module, const ir::Function& function) : module_(module), function_(function) {
    for (const ir::Instruction& instruction : function.body) {
      for (const ir::Operand& operand : instruction.operands) users_[operand.value].push_back(&instruction);
    }
  }

  // Returns whether it has added a call.
  bool edit() {
    for (const ir::Instruction& instruction : function_.body) {
      if (instruction.is_of_sanitizer) continue;
      if (takes_address(instruction) && only_becomes_pointer(instruction.result)) {
        module_.replace(instruction.operands.back().value, "true");
      }
      if (instruction.opcode == "ptrtoint") convert(instruction);
      if (instruction.opcode == "icmp") compare(instruction);
    }
    return values_ > 0;
  }

 private:
  void convert(const ir::Instruction& cast) {
    const ir::Operand& pointer = cast.operands[0];
    if (cast.type != "i64" || !may_have_view(pointer) || only_becomes_pointer(cast.result)) return;
    module_.replace(spanning(cast.opcode, cast.type), fmt::format("add i64 {}, 0", plain(cast, pointer)));
  }

  void compare(const ir::Instruction& comparison) {
    const std::vector<ir::Operand>& sides = comparison.operands;
    if (sides.size() != 2 || !may_have_view(sides[0]) || !may_have_view(sides[1])) return;
    const std::string left = plain(comparison, sides[0]);
    const std::string right = plain(comparison, sides[1]);
    module_.replace(spanning(sides[0].type, sides[1].value), fmt::format("i64 {}, {}", left, right));
  }

  // The loops that clang writes for an array stay within it, and must not keep the array out of registers.
  bool may_have_view(const ir::Operand& pointer) {
    if (!is_pointer(pointer) || pointer.is_constant()) return false;
    const ir::Instruction* source = function_.definition_of(pointer.value);
    if (source == nullptr) return true;
    if (source->opcode == "load") return !is_end_of_range(source->operands[1].value);
    if (source->opcode == "bitcast") return may_have_view(source->operands[0]);
    if (source->opcode != "getelementptr") return source->opcode != "alloca";
    const ir::Instruction* base = function_.definition_of(source->operands[1].value);
    const auto is_step = [&](const ir::Operand& each) { return each.value == pointer.value; };
    const bool walks_array =
        base != nullptr && base->opcode == "phi" && std::any_of(base->operands.begin(), base->operands.end(), is_step);
    return !walks_array && may_have_view(source->operands[1]);
  }

  bool is_end_of_range(std::string_view storage) {
    const std::vector<const ir::Instruction*>& users = users_[storage];
    return std::any_of(users.begin(), users.end(), [&](const ir::Instruction* user) {
      return user->opcode == "declare" && module_.field(user->operands[1].value, "name").starts_with("__end");
    });
  }

  bool only_becomes_pointer(std::string_view number) {
    seen_.clear();
    return passes_to_pointers(number);
  }

  bool passes_to_pointers(std::string_view number) {
    if (!seen_.insert(number).second) return true;
    const std::vector<const ir::Instruction*>& users = users_[number];
    return std::all_of(users.begin(), users.end(), [&](const ir::Instruction* user) {
      const std::string_view opcode = user->opcode;
      if (opcode == "store") return is_private_variable(user->operands[1].value);
      // Any other subtrahend may be an address.
      const bool passes_it = opcode == "add" || opcode == "phi" || opcode == "select" ||
                             (opcode == "sub" && user->operands[1].is_constant());
      return opcode == "inttoptr" || (passes_it && passes_to_pointers(user->result));
    });
  }

  // Whether all that is loaded from it only becomes a pointer.
  bool is_private_variable(std::string_view storage) {
    const ir::Instruction* allocation = function_.definition_of(storage);
    if (allocation == nullptr || allocation->opcode != "alloca") return false;
    const std::vector<const ir::Instruction*>& users = users_[storage];
    return std::all_of(users.begin(), users.end(), [&](const ir::Instruction* user) {
      if (user->opcode == "load") return passes_to_pointers(user->result);
      if (user->opcode == "store") return user->operands[0].value != storage;
      if (user->opcode != "bitcast") return user->opcode == "declare" || marks_lifetime(user);
      const std::vector<const ir::Instruction*>& of_cast = users_[user->result];
      return std::all_of(of_cast.begin(), of_cast.end(), marks_lifetime);
    });
  }

  static bool marks_lifetime(const ir::Instruction* call) { return call->callee.starts_with("@llvm.lifetime."); }

  static std::string_view spanning(std::string_view first, std::string_view last) {
    return {first.data(), static_cast<size_t>(last.data() + last.size() - first.data())};
  }

  // The call needs a place, or LLVM drops all the debug information of the unit.
  std::string plain(const ir::Instruction& at, const ir::Operand& pointer) {
    const std::string number = define(at, fmt::format("ptrtoint {} {} to i64", pointer.type, pointer.value));
    const std::string place = at.location.empty() ? fmt::format("!DILocation(line: 0, scope: {})", function_.subprogram)
                                                  : std::string(at.location);
    return define(at,
                  fmt::format("call i64 {}(i64 {}) \"call-inline-cost\"=\"0\", !dbg {}", kPlainAddress, number, place));
  }

  std::string define(const ir::Instruction& before, const std::string& expression) {
    std::string name = fmt::format("%ascsim.address.{}", ++values_);
    module_.insert_before(before, fmt::format("  {} = {}\n", name, expression));
    return name;
  }

  ir::Module& module_;
  const ir::Function& function_;
  std::unordered_map<std::string_view, std::vector<const ir::Instruction*>> users_;
  std::set<std::string_view> seen_;
  size_t values_ = 0;
};

}  // namespace

void hide_views(ir::Module& module, const QualifiedSource& source) {
  bool has_calls = false;
  for (const std::string_view symbol : module.symbols()) {
    const std::string_view subprogram = module.subprogram_of(symbol);
    const std::string_view name = module.field(subprogram, "name");
    const bool orders_values = name.starts_with("min<") || name.starts_with("max<");
    if (!orders_values && !source.is_users(module.place_of(subprogram).file)) continue;
    has_calls = ViewHider(module, *module.function(symbol)).edit() || has_calls;
  }
  if (!has_calls || module.declares(kPlainAddress)) return;
  module.append(
      fmt::format("declare i64 {}(i64) inaccessiblememonly nounwind willreturn nonlazybind\n", kPlainAddress));
}

}  // namespace ascsim::tool
