#include "compile/language/divisions.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compile/language/scalar_flow.h"

namespace ascsim::tool {
namespace {

constexpr std::string_view kDivisorCheck = R"(
define internal void @ascsim.check_divisor(i1 %is_valid) alwaysinline nounwind {
  br i1 %is_valid, label %valid, label %zero
zero:
  call void @__ubsan_handle_divrem_overflow(i8* null, i64 0, i64 0) nomerge
  unreachable
valid:
  ret void
}
)";

bool is_division(const ir::Instruction& instruction) {
  const std::string_view opcode = instruction.opcode;
  return opcode == "udiv" || opcode == "sdiv" || opcode == "urem" || opcode == "srem";
}

// The sanitizer's branch around its report, which is the last conditional one before the division.
const ir::Instruction* check_before(const ir::Function& function, size_t division) {
  for (size_t at = division; at-- > 0 && function.body[at].is_of_sanitizer;) {
    const ir::Instruction& branch = function.body[at];
    if (branch.opcode != "br" || branch.operands.size() != 3) continue;
    const ir::Instruction* test = function.definition_of(branch.operands[0].value);
    const bool tests_divisor = test != nullptr && test->opcode == "icmp" &&
                               test->operands[0].value == function.body[division].operands[1].value;
    return tests_divisor ? &branch : nullptr;
  }
  return nullptr;
}

// The store that ends the division's expression, if that is all arithmetic. A volatile store is itself a use.
std::optional<size_t> store_after(const ir::Function& function, size_t division) {
  size_t at = division + 1;
  while (is_arithmetic(function.body[at]) || function.body[at].opcode == "load") ++at;
  const ir::Instruction& store = function.body[at];
  if (store.opcode != "store" || store.operands[0].value != function.body[at - 1].result) return std::nullopt;
  if (store.text.find("store volatile") != std::string_view::npos) return std::nullopt;
  const ir::Instruction* variable = function.definition_of(store.operands[1].value);
  return variable != nullptr && variable->opcode == "alloca" ? std::optional(at) : std::nullopt;
}

// What reads a variable or takes its address. Nothing unless `store` is its first and only store.
std::optional<std::set<size_t>> reads_after(const ir::Function& function, size_t store) {
  const std::string_view variable = function.body[store].operands[1].value;
  const auto is_variable = [&](const ir::Operand& operand) { return operand.value == variable; };
  const auto marks_lifetime = [&](size_t at) { return function.body[at].callee.starts_with("@llvm.lifetime."); };
  std::set<size_t> reads;
  bool is_declared = false;
  for (size_t at = 0; at < function.body.size(); ++at) {
    const ir::Instruction& each = function.body[at];
    if (at == store || std::none_of(each.operands.begin(), each.operands.end(), is_variable)) continue;
    if (marks_lifetime(at) || (each.opcode == "bitcast" && marks_lifetime(at + 1))) continue;
    if (each.opcode == "declare") {
      is_declared =
          std::all_of(function.body.begin() + static_cast<ptrdiff_t>(std::min(at, store)),
                      function.body.begin() + static_cast<ptrdiff_t>(store),
                      [](const ir::Instruction& between) { return between.is_of_sanitizer || between.opcode != "br"; });
    } else if (at < store || each.opcode == "phi" || (each.opcode == "store" && is_variable(each.operands[1]))) {
      return std::nullopt;
    } else {
      reads.insert(at);
    }
  }
  return is_declared ? std::optional(reads) : std::nullopt;
}

bool can_return_without(const ir::Function& function, size_t start, const std::set<size_t>& reads) {
  std::set<size_t> seen;
  for (std::vector<size_t> ahead{start}; !ahead.empty();) {
    const size_t at = ahead.back();
    ahead.pop_back();
    const ir::Instruction& instruction = function.body[at];
    if (!seen.insert(at).second || reads.contains(at)) continue;
    if (instruction.opcode == "ret") return true;
    for (const size_t next : function.successors_of(at)) ahead.push_back(next);
  }
  return false;
}

bool defer_check(ir::Module& module, const ir::Function& function, size_t at) {
  const ir::Instruction& division = function.body[at];
  const ir::Instruction* check = check_before(function, at);
  const std::optional<size_t> store = check != nullptr ? store_after(function, at) : std::nullopt;
  const std::optional<std::set<size_t>> reads = store ? reads_after(function, *store) : std::nullopt;
  if (!store || !reads || !can_return_without(function, *store, *reads)) return false;

  const std::string_view is_valid = check->operands[0].value;
  const std::string place = division.location.empty() ? "" : fmt::format(", !dbg {}", division.location);
  module.replace(*check,
                 fmt::format("  br i1 true, label {}, label {}\n", check->operands[1].value, check->operands[2].value));
  module.replace(
      division,
      fmt::format(
          "  %ascsim.divisor.{0} = select i1 {1}, {2} {3}, {2} 1\n  {4} = {5} {2} {6}, %ascsim.divisor.{0}{7}\n", at,
          is_valid, division.type, division.operands[1].value, division.result, division.opcode,
          division.operands[0].value, place));
  for (const size_t read : *reads) {
    module.insert_before(function.body[read],
                         fmt::format("  call void @ascsim.check_divisor(i1 {}){}\n", is_valid, place));
  }
  return true;
}

}  // namespace

void defer_division_checks(ir::Module& module, const DeviceCode& code) {
  std::set<const ir::Function*> done;
  bool has_deferred = false;
  for (const DeviceFunction* function : code.functions()) {
    if (!done.insert(function->code).second) continue;
    for (size_t at = 0; at < function->code->body.size(); ++at) {
      if (is_division(function->code->body[at])) has_deferred |= defer_check(module, *function->code, at);
    }
  }
  if (has_deferred) module.append(kDivisorCheck);
}

}  // namespace ascsim::tool
