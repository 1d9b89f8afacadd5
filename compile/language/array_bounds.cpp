#include "compile/language/array_bounds.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "source/source.h"

namespace ascsim::tool {
namespace {

class ArrayOrigins {
 public:
  ArrayOrigins(const ir::Module& module, const QualifiedSource& source, const DeviceCode& code) : module_(module) {
    for (const DeviceFunction* function : code.functions()) {
      if (function->qualifiers.is_device_only()) callers_[function->code->symbol];
    }
    for (const std::string_view symbol : module.symbols()) {
      if (!source.is_users(module.place_of(module.subprogram_of(symbol)).file)) continue;
      const ir::Function& function = *module.function(symbol);
      for (const ir::Instruction& each : function.body) read(function, each);
    }
  }

  // The most elements that the pointer can lead to. 0 if it may be anything but the start of an array of them.
  uint64_t length_at(const ir::Function& function, std::string_view pointer, std::string_view element, int depth = 0) {
    constexpr int kDeepest = 8;
    if (depth > kDeepest) return 0;
    const ir::Instruction* source = function.definition_of(pointer);
    if (source == nullptr) return length_passed(function, pointer, element, depth);
    const std::vector<ir::Operand>& operands = source->operands;
    if (source->opcode == "load") {
      const std::string_view stored = only_value_of(function, operands[1].value);
      return stored.empty() ? 0 : length_at(function, stored, element, depth + 1);
    }
    const bool is_start = source->opcode == "getelementptr" && operands.size() == 4 && operands[2].value == "0" &&
                          operands[3].value == "0" && operands[0].type.starts_with('[');
    if (!is_start || !is_variable(function, operands[1].value)) return 0;
    const auto [elements, count] = module_.parts_of(operands[0].type);
    return elements.front() == element ? count : 0;
  }

 private:
  using Value = std::pair<const ir::Function*, std::string_view>;

  void read(const ir::Function& function, const ir::Instruction& each) {
    for (const std::string_view symbol : ir::symbols_in(each)) {
      if (symbol != each.callee) callers_.erase(symbol);
    }
    if (const auto called = callers_.find(each.callee); called != callers_.end())
      called->second.emplace_back(&function, &each);
    if (each.opcode == "load" || each.opcode == "declare" || each.callee.starts_with("@llvm.lifetime.")) return;
    for (size_t i = 0; i < each.operands.size(); ++i) {
      const std::string_view operand = each.operands[i].value;
      if (!is_variable(function, operand)) continue;
      if (each.opcode == "bitcast" && (&each + 1)->callee.starts_with("@llvm.lifetime.")) continue;
      const bool is_assigned = each.opcode == "store" && i == 1;
      const auto [entry, is_new] = values_.try_emplace({&function, operand}, is_assigned ? each.operands[0].value : "");
      if (!is_new) entry->second = "";
    }
  }

  static bool is_variable(const ir::Function& function, std::string_view storage) {
    const ir::Instruction* source = function.definition_of(storage);
    return source != nullptr && source->opcode == "alloca";
  }

  std::string_view only_value_of(const ir::Function& function, std::string_view storage) const {
    const auto found = values_.find({&function, storage});
    return found == values_.end() ? "" : found->second;
  }

  uint64_t length_passed(const ir::Function& function, std::string_view parameter, std::string_view element,
                         int depth) {
    const auto is_it = [&](const ir::Operand& each) { return each.value == parameter; };
    const size_t index =
        std::find_if(function.parameters.begin(), function.parameters.end(), is_it) - function.parameters.begin();
    const auto calls = callers_.find(function.symbol);
    if (index == function.parameters.size() || calls == callers_.end()) return 0;
    uint64_t most = 0;
    for (const auto& [caller, call] : calls->second) {
      const uint64_t length =
          index < call->operands.size() ? length_at(*caller, call->operands[index].value, element, depth + 1) : 0;
      if (length == 0) return 0;
      most = std::max(most, length);
    }
    return most;
  }

  const ir::Module& module_;
  // Of the functions whose calls are all known.
  std::map<std::string_view, std::vector<std::pair<const ir::Function*, const ir::Instruction*>>> callers_;
  // What each variable holds, if it is assigned once and its address is never taken.
  std::map<Value, std::string_view> values_;
};

}  // namespace

void check_array_pointers(ir::Module& module, const QualifiedSource& source, const DeviceCode& code) {
  ArrayOrigins origins(module, source, code);
  bool has_checks = false;
  for (const DeviceFunction* function : code.functions()) {
    if (function->in_vector_function || function->in_simt_kernel) continue;
    for (const ir::Instruction& access : function->code->body) {
      if (access.opcode != "load" && access.opcode != "store") continue;
      const ir::Instruction* address = function->code->definition_of(access.operands[1].value);
      if (address == nullptr || address->opcode != "getelementptr" || address->operands.size() != 3) continue;
      const ir::Operand& index = address->operands[2];
      const uint64_t length = origins.length_at(*function->code, address->operands[1].value, address->operands[0].type);
      if (length == 0 || index.type != "i64" || rewrite::whole_literal(index.value).value_or(length) < length) continue;
      module.insert_before(
          access,
          fmt::format("  call void @ascsim_check_index(i64 {}, i64 {}) nomerge \"call-inline-cost\"=\"0\"{}{}\n",
                      index.value, length, access.location.empty() ? "" : ", !dbg ", access.location));
      has_checks = true;
    }
  }
  if (has_checks)
    module.append("declare void @ascsim_check_index(i64, i64) inaccessiblememonly nounwind nonlazybind\n");
}

}  // namespace ascsim::tool
