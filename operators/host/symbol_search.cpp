#include "operators/host/symbol_search.h"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>

#include "base/input_file.h"
#include "compile/resources.h"

namespace ascsim::tool {
namespace {

// The last two words of a qualified name. Without `name`, any member of the class will do.
struct ScopedName {
  std::string scope{};
  std::string name{};
};

ScopedName scoped_name_of(const std::string& symbol) {
  const std::string whole = demangled_symbol(symbol);
  const size_t operator_at = whole.find("::operator");
  ScopedName words;
  int depth = 0;
  for (const char letter : whole.substr(0, operator_at)) {
    if (letter == '(' && depth == 0) break;
    if (letter == '<' || letter == '[') ++depth;
    if (depth == 0 && letter == ' ') words = {};
    if (depth == 0 && letter == ':' && !words.name.empty()) words = {words.name, ""};
    if (depth == 0 && (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_')) words.name += letter;
    if (letter == '>' || letter == ']') --depth;
  }
  const bool is_of_class = whole.starts_with("vtable") || whole.starts_with("typeinfo");
  return is_of_class || operator_at != std::string::npos ? ScopedName{words.name, ""} : words;
}

bool starts_definition(const rewrite::Source& tokens, rewrite::Index name) {
  rewrite::Index next = name + 1;
  if (tokens[next] == "<") next = tokens.closing_angle(next).value_or(next) + 1;
  if (tokens[next] != "(") return tokens.is_any(next, {"=", "{", "[", ";"});
  next = tokens.after(next);
  while (tokens.is_any(next, {"const", "noexcept"})) ++next;
  return tokens.is_any(next, {"{", ":", "=", "->"});
}

}  // namespace

std::string demangled_symbol(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> text(
      ::abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : symbol;
}

bool SymbolSearch::may_declare(const std::filesystem::path& header, const std::string& symbol) {
  const auto [entry, is_new] = sources_.try_emplace(header);
  std::string& text = entry->second.text;
  if (is_new) text = read_input(header, kMaxSourceBytes);
  const ScopedName wanted = scoped_name_of(symbol);
  return text.find(wanted.name) != std::string::npos && text.find(wanted.scope) != std::string::npos;
}

bool SymbolSearch::may_define(const std::filesystem::path& source, const std::string& symbol) {
  if (!may_declare(source, symbol)) return false;
  Read& read = sources_.at(source);
  const ScopedName wanted = scoped_name_of(symbol);
  if (!read.file) read.file = std::make_unique<HostFile>(source);
  const rewrite::Source& tokens = read.file->tokens();
  const std::vector<rewrite::Index> uses = tokens.find_all(wanted.name.empty() ? wanted.scope : wanted.name);
  return std::any_of(uses.begin(), uses.end(), [&](rewrite::Index at) {
    if (tokens.scope_at(at) != rewrite::Source::Scope::Namespace) return false;
    if (wanted.name.empty()) return tokens[at + 1] == "::";
    const bool is_of_other_scope = tokens[at - 1] == "::" && tokens.is_word(at - 2) && tokens[at - 2] != wanted.scope;
    return !is_of_other_scope && starts_definition(tokens, at);
  });
}

}  // namespace ascsim::tool
