#include "source/outline.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <tuple>

namespace ascsim::tool {
namespace {

using Kind = Statement::Kind;

std::string joined_lines(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text.append(line).push_back('\n');
  return text;
}

bool opens_statement(std::string_view word) {
  constexpr std::array<std::string_view, 8> kWords{"if", "else", "for", "while", "do", "switch", "return", "case"};
  return std::find(kWords.begin(), kWords.end(), word) != kWords.end();
}

std::span<const SourceToken> tokens_within(std::span<const SourceToken> tokens, size_t begin, size_t end) {
  const auto from = [&](size_t offset) {
    return std::partition_point(tokens.begin(), tokens.end(), [=](const auto& token) { return token.offset < offset; });
  };
  return {from(begin), from(std::max(begin, end))};
}

}  // namespace

class Outline::Parser {
 public:
  Parser(std::deque<Statement>& statements, std::span<const SourceToken> tokens,
         std::span<const SourceToken> directives = {})
      : statements_(statements), tokens_(tokens), directives_(directives), owners_(tokens.size()) {}

  std::vector<const Statement*> parse_file() {
    parse_all(nullptr);
    return std::move(owners_);
  }

  const Statement& parse_macro(std::string_view name) {
    Statement& body =
        statements_.emplace_back(Statement{.kind = Kind::Block, .tokens = tokens_, .macro = name, .holds_code = true});
    parse_all(&body);
    return body;
  }

 private:
  static constexpr int kMaxDepth = 512;

  bool done() const { return next_ == tokens_.size(); }
  std::string_view peek() const { return done() ? "" : tokens_[next_].text; }
  void take(const Statement& owner) { owners_[next_++] = &owner; }

  bool take_if(const Statement& owner, std::string_view text) {
    const bool matches = peek() == text;
    if (matches) take(owner);
    return matches;
  }

  void parse_all(Statement* parent) {
    while (!done()) {
      if (peek() == "}") {
        ++next_;
      } else {
        parse_statement(parent, parent != nullptr);
      }
    }
  }

  void parse_statement(Statement* parent, bool holds_code) {
    if (depth_ == kMaxDepth) next_ = tokens_.size();
    if (done() || peek() == "}") return;
    Statement& statement = statements_.emplace_back(
        Statement{.parent = parent, .macro = parent != nullptr ? parent->macro : "", .holds_code = holds_code});
    const size_t first = next_;
    ++depth_;
    parse_parts(statement);
    --depth_;
    statement.tokens = tokens_.subspan(first, next_ - first);
    statement.holds_loop |= statement.kind == Kind::Loop;
    if (statement.kind != Kind::Plain && statement.kind != Kind::Block) statement.is_expression = false;
    if (parent == nullptr) return;
    if (parent->kind == Kind::Block) parent->is_expression &= statement.is_expression;
    parent->children.push_back(&statement);
    parent->holds_loop |= statement.holds_loop;
  }

  void parse_parts(Statement& statement) {
    if (take_if(statement, "{")) {
      statement.kind = Kind::Block;
      statement.is_expression = statement.parent == nullptr || statement.parent->kind == Kind::Plain ||
                                (statement.parent->kind == Kind::Block && statement.parent->is_expression);
      while (!done() && !take_if(statement, "}")) parse_child(statement);
    } else if (take_if(statement, "if") || take_if(statement, "switch")) {
      statement.kind = Kind::Branch;
      parse_condition(statement);
      parse_body(statement);
      if (take_if(statement, "else")) parse_body(statement);
    } else if (take_if(statement, "for") || take_if(statement, "while")) {
      statement.kind = Kind::Loop;
      parse_condition(statement);
      parse_body(statement);
    } else if (take_if(statement, "do")) {
      statement.kind = Kind::Loop;
      parse_body(statement);
      take_if(statement, "while");
      parse_plain(statement);
    } else if (take_if(statement, "case") || take_if(statement, "default")) {
      statement.kind = Kind::Label;
      while (!done() && !take_if(statement, ":")) take(statement);
    } else {
      parse_plain(statement);
    }
  }

  void parse_child(Statement& parent) { parse_statement(&parent, parent.holds_code); }

  // Where an `#if` starts between the head and the body, each of its branches starts with a body.
  void parse_body(Statement& parent) {
    size_t scanned = tokens_[next_ - 1].end();
    int open = 0;
    for (bool is_alternative = true; is_alternative;) {
      parse_child(parent);
      if (done()) return;
      is_alternative = false;
      for (const SourceToken& directive : tokens_within(directives_, scanned, tokens_[next_].offset)) {
        const std::string_view name = directive_name(directive);
        const bool follows_body = directive.offset > tokens_[next_ - 1].offset;
        if (name.starts_with("if") && follows_body) break;
        if (name.starts_with("if")) ++open;
        if (name == "endif") --open;
        if (follows_body) is_alternative = open > 0 && name != "endif" && (is_alternative || name.starts_with("el"));
      }
      scanned = tokens_[next_].offset;
      is_alternative = is_alternative && peek() != "}";
    }
  }

