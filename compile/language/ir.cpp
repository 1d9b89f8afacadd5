#include "compile/language/ir.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace ascsim::tool::ir {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

template <class Number>
Number number_in(std::string_view text, int base = 10) {
  Number number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, base);
  return number;
}

std::string_view trimmed(std::string_view text) {
  const size_t begin = text.find_first_not_of(" \n");
  return begin == kNowhere ? "" : text.substr(begin, text.find_last_not_of(" \n") + 1 - begin);
}

// The first of `stops` outside quotes and brackets; or a closing bracket that has no partner; or the end.
size_t find_outside(std::string_view text, std::string_view stops) {
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (depth == 0 && stops.find(c) != kNowhere) return at;
    if (c == '"') at = std::min(text.find('"', at + 1), text.size());
    if (c == '(' || c == '[' || c == '{' || c == '<') ++depth;
    if ((c == ')' || c == ']' || c == '}' || c == '>') && --depth < 0) return at;
  }
  return text.size();
}

// Up to the end of the text, or of the brackets that it starts in.
std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (;;) {
    const size_t end = find_outside(text, {&separator, 1});
    if (const std::string_view part = trimmed(text.substr(0, end)); !part.empty()) parts.push_back(part);
    if (end == text.size() || text[end] != separator) return parts;
    text.remove_prefix(end + 1);
  }
}

std::string_view name_at(std::string_view text) {
  return text.substr(0, text.substr(1).starts_with('"') ? text.find('"', 2) + 1 : text.find_first_of(" ,()\n"));
}

std::string_view name_after(std::string_view text, std::string_view label) {
  const size_t at = text.rfind(label);
  return at == kNowhere ? "" : name_at(text.substr(at + label.size()));
}

bool is_flag(std::string_view word) {
  constexpr std::string_view kFlags[] = {"inbounds", "nuw",  "nsw",      "nusw",    "exact",
                                         "disjoint", "nneg", "volatile", "metadata"};
  return std::find(std::begin(kFlags), std::end(kFlags), word) != std::end(kFlags);
}

Operand operand_in(std::string_view text) {
  const std::vector<std::string_view> words = split(text, ' ');
  const auto type = std::find_if_not(words.begin(), words.end(), is_flag);
  return type == words.end() ? Operand{} : Operand{*type, words.back()};
}

std::vector<Operand> operands_in(std::string_view text) {
  std::vector<Operand> operands;
  for (const std::string_view part : split(text, ',')) {
    if (!part.starts_with("align ")) operands.push_back(operand_in(part));
  }
  return operands;
}

// `noundef i32 @f(i32 %1) #2`, whose type may come with those of the parameters.
void read_call(Instruction& call, std::string_view rest) {
  call.opcode = "call";
  for (const std::string_view word : split(rest, ' ')) {
    if (bits_of(word) != 0) call.type = word;
    if (!word.starts_with('@') && !word.starts_with('%')) continue;
    const std::string_view name = name_at(word);
    if (!word.substr(name.size()).starts_with('(')) continue;
    if (name.starts_with('@')) call.callee = name;
    call.operands = operands_in(word.substr(name.size() + 1));
    break;
  }
  if (call.callee == "@llvm.dbg.declare") call.opcode = "declare";
}

void read_operands(Instruction& instruction, std::string_view rest) {
  rest = rest.substr(0, rest.find(", !"));
  const std::string_view opcode = instruction.opcode;
  if (opcode == "icmp" || opcode == "fcmp") rest = rest.substr(rest.find(' ') + 1);
  if (opcode == "phi") {
    instruction.type = operand_in(rest).type;
    for (const std::string_view pair : split(rest, ',')) {
      instruction.operands.push_back({instruction.type, name_after(pair, "[ ")});
    }
    return;
  }
  const std::vector<std::string_view> words = split(rest, ' ');
  if (words.size() > 3 && words[words.size() - 2] == "to") {
    instruction.type = words.back();
    instruction.operands = {operand_in(rest.substr(0, rest.rfind(" to ")))};
    return;
  }
  std::vector<Operand>& operands = instruction.operands = operands_in(rest);
  if (operands.empty()) return;
  // Only the first operand of arithmetic states its type.
  if (operands.size() == 2 && operands[1].type == operands[1].value) operands[1].type = operands[0].type;
  if (opcode.ends_with("cmp")) {
    instruction.type = "i1";
  } else if (opcode != "alloca" && opcode != "getelementptr") {
    instruction.type = operands[opcode == "select" ? 1 : 0].type;
  }
}

