#include "compile/language/scalar_uses.h"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <initializer_list>
#include <optional>
#include <string>

#include "ascsim/abi/operand_watch.h"
#include "compile/language/scalar_flow.h"
#include "source/source.h"

namespace ascsim::tool {
namespace {

bool has_any_part(const std::string& name, std::initializer_list<std::string_view> parts) {
  return std::any_of(parts.begin(), parts.end(), [&](std::string_view part) { return name.find(part) != name.npos; });
}

// In lower case. Each is stored in a variable before anything else happens.
std::vector<std::string> parameter_names(const ir::Module& module, const ir::Function& function) {
  std::vector<std::string> names(function.parameters.size());
  for (size_t at = 1; at < function.body.size(); ++at) {
    const ir::Instruction& store = function.body[at - 1];
    const ir::Instruction& declaration = function.body[at];
    if (store.opcode != "store" || declaration.opcode != "declare") continue;
    for (size_t i = 0; i < names.size(); ++i) {
      if (store.operands[0].value != function.parameters[i].value) continue;
      names[i] = boost::algorithm::to_lower_copy(std::string(module.field(declaration.operands[1].value, "name")));
    }
  }
  return names;
}

bool names_stride(const std::string& name) { return has_any_part(name, {"stride", "gap", "_repeat", "_block"}); }

uint32_t flags_of_parameter(const std::string& name) {
  if (name == "index") return abi::kCounts | abi::kIsIndex;
  const bool counts = has_any_part(name, {"count", "repeat", "burst", "size", "len", "bytes", "offset", "addr"});
  return counts || names_stride(name) ? uint32_t{abi::kCounts} : 0;
}

// Of a variable, a temporary or a member.
std::string_view type_at(const ir::Module& module, const ir::Function& function, std::string_view pointer) {
  const ir::Instruction* definition = function.definition_of(pointer);
  if (definition == nullptr) return "";
  if (definition->opcode == "alloca") return definition->operands[0].type;
  if (definition->opcode != "getelementptr" || definition->operands.size() != 4) return "";
  const std::optional<uint64_t> index = rewrite::whole_literal(definition->operands[3].value);
  return index ? module.type_of_member(definition->operands[0].type, *index) : "";
}

// A copy's struct holds the count of its blocks, their length and two strides. A vector call's holds only strides.
void add_members(const ir::Module& module, const ir::Operand& object, std::string_view api,
                 const std::optional<ir::Operand>& repeats, std::vector<ScalarUse>& uses) {
  const bool is_of_copy = object.type.ends_with("::DataCopyParams\"") || object.type.ends_with("::DataCopyExtParams\"");
  if (!is_of_copy && !(repeats && object.type.ends_with("RepeatParams\""))) return;
  const int members = static_cast<int>(module.parts_of(object.type).first.size());
  // Padding may lie between the numbers.
  for (int i = 0, numbers = 0; i < members && (!is_of_copy || numbers < 4); ++i) {
    if (ir::bits_of(module.type_of_member(object.type, i)) == 0) continue;
    ScalarUse& use = uses.emplace_back(ScalarUse{{object, i}, api, abi::kCounts});
    if (!is_of_copy) use.repeats = {*repeats};
    if (is_of_copy && ++numbers > 2) use.repeats = {object, 0};
  }
}

std::vector<ScalarUse> uses_in_call(const ir::Module& module, const ir::Function& function, const ir::Instruction& call,
                                    const DeviceFunction& callee) {
  const std::vector<std::string> names = parameter_names(module, *callee.code);
  // Constructors, conversions and functions such as `AlignUp` only pass their values on.
  const std::string_view name = callee.bare_name();
  const bool is_member = std::find(names.begin(), names.end(), "this") != names.end();
  const std::string_view owner = module.field(module.field(callee.code->subprogram, "scope"), "name");
  const bool is_global_view = name == "operator[]" && owner.starts_with("GlobalTensor<");
  if (names.size() != call.operands.size() || (callee.code->returns_value && !is_member)) return {};
  if ((is_member && callee.is_constructor) || callee.place.file.ends_with("/number_types.h")) return {};

  // These report an undefined id themselves, and the block goes on.
  if (name == "SetFlag" || name == "WaitFlag") return {};

  std::optional<ir::Operand> repeats;
  for (size_t i = 0; i < names.size(); ++i) {
    const bool counts_repeats = has_any_part(names[i], {"repeat", "bursts"}) && !names_stride(names[i]);
    if (counts_repeats && ir::bits_of(call.operands[i].type) != 0) repeats = call.operands[i];
  }
  std::vector<ScalarUse> uses;
  for (size_t i = 0; i < names.size(); ++i) {
    const ir::Operand& argument = call.operands[i];
    if (const std::string_view type = type_at(module, function, argument.value); is_parameter_struct(type)) {
      add_members(module, {type, argument.value}, name, repeats, uses);
    } else if (ir::bits_of(argument.type) != 0) {
      uses.push_back({{argument}, is_global_view ? abi::kGlobalViewCall : name, flags_of_parameter(names[i])});
      if (repeats && names_stride(names[i])) uses.back().repeats = {*repeats};
    }
  }
  return uses;
}

}  // namespace

std::vector<ScalarUse> uses_in(const ir::Module& module, const DeviceCode& code, const ir::Function& function,
                               const ir::Instruction& instruction) {
  if (instruction.is_of_sanitizer) return {};
  const std::vector<ir::Operand>& operands = instruction.operands;
  if (const DeviceFunction* callee = code.callee_of(instruction); callee != nullptr && callee->is_api) {
    return uses_in_call(module, function, instruction, *callee);
  }
  if (instruction.opcode == "getelementptr" && operands.size() == 3) {
    return {{{operands[2]}, "pointer arithmetic", abi::kCounts | abi::kIsIndex}};
  }
  const ir::Instruction* test = instruction.opcode == "br" ? function.definition_of(operands[0].value) : nullptr;
  // A `bool` is cut from a byte.
  if (test == nullptr || test->is_of_sanitizer || (!test->opcode.ends_with("cmp") && test->opcode != "trunc"))
    return {};
  std::vector<ScalarUse> uses;
  uses.reserve(test->operands.size());
  for (const ir::Operand& operand : test->operands) uses.push_back({{operand}, "condition", abi::kIsBranch});
  return uses;
}

}  // namespace ascsim::tool