  void parse_condition(Statement& statement) {
    statement.is_constexpr = take_if(statement, "constexpr");
    const size_t first = next_;
    // `if ASCEND_IS_AIV` has no parentheses.
    int open = 0;
    do {
      if (done()) return;
      open += static_cast<int>(peek() == "(") - static_cast<int>(peek() == ")");
      take(statement);
    } while (open > 0);
    statement.condition = tokens_.subspan(first, next_ - first);
  }

  void parse_plain(Statement& statement) {
    const size_t first = next_;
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
      // A macro may bring its own semicolon.
      const bool ends_early = open == 0 && next_ > first && opens_statement(peek());
      const std::string_view text = peek();
      if (!ends_early) take(statement);
      has_parameters |= text == "(";
      open += static_cast<int>(text == "(") - static_cast<int>(text == ")");
      if (ends_early || (text == ";" && open <= 0)) {
        statement.is_expression = false;
        return;
      }
    }
  }

  std::deque<Statement>& statements_;
  std::span<const SourceToken> tokens_;
  std::span<const SourceToken> directives_;
  std::vector<const Statement*> owners_;
  size_t next_ = 0;
  int depth_ = 0;
};

bool Statement::mentions(std::string_view token) const {
  return std::any_of(tokens.begin(), tokens.end(), [&](const SourceToken& own) { return own.text == token; });
}

Outline::Outline(std::string text) : text_(std::move(text)), tokens_(tokens_of(text_)), line_starts_{0} {
  for (size_t at = 0; (at = text_.find('\n', at)) != std::string::npos;) line_starts_.push_back(++at);
  owners_ = Parser(statements_, tokens_.code, tokens_.directives).parse_file();
  for (const MacroTokens& macro : tokens_.macros) {
    if (!macro.body.empty()) macro_bodies_.push_back(&Parser(statements_, macro.body).parse_macro(macro.name));
  }
}

Outline::Outline(const std::vector<std::string>& lines) : Outline(joined_lines(lines)) {}

const Statement* Outline::statement_at(int line, int column) const {
  const size_t offset = offset_of(line, std::max(column, 1));
  const auto token = std::partition_point(tokens_.code.begin(), tokens_.code.end(),
                                          [=](const SourceToken& before) { return before.end() <= offset; });
  return token != tokens_.code.end() && token->line == line ? owners_[token - tokens_.code.begin()] : nullptr;
}

// Columns count in preprocessed text, where blanks are single and macros expanded. So the callee's name decides, and
// the column only among several of them.
const Statement* Outline::statement_calling(int line, int column, std::string_view callee) const {
  callee.remove_prefix(callee.find_last_of(':') + 1);
  const size_t start = offset_of(line);
  std::optional<std::tuple<bool, int, int>> best;
  const SourceToken* previous = nullptr;
  int preprocessed = 0;
  for (const SourceToken& token : tokens_within(tokens_.code, start, offset_of(line + 1))) {
    const int written = static_cast<int>(token.offset - start) + 1;
    preprocessed = previous == nullptr ? written : preprocessed + static_cast<int>(previous->end() != token.offset);
    const std::tuple rank(token.text != callee, std::abs(preprocessed - column), written);
    best = std::min(best.value_or(rank), rank);
    preprocessed += static_cast<int>(token.text.size());
    previous = &token;
  }
  return best ? statement_at(line, std::get<2>(*best)) : nullptr;
}

std::span<const SourceToken> Outline::directives_within(size_t begin, size_t end) const {
  return tokens_within(tokens_.directives, begin, end);
}

const Statement* Outline::macro_body(std::string_view name) const {
  const auto found = std::find_if(macro_bodies_.begin(), macro_bodies_.end(),
                                  [&](const Statement* body) { return body->macro == name; });
  return found != macro_bodies_.end() ? *found : nullptr;
}

size_t Outline::offset_of(int line, int column) const {
  if (line < 1 || line > std::ssize(line_starts_)) return text_.size();
  return std::min(line_starts_[line - 1] + column - 1, text_.size());
}

int Outline::line_at(size_t offset) const {
  return static_cast<int>(std::upper_bound(line_starts_.begin(), line_starts_.end(), offset) - line_starts_.begin());
}

std::string_view Outline::indentation_at(size_t offset) const {
  const std::string_view line = std::string_view(text_).substr(offset_of(line_at(offset)));
  return line.substr(0, line.find_first_not_of(" \t"));
}

std::string_view Outline::spelling(std::span<const SourceToken> tokens) const {
  if (tokens.empty()) return {};
  return std::string_view(text_).substr(tokens.front().offset, tokens.back().end() - tokens.front().offset);
}

std::string_view Outline::line_end_at(size_t offset) const {
  size_t end = text_.find('\n', offset);
  if (end == std::string::npos) end = text_.rfind('\n');
  return end != std::string::npos && end > 0 && text_[end - 1] == '\r' ? "\r\n" : "\n";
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

}  // namespace ascsim::tool