Instruction read_instruction(std::string_view text) {
  Instruction instruction{.text = text, .location = name_after(text, "!dbg ")};
  instruction.is_of_sanitizer = text.find("!nosanitize") != kNowhere;
  std::string_view rest = trimmed(text);
  // Since clang 19, a declaration is no call.
  if (constexpr std::string_view kRecord = "#dbg_declare("; rest.starts_with(kRecord)) {
    instruction.opcode = "declare";
    instruction.operands = operands_in(rest.substr(kRecord.size()));
    instruction.location = instruction.operands.back().value;
    return instruction;
  }
  if (rest.starts_with('%')) {
    instruction.result = name_at(rest);
    rest.remove_prefix(instruction.result.size() + std::string_view(" = ").size());
  }
  instruction.opcode = name_at(rest);
  rest = trimmed(rest.substr(instruction.opcode.size()));
  if (instruction.opcode == "call" || instruction.opcode == "invoke") {
    read_call(instruction, rest);
  } else {
    read_operands(instruction, rest);
  }
  return instruction;
}

bool starts_instruction(std::string_view line) {
  return line.starts_with("    #dbg_") ||
         (line.size() > 2 && line.starts_with("  ") && line[2] != ' ' && line[2] != ']');
}

Function read_function(std::string_view symbol, std::string_view text) {
  const std::string_view head = text.substr(0, text.find('\n'));
  const size_t name = head.find(symbol);
  Function function{symbol, name_after(head, "!dbg "), !head.substr(0, name).ends_with(" void "),
                    operands_in(head.substr(name + symbol.size() + 1))};
  for (size_t at = head.size() + 1; at < text.size();) {
    size_t end = text.find('\n', at) + 1;
    if (starts_instruction(text.substr(at))) {
      while (text.substr(end).starts_with(' ') && !starts_instruction(text.substr(end))) end = text.find('\n', end) + 1;
      function.body.push_back(read_instruction(text.substr(at, end - at)));
      if (!function.body.back().result.empty())
        function.definitions[function.body.back().result] = function.body.size() - 1;
    } else if (const size_t colon = text.substr(at, end - at).find(':'); colon != kNowhere) {
      function.labels[text.substr(at, colon)] = function.body.size();
    }
    at = end;
  }
  return function;
}

// The IR spells an odd byte as a backslash and two hexadecimal digits.
std::string unescaped(std::string_view text) {
  std::string bytes;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\\' || text.substr(at).starts_with("\\\\")) {
      bytes += text[at];
      at += text[at] == '\\' ? 1 : 0;
    } else {
      bytes += static_cast<char>(number_in<int>(text.substr(at + 1, 2), 16));
      at += 2;
    }
  }
  return bytes;
}

}  // namespace

const Instruction* Function::definition_of(std::string_view value) const {
  const auto found = definitions.find(value);
  return found == definitions.end() ? nullptr : &body[found->second];
}

std::vector<size_t> Function::successors_of(size_t at) const {
  constexpr std::string_view kTarget = "label %";
  const std::string_view text = body[at].text;
  std::vector<size_t> next;
  for (size_t target = text.find(kTarget); target != kNowhere; target = text.find(kTarget, target + 1)) {
    const auto found = labels.find(name_at(text.substr(target + kTarget.size())));
    if (found != labels.end()) next.push_back(found->second);
  }
  const std::string_view opcode = body[at].opcode;
  if (next.empty() && opcode != "ret" && opcode != "unreachable" && opcode != "resume") next.push_back(at + 1);
  return next;
}

Module::Module(std::string_view text) : text_(text) {
  for (size_t at = 0; at < text.size();) {
    const bool is_function = text.substr(at).starts_with("define ");
    const size_t end = std::min(text.find(is_function ? "\n}\n" : "\n", at), text.size() - 1) + 1;
    const std::string_view line = text.substr(at, end - at);
    at = end;
    if (is_function || line.starts_with("declare ")) {
      const std::string_view symbol = name_at(line.substr(find_outside(line, "@")));
      lines_[symbol] = line;
      if (is_function) symbols_.push_back(symbol);
    } else if (line.starts_with('@') || line.starts_with('%')) {
      lines_[name_at(line)] = line;
    } else if (line.starts_with('!') && line[1] >= '0' && line[1] <= '9') {
      const auto id = number_in<size_t>(line.substr(1));
      if (id >= nodes_.size()) nodes_.resize(id + 1);
      nodes_[id] = line;
      if (line.substr(line.find('=')).starts_with("= !DITemplateTypeParameter"))
        type_parameters_.push_back(name_at(line));
    }
  }
}

std::string_view Module::line_of(std::string_view name) const {
  const auto found = lines_.find(name);
  return found == lines_.end() ? "" : found->second;
}

const Function* Module::function(std::string_view symbol) const {
  if (const auto known = functions_.find(symbol); known != functions_.end()) return &known->second;
  const std::string_view text = line_of(symbol);
  // One constructor may stand for another.
  if (text.starts_with('@') && text.find(" alias ") != kNowhere) return function(name_at(text.substr(text.rfind('@'))));
  if (!text.starts_with("define ")) return nullptr;
  return &functions_.emplace(symbol, read_function(symbol, text)).first->second;
}

std::string_view Module::subprogram_of(std::string_view symbol) const {
  const std::string_view text = line_of(symbol);
  return name_after(text.substr(0, text.find('\n')), "!dbg ");
}

