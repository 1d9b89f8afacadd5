#include "source/source_tokens.h"

#include <algorithm>
#include <cctype>

namespace ascsim::tool {
namespace {

constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";

bool is_identifier_byte(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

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

size_t token_length(std::string_view text) {
  if (text.starts_with("/*")) return length_through(text, "*/", 2);
  if (text.starts_with("//")) return escaped_length(text, '\n');
  if (text[0] == '"' || text[0] == '\'') return escaped_length(text, text[0]);
  for (const std::string_view raw : {"R\"", "LR\"", "uR\"", "UR\"", "u8R\""}) {
    if (!text.starts_with(raw)) continue;
    const std::string_view delimiter = text.substr(raw.size(), text.find('(') - raw.size());
    return length_through(text, ")" + std::string(delimiter) + '"', raw.size());
  }
  if (text.starts_with("::") || text.starts_with("\\\n")) return 2;
  if (text.starts_with("\\\r\n") || text.starts_with(kUtf8Mark)) return 3;
  const bool is_number = std::isdigit(static_cast<unsigned char>(text[0])) != 0;
  size_t length = 0;
  while (length < text.size() && (is_identifier_byte(text[length]) || (is_number && text[length] == '\''))) ++length;
  return std::max<size_t>(length, 1);
}

bool is_blank_token(std::string_view token) {
  return std::isspace(static_cast<unsigned char>(token[0])) != 0 || token[0] == '\\' || token == kUtf8Mark ||
         token.starts_with("//") || token.starts_with("/*");
}

class Tokenizer {
 public:
  explicit Tokenizer(std::string_view text) : text_(text) {}

  SourceTokens run() {
    while (at_ < text_.size()) {
      const SourceToken token = next();
      if (token.text == "#") {
        read_directive(token);
      } else if (!is_blank_token(token.text) && !is_skipping()) {
        depth_ += static_cast<int>(token.text == "{") - static_cast<int>(token.text == "}");
        tokens_.code.push_back(token);
      }
    }
    return std::move(tokens_);
  }

 private:
  struct Conditional {
    int depth = 0;
    bool skips = false;
  };

  bool is_skipping() const {
    return std::any_of(conditionals_.begin(), conditionals_.end(), [](const Conditional& open) { return open.skips; });
  }

  SourceToken next() {
    const std::string_view rest = text_.substr(at_);
    const SourceToken token{rest.substr(0, token_length(rest)), at_, line_, taken_line_ < line_};
    const auto line_ends = std::count(token.text.begin(), token.text.end(), '\n');
    line_ += static_cast<int>(line_ends);
    if (!is_blank_token(token.text) || (line_ends > 0 && token.text.starts_with("/*"))) taken_line_ = line_;
    at_ = token.end();
    return token;
  }

  void read_directive(SourceToken directive) {
    std::vector<SourceToken> parts;
    while (at_ < text_.size() && text_[at_] != '\n') {
      if (const SourceToken part = next(); !is_blank_token(part.text)) parts.push_back(part);
    }
    directive.text = text_.substr(directive.offset, at_ - directive.offset);
    tokens_.directives.push_back(directive);
    const std::string_view name = directive_name(directive);
    if (name == "define" && parts.size() > 2) add_macro(parts);
    const bool is_disabled = name == "if" && parts.size() == 2 && parts[1].text == "0";
    if (name.starts_with("if")) conditionals_.push_back({depth_, is_disabled});
    if (conditionals_.empty()) return;
    if (name.starts_with("el")) conditionals_.back().skips = depth_ != conditionals_.back().depth;
    if (name == "endif") conditionals_.pop_back();
  }

  void add_macro(const std::vector<SourceToken>& parts) {
    auto body = parts.begin() + 2;
    if (body->text == "(" && body->offset == parts[1].end()) {
      body = std::find_if(body, parts.end() - 1, [](const SourceToken& part) { return part.text == ")"; }) + 1;
    }
    tokens_.macros.push_back({parts[1].text, {body, parts.end()}});
  }

  std::string_view text_;
  SourceTokens tokens_;
  std::vector<Conditional> conditionals_;
  size_t at_ = 0;
  int line_ = 1;
  int taken_line_ = 0;  // the last one on which a token stands, or a comment from an earlier line ends
  int depth_ = 0;
};

}  // namespace

bool SourceToken::is_word() const { return !text.empty() && is_identifier_byte(text[0]); }

SourceTokens tokens_of(std::string_view text) { return Tokenizer(text).run(); }

std::string_view directive_name(const SourceToken& directive) {
  std::string_view name = directive.text;
  name.remove_prefix(std::min(name.find_first_not_of("# \t"), name.size()));
  return name.substr(0, std::find_if_not(name.begin(), name.end(), is_identifier_byte) - name.begin());
}

bool is_line_marker(const SourceToken& directive) {
  const std::string_view name = directive_name(directive);
  return name == "line" || (!name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) != 0);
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
