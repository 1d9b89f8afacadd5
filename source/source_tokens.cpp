#include "source/source_tokens.h"

#include <algorithm>
#include <optional>

namespace ascsim::tool {
namespace {

struct OpenConditional {
  int depth = 0;  // of braces, at its `#if`
  bool skips = false;
};

// `parts` are those of a `#define` with a body or parameters.
MacroTokens macro_of(const std::vector<SourceToken>& parts) {
  auto body = parts.begin() + 2;
  if (body->text == "(" && body->offset == parts[1].end()) {
    body = std::find_if(body, parts.end() - 1, [](const SourceToken& part) { return part.text == ")"; }) + 1;
  }
  return {parts[1].text, {body, parts.end()}};
}

}  // namespace

SourceTokens tokens_of(std::string_view text) {
  SourceTokens tokens;
  std::vector<OpenConditional> open;
  int depth = 0;
  for (Lexer lexer(text); const std::optional<SourceToken> token = lexer.next();) {
    const auto skips = [](const OpenConditional& conditional) { return conditional.skips; };
    if (token->kind == SourceToken::Kind::Code && std::none_of(open.begin(), open.end(), skips)) {
      depth += static_cast<int>(token->text == "{") - static_cast<int>(token->text == "}");
      tokens.code.push_back(*token);
    }
    if (token->kind != SourceToken::Kind::Directive) continue;
    tokens.directives.push_back(*token);
    const std::vector<SourceToken> parts = parts_of(*token);
    const std::string_view name = directive_name(*token);
    if (name == "define" && parts.size() > 2) tokens.macros.push_back(macro_of(parts));
    if (name.starts_with("if")) open.push_back({depth, name == "if" && parts.size() == 2 && parts[1].text == "0"});
    if (open.empty()) continue;
    if (name.starts_with("el")) open.back().skips = depth != open.back().depth;
    if (name == "endif") open.pop_back();
  }
  return tokens;
}

std::string without_line_markers(std::string text) {
  for (const SourceToken& directive : tokens_of(text).directives) {
    if (!is_line_marker(directive)) continue;
    const auto begin = text.begin() + static_cast<std::ptrdiff_t>(directive.offset);
    std::replace_if(
        begin, begin + std::ssize(directive.text), [](char c) { return c != '\n' && c != '\r'; }, ' ');
  }
  return text;
}

}  // namespace ascsim::tool