Global Module::global(std::string_view symbol) const {
  const std::string_view text = line_of(symbol);
  if (!text.starts_with('@')) return {};
  return {field(name_after(text, "!dbg "), "var"), text.find(" global ") < text.find(" constant "),
          text.find(", section \"") != kNowhere};
}

std::pair<std::vector<std::string_view>, uint64_t> Module::parts_of(std::string_view type) const {
  if (type.starts_with('[') && type.ends_with(']')) {
    const size_t element = type.find(" x ") + 3;
    return {{type.substr(element, type.size() - element - 1)}, number_in<uint64_t>(type.substr(1))};
  }
  const std::string_view text = line_of(type);
  const size_t brace = text.find('{', type.size());
  if (!text.starts_with('%') || brace == kNowhere) return {};
  return {split(text.substr(brace + 1), ','), 1};
}

std::string_view Module::type_of_member(std::string_view type, size_t index) const {
  const std::vector<std::string_view> members = parts_of(type).first;
  if (index >= members.size()) return "";
  return members[index].starts_with("%union.") ? type_of_member(members[index], 0) : members[index];
}

std::string_view Module::field(std::string_view node, std::string_view name) const {
  if (!node.starts_with('!')) return "";
  const auto id = number_in<size_t>(node.substr(1));
  if (id >= nodes_.size()) return "";
  const std::string_view text = nodes_[id];
  for (size_t at = text.find(name); at != kNowhere; at = text.find(name, at + 1)) {
    if ((text[at - 1] != '(' && text[at - 1] != ' ') || !text.substr(at + name.size()).starts_with(": ")) continue;
    const std::string_view value = text.substr(at + name.size() + 2);
    if (value.starts_with('"')) return value.substr(1, value.find('"', 1) - 1);
    return value.substr(0, value.find_first_of(",)"));
  }
  return "";
}

Place Module::place_of(std::string_view node) const {
  std::string_view scope = node;
  while (!scope.empty() && field(scope, "file").empty()) scope = field(scope, "scope");
  return {unescaped(field(field(scope, "file"), "filename")), number_in<int>(field(node, "line")),
          number_in<int>(field(node, "column"))};
}

std::string_view Module::type_of(std::string_view variable) const {
  const auto only_names = [](std::string_view tag) {
    return tag == "DW_TAG_typedef" || tag == "DW_TAG_const_type" || tag == "DW_TAG_volatile_type";
  };
  std::string_view type = field(variable, "type");
  while (only_names(field(type, "tag"))) type = field(type, "baseType");
  return type;
}

bool Module::is_const(std::string_view variable) const {
  for (std::string_view type = field(variable, "type");; type = field(type, "baseType")) {
    const std::string_view tag = field(type, "tag");
    if (tag == "DW_TAG_typedef" || tag == "DW_TAG_array_type" || tag == "DW_TAG_volatile_type") continue;
    return tag == "DW_TAG_const_type" || tag == "DW_TAG_reference_type";
  }
}

bool Module::binds(std::string_view parameter, std::string_view type) const {
  return !parameter.empty() &&
         std::any_of(type_parameters_.begin(), type_parameters_.end(), [&](std::string_view node) {
           return field(node, "name") == parameter && field(type_of(node), "name").starts_with(type);
         });
}

void Module::insert_before(const Instruction& instruction, std::string_view lines) {
  additions_[instruction.text.data() - text_.data()] += lines;
}

// It may define what is inserted before the next instruction, so it goes in ahead of that.
void Module::insert_after(const Instruction& instruction, std::string_view lines) {
  std::string& added = additions_[instruction.text.data() + instruction.text.size() - 1 - text_.data()];
  added += '\n';
  added += lines.substr(0, lines.size() - 1);
}

void Module::replace(std::string_view part, std::string_view text) {
  const size_t at = part.data() - text_.data();
  additions_[at] = text;
  removals_[at] = part.size();
}

std::string Module::edited() const {
  std::string text;
  size_t copied = 0;
  for (const auto& [at, lines] : additions_) {
    text.append(text_.substr(copied, at - copied)).append(lines);
    const auto removed = removals_.find(at);
    copied = at + (removed == removals_.end() ? 0 : removed->second);
  }
  return text.append(text_.substr(copied));
}

int bits_of(std::string_view type) {
  if (type == "float") return 32;
  if (type == "double") return 64;
  return type.starts_with('i') && !type.ends_with('*') ? number_in<int>(type.substr(1)) : 0;
}

bool is_library_type(std::string_view type) {
  const std::string_view name = type.substr(type.find('.') + 1);
  return name.starts_with("AscendC::") || name.starts_with("ascsim::") || name.starts_with("std::");
}

std::vector<std::string_view> symbols_in(const Instruction& instruction) {
  std::vector<std::string_view> symbols;
  const std::string_view text = instruction.text;
  for (size_t at = text.find('@'); at != kNowhere; at = text.find('@', at + symbols.back().size())) {
    symbols.push_back(name_at(text.substr(at)));
  }
  return symbols;
}

}  // namespace ascsim::tool::ir
