#include "compile/language/ir_parts.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace ascsim::tool::ir {
namespace {

bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.' || c == '$' || c == '-';
}

// It starts with `@`, `#` or `!`.
std::string_view leading_name(std::string_view text) {
  if (text.substr(1).starts_with('"')) return text.substr(0, text.find('"', 2) + 1);
  return text.substr(0, std::find_if_not(text.begin() + 1, text.end(), is_name_character) - text.begin());
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
  text.remove_prefix(line.size());
  return line;
}

std::string_view linkage_at(std::string_view text) {
  for (const std::string_view linkage : {"internal", "private", "linkonce_odr", "linkonce", "weak_odr", "weak",
                                         "available_externally", "extern_weak", "appending"}) {
    if (text.starts_with(linkage) && text.substr(linkage.size()).starts_with(' ')) return linkage;
  }
  return "";
}

std::string_view first_symbol_in(std::string_view line) {
  std::string_view first;
  visit_names(line, [&](std::string_view name, std::string_view /*line*/) {
    if (first.empty() && name.starts_with('@')) first = name;
  });
  return first;
}

// Such as `, !dbg !12`.
void erase_attachment(std::string& line, std::string_view label) {
  const size_t at = line.rfind(label);
  if (at == std::string::npos) return;
  const size_t begin = at > 0 && line[at - 1] == ',' ? at - 1 : at;
  line.erase(begin, line.find_first_not_of("0123456789", at + label.size()) - begin);
}

}  // namespace

std::vector<Part> parts_of(std::string_view module) {
  std::vector<Part> parts;
  while (!module.empty()) {
    const std::string_view rest = module;
    const std::string_view line = take_line(module);
    const std::string_view after_keyword = line.substr(line.find(' ') + 1);
    if (line.starts_with("define ")) {
      const std::string_view text = rest.substr(0, rest.find("\n}\n") + 3);
      module = rest.substr(text.size());
      parts.push_back({Part::Kind::Function, text, first_symbol_in(line), linkage_at(after_keyword)});
    } else if (line.starts_with("declare ")) {
      parts.push_back({Part::Kind::Declaration, line, first_symbol_in(line)});
    } else if (line.starts_with('@')) {
      const std::string_view name = leading_name(line);
      parts.push_back({Part::Kind::Global, line, name, linkage_at(line.substr(name.size() + 3))});
    } else if (line.starts_with("attributes ")) {
      parts.push_back({Part::Kind::Attributes, line, leading_name(after_keyword)});
    } else if (!parts.empty() && parts.back().kind == Part::Kind::Other) {
      parts.back().text = {parts.back().text.data(), parts.back().text.size() + line.size()};
    } else {
      parts.push_back({Part::Kind::Other, line});
    }
  }
  return parts;
}

void visit_names(std::string_view text, const NameVisitor& visit) {
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (line.find('@') == std::string_view::npos && line.find('#') == std::string_view::npos) continue;
    for (size_t at = 0; at < line.size() && line[at] != ';'; ++at) {
      if (line[at] == '"') {
        at = std::min(line.find('"', at + 1), line.size());
      } else if (line[at] == '@' || line[at] == '#') {
        const std::string_view name = leading_name(line.substr(at));
        visit(name, line);
        at += name.size() - 1;
      }
    }
  }
}

std::string with_names(std::string_view text, const Renamer& rename) {
  std::string edited;
  const char* copied = text.data();
  visit_names(text, [&](std::string_view name, std::string_view line) {
    const std::optional<std::string> other = rename(name, line);
    if (!other) return;
    edited.append(copied, name.data()).append(*other);
    copied = name.data() + name.size();
  });
  return edited.append(copied, text.data() + text.size());
}

std::string with_suffix(std::string_view name, std::string_view suffix) {
  return std::string(name).insert(name.size() - (name.ends_with('"') ? 1 : 0), suffix);
}

std::string in_own_comdat(std::string function, std::string_view name) {
  constexpr std::string_view kComdat = " comdat";
  const size_t at = function.rfind(kComdat, function.find('\n'));
  if (at == std::string::npos) return function;
  const size_t group = at + kComdat.size();
  if (function[group] == '(') function.erase(group, function.find(')', group) + 1 - group);
  return fmt::format("${} = comdat any\n{}", name.substr(1), function);
}

std::string as_weak_import(std::string_view declaration) {
  std::string text = without_debug_information(declaration);
  if (text.find(" extern_weak ") != std::string::npos || text.find(" hidden ") != std::string::npos) return text;
  return text.insert(text.find(' '), " extern_weak");
}

void add_loops_of(std::string_view function, std::unordered_set<std::string_view>& loops) {
  constexpr std::string_view kLoop = "!llvm.loop ";
  for (size_t at = function.find(kLoop); at != std::string_view::npos; at = function.find(kLoop, at + 1)) {
    loops.insert(leading_name(function.substr(at + kLoop.size())));
  }
}

std::string with_scalar_loops(std::string_view metadata, const std::unordered_set<std::string_view>& loops) {
  std::string text;
  while (!metadata.empty()) {
    const std::string_view line = take_line(metadata);
    text += line;
    if (!line.ends_with("}\n") || !loops.contains(line.substr(0, line.find(' ')))) continue;
    text.insert(text.size() - 2, R"(, !{!"llvm.loop.isvectorized", i32 1})");
  }
  return text;
}

std::string without_debug_information(std::string_view function) {
  std::string plain;
  while (!function.empty()) {
    std::string line(take_line(function));
    if (line.starts_with("    #dbg_") || line.find("call void @llvm.dbg.") != std::string::npos) continue;
    for (const std::string_view label : {" !dbg !", " !llvm.loop !", " !heapallocsite !", " !DIAssignID !"}) {
      erase_attachment(line, label);
    }
    plain += line;
  }
  return plain;
}

}  // namespace ascsim::tool::ir
