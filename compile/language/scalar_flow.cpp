#include "compile/language/scalar_flow.h"

#include <algorithm>
#include <iterator>

#include "source/source.h"

namespace ascsim::tool {
namespace {

bool is_number(const ir::Operand& operand) {
  const int bits = ir::bits_of(operand.type);
  return bits >= 8 && bits <= 64 && operand.type != "double" && !operand.is_constant();
}

void link(ScalarFlow::Node& from, std::vector<ScalarFlow::Node*>& edges, ScalarFlow::Node& to) {
  edges.push_back(&to);
  to.sources.push_back(&from);
}

void add_leaves(const ir::Function& function, const ir::Operand& expression, std::vector<ir::Operand>& leaves) {
  if (!is_number(expression)) return;
  const ir::Instruction* definition = function.definition_of(expression.value);
  const bool is_computed = definition != nullptr && is_arithmetic(*definition);
  if (is_computed) {
    for (const ir::Operand& operand : definition->operands) add_leaves(function, operand, leaves);
  }
  if (!is_computed || is_narrowing(*definition)) leaves.push_back(expression);
}

}  // namespace

bool is_arithmetic(const ir::Instruction& instruction) {
  constexpr std::string_view kOpcodes[] = {"add",   "sub",  "mul",  "udiv", "sdiv", "shl",    "zext",   "sext",
                                           "trunc", "fadd", "fsub", "fmul", "fdiv", "sitofp", "uitofp", "fptosi"};
  return is_number({instruction.type, instruction.result}) && !instruction.is_of_sanitizer &&
         std::find(std::begin(kOpcodes), std::end(kOpcodes), instruction.opcode) != std::end(kOpcodes);
}

bool is_narrowing(const ir::Instruction& instruction) {
  return instruction.opcode == "trunc" && is_arithmetic(instruction) && is_number(instruction.operands[0]);
}

std::vector<ir::Operand> leaves_of(const ir::Function& function, const ir::Operand& expression) {
  std::vector<ir::Operand> leaves;
  add_leaves(function, expression, leaves);
  return leaves;
}

// Padding is a value, and may be anything.
bool is_parameter_struct(std::string_view type) {
  return type.starts_with("%\"struct.AscendC::") && type.ends_with("Params\"") &&
         type.find("Pad") == std::string_view::npos;
}

ScalarFlow::ScalarFlow(const ir::Module& module, const DeviceCode& code) : module_(module), code_(code) {
  for (const DeviceFunction* function : code.functions()) read_function(*function->code);
  spread(seeds_);
}

ScalarFlow::Node& ScalarFlow::node(std::string_view owner, std::string_view name) {
  Node& node = nodes_[{owner, name}];
  if (node.number == 0) node.number = nodes_.size();
  return node;
}

ScalarFlow::Node& ScalarFlow::member(std::string_view type, size_t index) {
  const auto [entry, is_new] = members_.try_emplace({type, index});
  if (is_new && !ir::is_library_type(type)) {
    entry->second.may_be_undefined = true;
    seeds_.push_back(&entry->second);
  }
  return entry->second;
}

// The elements of an array share its node. Null behind a pointer or a reference.
ScalarFlow::Node* ScalarFlow::memory_at(const ir::Function& function, std::string_view pointer) {
  const ir::Instruction* definition = function.definition_of(pointer);
  if (definition == nullptr) return nullptr;
  if (definition->opcode == "alloca") return &value(function, pointer);
  if (definition->opcode == "bitcast") return memory_at(function, definition->operands[0].value);
  if (definition->opcode != "getelementptr") return nullptr;
  const std::vector<ir::Operand>& operands = definition->operands;
  if (operands.size() != 4 || !operands[0].type.starts_with('%')) return memory_at(function, operands[1].value);
  return &member(operands[0].type, rewrite::whole_literal(operands[3].value).value_or(0));
}

bool ScalarFlow::starts_undefined(const ir::Function& function, const ir::Instruction& declaration) const {
  const std::string_view storage = declaration.operands[0].value;
  const ir::Instruction* allocation = function.definition_of(storage);
  if (allocation == nullptr || allocation->opcode != "alloca") return false;
  if (!module_.field(declaration.operands[1].value, "arg").empty()) return false;
  if (module_.is_const(declaration.operands[1].value)) return false;
  const auto is_stored_to = [&](const ir::Instruction& each) {
    return each.opcode == "store" && each.operands[1].value == storage;
  };
  const ir::Instruction* end = function.body.data() + function.body.size();
  const ir::Instruction* store = std::find_if(&declaration, end, is_stored_to);
  // An initialiser is placed at the variable's name.
  return store == end || module_.place_of(store->location) != module_.place_of(declaration.location);
}

void ScalarFlow::read_function(const ir::Function& function) {
  if (!read_.insert(&function).second) return;
  for (const ir::Instruction& instruction : function.body) read_instruction(function, instruction);
}

void ScalarFlow::copy(const ir::Function& function, const ir::Operand& from, Node* to) {
  if (to == nullptr || !is_number(from)) return;
  Node& source = value(function, from.value);
  link(source, source.copies, *to);
  const ir::Instruction* definition = function.definition_of(from.value);
  if (definition == nullptr || !is_arithmetic(*definition) || source.copies.size() > 1) return;
  for (const ir::Operand& leaf : leaves_of(function, from)) {
    if (Node& input = value(function, leaf.value); &input != &source) link(input, input.results, source);
  }
}

void ScalarFlow::read_instruction(const ir::Function& function, const ir::Instruction& instruction) {
  const std::vector<ir::Operand>& operands = instruction.operands;
  if (instruction.opcode == "store") {
    copy(function, operands[0], memory_at(function, operands[1].value));
  } else if (instruction.opcode == "load" && is_number({instruction.type, instruction.result})) {
    Node* memory = memory_at(function, operands[1].value);
    if (memory != nullptr) link(*memory, memory->copies, value(function, instruction.result));
  } else if (instruction.opcode == "phi") {
    for (const ir::Operand& operand : operands) copy(function, operand, &value(function, instruction.result));
  } else if (instruction.opcode == "ret") {
    copy(function, operands[0], &value(function, "result"));
  } else if (instruction.opcode == "call") {
    read_call(function, instruction);
  } else if (instruction.opcode == "declare" && starts_undefined(function, instruction)) {
    seeds_.push_back(&value(function, operands[0].value));
    seeds_.back()->may_be_undefined = true;
  } else if (is_narrowing(instruction)) {
    seeds_.push_back(&value(function, instruction.result));
    seeds_.back()->sites.insert(seeds_.back()->number);
  }
}

void ScalarFlow::read_call(const ir::Function& function, const ir::Instruction& call) {
  const DeviceFunction* callee = code_.callee_of(call);
  if (callee == nullptr || callee->is_host_function()) return;
  if (!callee->is_users && !(callee->is_api && callee->name.ends_with("Params"))) return;
  const ir::Function& code = *callee->code;
  read_function(code);
  for (size_t i = 0; i < std::min(call.operands.size(), code.parameters.size()); ++i) {
    copy(function, call.operands[i], &value(code, code.parameters[i].value));
  }
  if (!is_number({call.type, call.result})) return;
  Node& result = value(code, "result");
  link(result, result.copies, value(function, call.result));
}

void ScalarFlow::spread(std::vector<Node*> changed) {
  while (!changed.empty()) {
    const Node& from = *changed.back();
    changed.pop_back();
    for (Node* to : from.copies) {
      const auto before = std::pair(to->may_be_undefined, to->sites.size());
      to->may_be_undefined |= from.may_be_undefined;
      if (to != &from) to->sites.insert(from.sites.begin(), from.sites.end());
      if (before != std::pair(to->may_be_undefined, to->sites.size())) changed.push_back(to);
    }
    for (Node* to : from.results) {
      if (to->sites.insert(to->number).second) changed.push_back(to);
    }
  }
}

void ScalarFlow::need(Node& node) {
  for (std::vector<Node*> ahead{&node}; !ahead.empty();) {
    Node& next = *ahead.back();
    ahead.pop_back();
    if (next.is_suspect() && !std::exchange(next.is_needed, true)) {
      ahead.insert(ahead.end(), next.sources.begin(), next.sources.end());
    }
  }
}

}  // namespace ascsim::tool
