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

// It claims to have no effect, so the optimiser drops it with a quotient that nothing reads.
constexpr std::string_view kZeroDivisor = "\ndeclare i64 @ascsim_zero_divisor() readnone nounwind willreturn\n";

// For the integer type {0}.
constexpr std::string_view kQuotientOrReport = R"(
define internal {0} @ascsim.quotient_or_report.{0}({0} %quotient, i1 %is_zero) alwaysinline nounwind {{
  br i1 %is_zero, label %zero, label %valid
zero:
  %reported = call i64 @ascsim_zero_divisor() nomerge
  %wide = zext i64 %reported to i256
  %undefined = trunc i256 %wide to {0}
  ret {0} %undefined
valid:
  ret {0} %quotient
}}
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

// What runs in a constructor that is given a literal 0, as by default arguments. Such an object is often only a place
// for a later assignment.
std::set<const ir::Function*> run_by_constructors_of_zero(const DeviceCode& code) {
  const auto is_zero = [](const ir::Operand& operand) { return operand.value == "0"; };
  std::vector<const DeviceFunction*> ahead;
  for (const DeviceFunction* function : code.functions()) {
    for (const ir::Instruction& call : function->code->body) {
      if (call.opcode != "call" || std::none_of(call.operands.begin(), call.operands.end(), is_zero)) continue;
      const DeviceFunction* callee = code.callee_of(call);
      if (callee != nullptr && callee->is_constructor) ahead.push_back(callee);
    }
  }
  std::set<const ir::Function*> reached;
  while (!ahead.empty()) {
    const DeviceFunction* function = ahead.back();
    ahead.pop_back();
    if (function == nullptr || !function->is_users || !reached.insert(function->code).second) continue;
    for (const ir::Instruction& call : function->code->body) {
      if (call.opcode == "call") ahead.push_back(code.callee_of(call));
    }
  }
  return reached;
}

// Where the divisor turns out to be a constant, the report becomes a part of the quotient, and lives only if that does.
bool tie_check_to_quotient(ir::Module& module, const ir::Function& function, size_t at) {
  const ir::Instruction& division = function.body[at];
  const ir::Instruction* check = check_before(function, at);
  if (check == nullptr || division.type.empty()) return false;
  const std::string_view is_valid = check->operands[0].value;
  const std::string_view divisor = division.operands[1].value;
  const std::string place = division.location.empty() ? "" : fmt::format(", !dbg {}", division.location);
  module.insert_before(*check, fmt::format("  %ascsim.is_constant.{0} = call i1 @llvm.is.constant.{1}({1} {2})\n"
                                           "  %ascsim.goes_on.{0} = or i1 {3}, %ascsim.is_constant.{0}\n",
                                           at, division.type, divisor, is_valid));
  module.replace(is_valid, fmt::format("%ascsim.goes_on.{}", at));
  module.replace(division, fmt::format("  %ascsim.is_zero.{0} = select i1 {3}, i1 false, i1 %ascsim.is_constant.{0}\n"
                                       "  %ascsim.divisor.{0} = select i1 %ascsim.is_zero.{0}, {1} 1, {1} {2}\n"
                                       "  %ascsim.quotient.{0} = {5} {1} {6}, %ascsim.divisor.{0}{4}\n"
                                       "  {7} = call {1} @ascsim.quotient_or_report.{1}({1} %ascsim.quotient.{0}, "
                                       "i1 %ascsim.is_zero.{0}){4}\n",
                                       at, division.type, divisor, is_valid, place, division.opcode,
                                       division.operands[0].value, division.result));
  return true;
}

void declare_tied_checks(ir::Module& module, const std::set<std::string_view>& types) {
  if (!types.empty()) module.append(kZeroDivisor);
  for (const std::string_view type : types) {
    module.append(fmt::format(kQuotientOrReport, type));
    if (!module.declares(fmt::format("@llvm.is.constant.{}", type)))
      module.append(fmt::format("declare i1 @llvm.is.constant.{0}({0})\n", type));
  }
}

}  // namespace

void defer_division_checks(ir::Module& module, const DeviceCode& code) {
  std::set<const ir::Function*> done;
  const std::set<const ir::Function*> in_constructors = run_by_constructors_of_zero(code);
  std::set<std::string_view> tied_types;
  bool has_deferred = false;
  for (const DeviceFunction* function : code.functions()) {
    const ir::Function& body = *function->code;
    if (!done.insert(&body).second) continue;
    for (size_t at = 0; at < body.body.size(); ++at) {
      if (!is_division(body.body[at])) continue;
      if (defer_check(module, body, at)) {
        has_deferred = true;
      } else if (in_constructors.contains(&body) && tie_check_to_quotient(module, body, at)) {
        tied_types.insert(body.body[at].type);
      }
    }
  }
  if (has_deferred) module.append(kDivisorCheck);
  declare_tied_checks(module, tied_types);
}

}  // namespace ascsim::tool
