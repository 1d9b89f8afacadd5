#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "compile/language/rules.h"

namespace ascsim::tool {
namespace {

struct RuntimeSymbol {
  std::string_view symbol;  // or how it starts, if it is mangled
  std::string_view rule;
};

constexpr std::string_view kNoHeap = "device code has no heap, so no `new`, `malloc` or standard container";
constexpr std::string_view kNoRtti = "device code has no `dynamic_cast` or `typeid`";
constexpr std::string_view kNoFiles = "device code cannot use files or streams; print with `AscendC::printf`";
constexpr RuntimeSymbol kRuntimeSymbols[] = {
    {"@_Znwm", kNoHeap},
    {"@_Znam", kNoHeap},
    {"@malloc", kNoHeap},
    {"@calloc", kNoHeap},
    {"@realloc", kNoHeap},
    {"@free", kNoHeap},
    {"@__cxa_throw", "device code cannot throw exceptions"},
    {"@__dynamic_cast", kNoRtti},
    {"@_ZTI", kNoRtti},
    {"@_ZTV", "device code cannot have virtual functions or virtual bases"},
    {"@fopen", kNoFiles},
    {"@_ZSt4cout", kNoFiles},
    {"@_ZSt4cerr", kNoFiles},
};

std::optional<std::string> rule_of_runtime(std::string_view symbol) {
  for (const RuntimeSymbol& known : kRuntimeSymbols) {
    if (symbol == known.symbol || (symbol.starts_with("@_Z") && symbol.starts_with(known.symbol))) {
      return std::string(known.rule);
    }
  }
  return std::nullopt;
}

// Of a function of the standard library.
bool allocates(const DeviceCode& code, const DeviceFunction& function, std::set<const DeviceFunction*>& seen) {
  if (function.is_users || function.is_api || !seen.insert(&function).second) return false;
  for (const ir::Instruction& instruction : function.code->body) {
    const DeviceFunction* callee = code.callee_of(instruction);
    if (instruction.callee == "@_Znwm" || (callee != nullptr && allocates(code, *callee, seen))) return true;
  }
  return false;
}

std::optional<std::string> rule_of_variable(const DeviceUnit& unit, std::string_view symbol) {
  const ir::Global global = unit.module.global(symbol);
  // A section makes it `__BLOCK_LOCAL__`, and a function's own static variables are allowed.
  if (!global.is_writable || global.has_section || unit.module.is_const(global.variable)) return std::nullopt;
  if (!unit.module.field(unit.module.field(global.variable, "scope"), "unit").empty()) return std::nullopt;
  const ir::Place place = unit.module.place_of(global.variable);
  if (!unit.source.is_users(place.file) || unit.source.is_in_gm(place)) return std::nullopt;
  return fmt::format("device code cannot use the host's variable `{}`; make it `constexpr` or `__gm__`, or an argument",
                     unit.module.field(global.variable, "name"));
}

std::optional<std::string> rule_of_call(const DeviceCode& code, const DeviceFunction& callee) {
  if (callee.is_host_function()) {
    return fmt::format("device code cannot call the host's function `{}`; declare it `__aicore__` at {}:{}",
                       callee.bare_name(), callee.place.file, callee.place.line);
  }
  std::set<const DeviceFunction*> seen;
  return allocates(code, callee, seen) ? std::optional(std::string(kNoHeap)) : std::nullopt;
}

// Only SIMT threads have these, so on a chip without them they can only be the host's.
constexpr std::string_view kMathFunctions[] = {"acos",  "asin", "atan", "atan2", "cos",  "cosh", "erf",
                                               "erfc",  "exp",  "exp2", "expm1", "fmod", "log",  "log10",
                                               "log1p", "log2", "pow",  "sin",   "sinh", "tan",  "tanh"};

std::optional<std::string> rule_of_math(const DeviceUnit& unit, const ir::Instruction& call) {
  const DeviceFunction* callee = unit.code.callee_of(call);
  if (unit.chip.features.simt || call.callee.empty()) return std::nullopt;
  if (callee != nullptr && (callee->is_users || callee->is_api)) return std::nullopt;
  const std::string_view name = callee != nullptr ? callee->bare_name() : call.callee.substr(1);
  const auto is_named = [&](std::string_view known) { return name == known || name == std::string(known) + 'f'; };
  if (std::ranges::none_of(kMathFunctions, is_named)) return std::nullopt;
  return fmt::format("on {}, device code cannot call the C library's `{}`; compute it on a tensor", unit.chip.name,
                     name);
}

void check_instruction(const DeviceUnit& unit, const DeviceFunction& function, const ir::Instruction& instruction,
                       std::vector<Refusal>& refusals) {
  const auto refuse = [&](const std::optional<std::string>& rule) {
    if (!rule) return;
    const ir::Place place = unit.module.place_of(instruction.location);
    refusals.push_back({place.line != 0 ? place : function.place, *rule});
  };
  // A function for both sides may call the host in a branch that only the host takes.
  const DeviceFunction* callee = unit.code.callee_of(instruction);
  // Shipped lambdas build objects whose constructors have no qualifier.
  if (callee != nullptr && !function.qualifiers.either && !(function.is_implicit && callee->is_constructor))
    refuse(rule_of_call(unit.code, *callee));
  if (!function.qualifiers.either) refuse(rule_of_math(unit, instruction));
  if (instruction.callee == "@__cxa_throw") return refuse(rule_of_runtime(instruction.callee));
  for (const std::string_view symbol : ir::symbols_in(instruction)) {
    refuse(rule_of_runtime(symbol));
    refuse(rule_of_variable(unit, symbol));
  }
}

}  // namespace

void check_references(const DeviceUnit& unit, std::vector<Refusal>& refusals) {
  for (const DeviceFunction* function : unit.code.functions()) {
    for (const ir::Instruction& instruction : function->code->body) {
      check_instruction(unit, *function, instruction, refusals);
    }
  }
}

}  // namespace ascsim::tool
