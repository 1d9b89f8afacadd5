#include "traces/outline.h"

#include <algorithm>
#include <cctype>
#include <string_view>

namespace ascsim::traces {
namespace {

using Kind = Statement::Kind;

struct Token {
  std::string_view text;
  int line = 0;
  bool starts_line = false;
};

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

size_t length_through(std::string_view text, std::string_view closer, size_t from) {
  const size_t at = text.find(closer, from);
  return at == std::string_view::npos ? text.size() : at + closer.size();
}

// Up to an unescaped `closer`, or the end of the line.
size_t escaped_length(std::string_view text, char closer) {
  size_t at = 1;
  while (at < text.size() && text[at] != closer && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
  return std::min(at < text.size() && text[at] != '\n' ? at + 1 : at, text.size());
}

size_t token_length(std::string_view text) {
  if (text.starts_with("/*")) return length_through(text, "*/", 2);
  if (text.starts_with("//") || text[0] == '#') return escaped_length(text, '\n');
  if (text[0] == '"' || text[0] == '\'') return escaped_length(text, text[0]);
  if (text.starts_with("R\"")) {
    return length_through(text, ")" + std::string(text.substr(2, text.find('(') - 2)) + '"', 2);
  }
  if (text.starts_with("::")) return 2;
  const bool is_number = std::isdigit(static_cast<unsigned char>(text[0])) != 0;
  size_t length = 0;
  while (length < text.size() && (is_word_character(text[length]) || (is_number && text[length] == '\''))) ++length;
  return std::max<size_t>(length, 1);
}

// Without comments and directives.
std::vector<Token> tokens_of(std::string_view text) {
  std::vector<Token> tokens;
  int line = 1;
  int taken_line = 0;  // the last one on which a token stands, or a comment from an earlier line ends
  while (!text.empty()) {
    const std::string_view token = text.substr(0, token_length(text));
    const bool is_code = std::isspace(static_cast<unsigned char>(token[0])) == 0 && token[0] != '#' &&
                         !token.starts_with("//") && !token.starts_with("/*");
    if (is_code) tokens.push_back({token, line, taken_line < line});
    const auto line_ends = std::count(token.begin(), token.end(), '\n');
    line += static_cast<int>(line_ends);
    if (is_code || (line_ends > 0 && token.starts_with("/*"))) taken_line = line;
    text.remove_prefix(token.size());
  }
  return tokens;
}

}  // namespace

class Outline::Parser {
 public:
  Parser(Outline& outline, std::string_view text) : outline_(outline), tokens_(tokens_of(text)) {}

  void parse_file() {
    while (!done()) {
      if (peek() == "}") {
        ++next_;
      } else {
        parse_statement(nullptr, false);
      }
    }
  }

 private:
  static constexpr int kMaxDepth = 512;

  bool done() const { return next_ == tokens_.size(); }
  std::string_view peek() const { return done() ? "" : tokens_[next_].text; }

  void take(Statement& owner) {
    const Token& token = tokens_[next_++];
    owner.last_line = token.line;
    if (outline_.by_line_[token.line] == nullptr) outline_.by_line_[token.line] = &owner;
  }

  bool take_if(Statement& owner, std::string_view text) {
    const bool matches = peek() == text;
    if (matches) take(owner);
    return matches;
  }

  void parse_statement(Statement* parent, bool holds_code) {
    if (depth_ == kMaxDepth) next_ = tokens_.size();
    if (done() || peek() == "}") return;
    Statement& statement = outline_.statements_.emplace_back(Statement{.parent = parent,
                                                                       .first_line = tokens_[next_].line,
                                                                       .starts_line = tokens_[next_].starts_line,
                                                                       .holds_code = holds_code});
    ++depth_;
    parse_parts(statement);
    --depth_;
    statement.holds_loop |= statement.kind == Kind::Loop;
    if (statement.kind != Kind::Plain && statement.kind != Kind::Block) statement.is_expression = false;
    if (parent == nullptr) return;
    if (parent->kind == Kind::Block) parent->is_expression &= statement.is_expression;
    parent->last_line = statement.last_line;
    parent->holds_loop |= statement.holds_loop;
  }

  void parse_parts(Statement& statement) {
    if (take_if(statement, "{")) {
      statement.kind = Kind::Block;
      while (!done() && !take_if(statement, "}")) parse_child(statement);
    } else if (take_if(statement, "if") || take_if(statement, "switch")) {
      statement.kind = Kind::Branch;
      parse_condition(statement);
      parse_child(statement);
      if (take_if(statement, "else")) parse_child(statement);
    } else if (take_if(statement, "for") || take_if(statement, "while")) {
      statement.kind = Kind::Loop;
      parse_condition(statement);
      parse_child(statement);
    } else if (take_if(statement, "do")) {
      statement.kind = Kind::Loop;
      parse_child(statement);
      parse_plain(statement);
    } else if (take_if(statement, "case") || take_if(statement, "default")) {
      statement.kind = Kind::Label;
      while (!done() && !take_if(statement, ":")) take(statement);
    } else {
      parse_plain(statement);
    }
  }

  void parse_child(Statement& parent) { parse_statement(&parent, parent.holds_code); }

  void parse_condition(Statement& statement) {
    take_if(statement, "constexpr");
    // `if ASCEND_IS_AIV` has no parentheses.
    int open = 0;
    do {
      if (done()) return;
      open += static_cast<int>(peek() == "(") - static_cast<int>(peek() == ")");
      take(statement);
    } while (open > 0);
  }

  void parse_plain(Statement& statement) {
    int open = 0;
    bool has_parameters = false;
    while (!done() && peek() != "}") {
      if (peek() == "{") {
        parse_statement(&statement, statement.holds_code || has_parameters);
        // A body ends its declaration, while an initialiser or a lambda is followed by more punctuation.
        const bool continues = peek().size() == 1 && std::string_view(";,.({").find(peek()) != std::string_view::npos;
        if (open == 0 && !continues) {
          statement.is_expression = peek() == "}" && tokens_[next_ - 2].text != ";";
          return;
        }
        continue;
      }
      const std::string_view text = peek();
      take(statement);
      has_parameters |= text == "(";
      open += static_cast<int>(text == "(") - static_cast<int>(text == ")");
      if (text == ";" && open <= 0) {
        statement.is_expression = false;
        return;
      }
    }
  }

  Outline& outline_;
  std::vector<Token> tokens_;
  size_t next_ = 0;
  int depth_ = 0;
};

Outline::Outline(const std::vector<std::string>& lines) : by_line_(lines.size() + 1) {
  std::string text;
  for (const std::string& line : lines) text.append(line).push_back('\n');
  Parser(*this, text).parse_file();
}

const Statement* Outline::statement_at(int line) const {
  return line >= 0 && static_cast<size_t>(line) < by_line_.size() ? by_line_[line] : nullptr;
}

std::vector<std::string> source_lines(SourceMap& sources, const std::string& file, int needed_line) {
  // The source map gives the same for a blank line as for one past the end.
  constexpr int kLongestGap = 100;
  std::vector<std::string> lines;
  int last_line = needed_line;
  for (int line = 1; line <= last_line + kLongestGap; ++line) {
    lines.push_back(sources.line_text(file, line));
    if (!lines.back().empty()) last_line = std::max(last_line, line);
  }
  lines.resize(std::max(last_line, 0));
  return lines;
}

}  // namespace ascsim::traces
