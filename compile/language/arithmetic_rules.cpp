#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "compile/language/rules.h"

namespace ascsim::tool {
namespace {

// The type that a cast names in one word, if its operand starts at `operand`.
std::string_view type_before(const rewrite::Source& source, rewrite::Index operand) {
  if (source[operand - 1] == ")" && source[operand - 3] == "(") return source[operand - 2];
  if (source[operand] != "(") return "";
  if (source[operand - 1] == ">") return source[operand - 4] == "static_cast" ? source[operand - 2] : "";
  return source.is_word(operand - 1) ? source[operand - 1] : "";
}

// The IR does not say whether a conversion was written out. It places it within its operand, so this looks around
// there.
std::string_view type_of_cast(const DeviceUnit& unit, const ir::Function& function, const ir::Instruction& conversion) {
  const auto token_of = [&](const ir::Instruction& each) {
    return unit.source.token_at(unit.module.place_of(each.location)).value_or(0);
  };
  const rewrite::Source& source = unit.source.source();
  rewrite::Index start = token_of(conversion);
  while (source.is_any(start - 1, {".", "->", "::"})) {
    start -= 2;
    if (source.partner(start) < start) start = source.partner(start) - 1;
  }
  if (source[start - 1] == ")") return type_before(source, start);
  const rewrite::Index open = start > 0 ? source.opener_around(start) : -1;
  if (source[open] != "(") return "";
  // In `float(1.0f / n)`, the division takes the result.
  const auto takes_result = [&](const ir::Instruction& each) {
    return std::any_of(each.operands.begin(), each.operands.end(),
                       [&](const ir::Operand& operand) { return operand.value == conversion.result; });
  };
  const auto next = std::find_if(function.body.begin(), function.body.end(), takes_result);
  const bool is_inner = next != function.body.end() && next->opcode != "store" && token_of(*next) > open &&
                        token_of(*next) < source.partner(open) && token_of(*next) != token_of(conversion);
  return is_inner ? "" : type_before(source, open);
}

bool casts_unsigned(const DeviceUnit& unit, const ir::Function& function, const ir::Instruction& instruction) {
  if (instruction.opcode != "uitofp" && instruction.opcode != "fptoui") return false;
  const std::string_view type = type_of_cast(unit, function, instruction);
  if (instruction.opcode == "uitofp") return type == "float" || type == "float32_t" || unit.module.binds(type, "float");
  return (type.starts_with("uint") && type.ends_with("_t")) || type == "unsigned" || type == "size_t" ||
         unit.module.binds(type, "unsigned");
}

bool computes_in_double(const ir::Instruction& instruction) {
  const std::string_view opcode = instruction.opcode;
  return instruction.type == "double" && (opcode == "fadd" || opcode == "fsub" || opcode == "fmul" || opcode == "fdiv");
}

bool casts_double(const DeviceUnit& unit, const ir::Function& function, const ir::Instruction& instruction) {
  if (instruction.opcode == "fpext" || instruction.opcode == "sitofp" || instruction.opcode == "uitofp") {
    return instruction.type == "double" && type_of_cast(unit, function, instruction) == "double";
  }
  if (instruction.opcode != "fptrunc" && instruction.opcode != "fptosi" && instruction.opcode != "fptoui") return false;
  const ir::Instruction* operand = function.definition_of(instruction.operands[0].value);
  if (operand == nullptr || operand->opcode != "load" || operand->type != "double") return false;
  const std::string_view type = type_of_cast(unit, function, instruction);
  return type == "float" || type == "int" || type.ends_with("_t");
}

// `half` and `bfloat16_t` are classes here. Their operators of two operands are templates, and `++` and `--` are too.
bool computes_in_half(const DeviceFunction* callee) {
  if (callee == nullptr || !callee->is_api || !callee->place.file.ends_with("/number_types.h")) return false;
  constexpr std::string_view kOperator = "operator";
  const std::string_view name = callee->name;
  return name.starts_with(kOperator) && name.size() > kOperator.size() + 1 &&
         std::string_view("+-*/").find(name[kOperator.size()]) != std::string_view::npos;
}

std::optional<std::string> broken_rule(const DeviceUnit& unit, const ir::Function& function,
                                       const ir::Instruction& instruction) {
  if (computes_in_double(instruction)) {
    return "device code cannot compute in `double`; use `float`, and end each literal with `f`";
  }
  if (casts_double(unit, function, instruction)) {
    return "device code cannot cast to or from `double`; convert the value on the host";
  }
  if (unit.chip.features.extended_scalar_arithmetic) return std::nullopt;
  if (casts_unsigned(unit, function, instruction)) {
    return fmt::format(
        "on {}, device code cannot cast between a float and an unsigned integer; cast to a signed integer first",
        unit.chip.name);
  }
  if (computes_in_half(unit.code.callee_of(instruction))) {
    return fmt::format("on {}, device code cannot compute with `half` or `bfloat16_t` scalars; convert them to `float`",
                       unit.chip.name);
  }
  return std::nullopt;
}

}  // namespace

void check_arithmetic(const DeviceUnit& unit, std::vector<Refusal>& refusals) {
  for (const DeviceFunction* function : unit.code.functions()) {
    // The device's compiler may evaluate it, which leaves no arithmetic.
    if (function->qualifiers.either) continue;
    for (const ir::Instruction& instruction : function->code->body) {
      if (std::optional<std::string> rule = broken_rule(unit, *function->code, instruction)) {
        refusals.push_back({unit.module.place_of(instruction.location), *rule});
      }
    }
  }
}

}  // namespace ascsim::tool
