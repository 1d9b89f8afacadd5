#include "compile/language/polling_loops.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>

namespace ascsim::tool {
namespace {

using Stretch = std::span<const ir::Instruction>;

bool holds(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

// The variable that an address lies in. Empty behind a pointer or a reference.
std::string_view variable_at(const ir::Function& function, std::string_view address) {
  const ir::Instruction* source = function.definition_of(address);
  if (source == nullptr) return "";
  if (source->opcode == "bitcast") return variable_at(function, source->operands[0].value);
  if (source->opcode == "getelementptr") return variable_at(function, source->operands[1].value);
  return source->opcode == "alloca" ? address : "";
}

// A loop polls if it copies the same bytes of GM each time, reads a scalar, and counts nothing: then only what it reads
// can end it.
class LoopReader {
 public:
  explicit LoopReader(const DeviceCode& code) : code_(code) {}

  // The call in the loop that leads to its copy, if it polls.
  const ir::Instruction* poll_in(const ir::Function& function, Stretch loop) {
    const ir::Instruction* copy = read(function, loop, 0);
    return is_steady_ && copies_ == 1 && reads_scalar_ ? copy : nullptr;
  }

 private:
  static constexpr int kDeepestCall = 4;

  // The values and variables that may differ from one turn of the loop to the next.
  using Varying = std::set<std::string_view>;

  const ir::Instruction* read(const ir::Function& function, Stretch stretch, int depth) {
    // A variable from outside keeps what the turn before has left.
    Varying carried;
    for (const ir::Instruction& each : Stretch(function.body.data(), stretch.data())) {
      if (each.opcode == "declare") carried.insert(each.operands[0].value);
    }
    Varying varying;
    for (const ir::Instruction& each : stretch) {
      const std::string_view variable = variable_at(function, written_by(each));
      if (carried.contains(variable)) varying.insert(variable);
    }
    const Varying updated = varying;
    Varying from_before = updated;
    const ir::Instruction* copy = nullptr;
    for (const ir::Instruction& each : stretch) {
      const bool varies = spread(function, each, varying);
      const bool is_from_before = spread(function, each, from_before);
      if (const std::string_view address = written_by(each); !address.empty()) {
        const std::string_view variable = variable_at(function, address);
        if (variable.empty() || (is_from_before && updated.contains(variable))) is_steady_ = false;
      }
      if (each.opcode != "call" && each.opcode != "load") continue;
      const Effects effects = effects_of(each, depth);
      if (effects.addresses_gm && (varies || is_passed(function, each, varying))) is_steady_ = false;
      if (effects.copies) copy = &each;
      if (effects.reads_scalar) varying.insert(each.result);
    }
    return copy;
  }

  static std::string_view written_by(const ir::Instruction& each) {
    if (each.opcode == "store") return each.operands[1].value;
    return each.callee.starts_with("@llvm.memcpy.") ? each.operands[0].value : "";
  }

  static bool is_passed(const ir::Function& function, const ir::Instruction& call, const Varying& varying) {
    return std::any_of(call.operands.begin(), call.operands.end(),
                       [&](const ir::Operand& each) { return varying.contains(variable_at(function, each.value)); });
  }

  // Returns whether the instruction takes a varying value. A store of any other makes its variable steady.
  static bool spread(const ir::Function& function, const ir::Instruction& each, Varying& varying) {
    if (each.opcode == "store") {
      const bool varies = varying.contains(each.operands[0].value);
      const std::string_view variable = variable_at(function, each.operands[1].value);
      if (varies && !variable.empty()) varying.insert(variable);
      if (!varies && variable == each.operands[1].value) varying.erase(variable);
      return varies;
    }
    const bool varies = std::any_of(each.operands.begin(), each.operands.end(),
                                    [&](const ir::Operand& operand) { return varying.contains(operand.value); });
    if (varies && !each.result.empty()) varying.insert(each.result);
    return varies;
  }

  struct Effects {
    bool copies = false;
    bool reads_scalar = false;
    bool addresses_gm = false;
  };

  Effects effects_of(const ir::Instruction& each, int depth) {
    if (each.opcode == "load") {
      const bool is_volatile = holds(each.text, "load volatile");
      reads_scalar_ = reads_scalar_ || is_volatile;
      return {.reads_scalar = is_volatile};
    }
    const DeviceFunction* callee = code_.callee_of(each);
    if (callee == nullptr) return {};
    if (callee->is_api) return effects_of_api(*callee);
    const int copies_before = copies_;
    is_steady_ = is_steady_ && depth < kDeepestCall;
    if (is_steady_) read(*callee->code, callee->code->body, depth + 1);
    return {copies_ > copies_before, callee->code->returns_value, copies_ > copies_before};
  }

  Effects effects_of_api(const DeviceFunction& callee) {
    const std::string_view name = callee.bare_name();
    const size_t global = callee.symbol.find("12GlobalTensorI");
    const bool has_global = global != std::string_view::npos;
    const bool is_element = name == "GetValue" || name == "operator()";
    const bool copies = (name.starts_with("DataCopy") && has_global && callee.symbol.find("11LocalTensorI") < global) ||
                        name.starts_with("copy_gm_to_ubuf") || name.starts_with("asc_copy_gm2ub");
    const bool only_addresses = name == "operator[]" || name == "GetPhyAddr" || name.starts_with("DataCache");
    if ((has_global && !copies && !only_addresses) || name.starts_with("Iterate")) is_steady_ = false;
    copies_ += copies ? 1 : 0;
    reads_scalar_ = reads_scalar_ || is_element;
    return {copies, is_element, copies || has_global};
  }

  const DeviceCode& code_;
  bool is_steady_ = true;
  bool reads_scalar_ = false;
  int copies_ = 0;
};

// From each loop's first instruction to the last branch that goes back there.
std::map<size_t, size_t> loops_of(const ir::Function& function) {
  std::map<size_t, size_t> loops;
  const std::span<const ir::Instruction> body = function.body;
  for (size_t at = 0; at < body.size(); ++at) {
    if (body[at].opcode != "br" || !holds(body[at].text, "!llvm.loop")) continue;
    const std::string_view before(body.front().text.data(), body[at].text.data());
    for (const ir::Operand& target : body[at].operands) {
      const size_t label =
          target.type == "label" ? before.rfind(fmt::format("\n{}:", target.value.substr(1))) : before.npos;
      if (label == std::string_view::npos) continue;
      const auto first = std::partition_point(body.begin(), body.end(), [&](const ir::Instruction& each) {
        return each.text.data() < before.data() + label;
      });
      loops[first - body.begin()] = at + 1;
    }
  }
  return loops;
}

}  // namespace

void mark_polling_loops(ir::Module& module, const DeviceCode& code) {
  std::set<const ir::Instruction*> polls;
  for (const DeviceFunction* function : code.functions()) {
    if (function->in_vector_function || function->in_simt_kernel) continue;
    const Stretch body = function->code->body;
    for (const auto& [begin, end] : loops_of(*function->code)) {
      polls.insert(LoopReader(code).poll_in(*function->code, body.subspan(begin, end - begin)));
    }
  }
  polls.erase(nullptr);
  for (const ir::Instruction* poll : polls) module.insert_before(*poll, "  call void @ascsim_expect_poll()\n");
  if (!polls.empty()) module.append("declare void @ascsim_expect_poll() inaccessiblememonly nounwind nonlazybind\n");
}

}  // namespace ascsim::tool
