#include "source/lexer.h"

#include <algorithm>
#include <string>

namespace ascsim::tool {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool starts_with_pair(std::string_view text, char first, char second) {
  return text[0] == first && text.size() > 1 && text[1] == second;
}

size_t length_through(std::string_view text, std::string_view closer, size_t from) {
  const size_t at = text.find(closer, from);
  return at == std::string_view::npos ? text.size() : at + closer.size();
}

// Up to an unescaped `closer`, or the end of the line.
size_t escaped_length(std::string_view text, char closer) {
  size_t at = 1;
  while (at < text.size() && text[at] != closer && text[at] != '\n') {
    at += text[at] != '\\' ? 1 : text.substr(at + 1).starts_with("\r\n") ? 3 : 2;
  }
  return std::min(at < text.size() && text[at] != '\n' ? at + 1 : at, text.size());
}

// Of one space, continuation or byte order mark; 0 where a token starts.
size_t blank_length(std::string_view text) {
  if (text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r')) return 1;
  if (text[0] == '\\') return text.starts_with("\\\n") ? 2 : text.starts_with("\\\r\n") ? 3 : 1;
  return text[0] == '\xef' && text.starts_with("\xef\xbb\xbf") ? 3 : 0;
}

size_t token_length(std::string_view text) {
  if (text[0] == '"' || text[0] == '\'') return escaped_length(text, text[0]);
  if (!is_word_character(text[0])) {
    if (starts_with_pair(text, '/', '*')) return length_through(text, "*/", 2);
    if (starts_with_pair(text, '/', '/')) return escaped_length(text, '\n');
    return starts_with_pair(text, ':', ':') || starts_with_pair(text, '-', '>') ? 2 : 1;
  }
  const bool is_number = is_digit(text[0]);
  size_t at = 1;
  while (at < text.size() && (is_word_character(text[at]) || (is_number && (text[at] == '\'' || text[at] == '.'))))
    ++at;
  if (at == text.size() || text[at] != '"') return at;
  const std::string_view prefix = text.substr(0, at);
  if (prefix != "R" && prefix != "LR" && prefix != "uR" && prefix != "UR" && prefix != "u8R") return at;
  const std::string_view delimiter = text.substr(at + 1, text.find('(', at) - at - 1);
  return length_through(text, ')' + std::string(delimiter) + '"', at);
}

// Up to the first line end that is not continued, and lies in no comment or raw string.
size_t directive_length(std::string_view text) {
  size_t at = 1;
  while (at < text.size() && text[at] != '\n') {
    const size_t blank = blank_length(text.substr(at));
    at += blank != 0 ? blank : token_length(text.substr(at));
  }
  return at;
}

}  // namespace

bool SourceToken::is_word() const { return !text.empty() && is_word_character(text[0]); }

Lexer::Lexer(const SourceToken& directive)
    : text_(directive.text),
      is_in_directive_(true),
      origin_(directive.offset),
      at_(1),
      line_(directive.line),
      taken_line_(directive.line) {}

[[gnu::flatten]] std::optional<SourceToken> Lexer::next() {
  using Kind = SourceToken::Kind;
  for (size_t blank = 0; at_ < text_.size() && (blank = blank_length(text_.substr(at_))) != 0; at_ += blank) {
    line_ += static_cast<int>(text_[at_ + blank - 1] == '\n');
  }
  if (at_ >= text_.size()) return std::nullopt;
  const std::string_view rest = text_.substr(at_);
  const Kind kind = rest[0] == '#' && !is_in_directive_                                    ? Kind::Directive
                    : starts_with_pair(rest, '/', '/') || starts_with_pair(rest, '/', '*') ? Kind::Comment
                                                                                           : Kind::Code;
  const size_t length = kind == Kind::Directive ? directive_length(rest) : token_length(rest);
  const SourceToken token{rest.substr(0, length), origin_ + at_, line_, taken_line_ < line_, kind};
  at_ += length;
  if (length > 1) line_ += static_cast<int>(std::count(token.text.begin(), token.text.end(), '\n'));
  if (kind != Kind::Comment || line_ > token.line) taken_line_ = line_;
  return token;
}

std::vector<SourceToken> parts_of(const SourceToken& directive) {
  std::vector<SourceToken> parts;
  for (Lexer lexer(directive); const std::optional<SourceToken> part = lexer.next();) {
    if (part->kind != SourceToken::Kind::Comment) parts.push_back(*part);
  }
  return parts;
}

std::string_view directive_name(const SourceToken& directive) {
  return Lexer(directive).next().value_or(SourceToken{}).text;
}

bool is_line_marker(const SourceToken& directive) {
  const std::string_view name = directive_name(directive);
  return name == "line" || (!name.empty() && is_digit(name[0]));
}

}  // namespace ascsim::tool
