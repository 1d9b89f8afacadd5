// The statements of a C++ source file and how they nest: enough to say where another statement can go.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/events/site.h"
#include "source/source_tokens.h"

namespace ascsim::tool {

// The lines of `file`, the first at index 0. They reach at least to `needed_line`.
std::vector<std::string> source_lines(SourceMap& sources, const std::string& file, int needed_line);

struct Statement {
  // Plain covers declarations too, so the body of a function or a lambda is a Block within a Plain.
  enum class Kind : uint8_t { Plain, Block, Loop, Branch, Label };

  Kind kind = Kind::Plain;
  const Statement* parent = nullptr;
  std::vector<const Statement*> children{};  // of an `if`, its two arms; a body without braces is no Block
  std::span<const SourceToken> tokens{};     // those of its children too; never empty
  std::span<const SourceToken> condition{};  // of a branch, a `for` or a `while`, with the parentheses
  std::string_view macro{};                  // the one whose definition it is part of
  bool is_constexpr = false;                 // `if constexpr`
  bool holds_code = false;                   // it is, or lies within, the body of a function
  bool holds_loop = false;                   // it is a loop, or has one within
  bool is_expression = true;  // nothing shows it to be a statement: it may be the braces of an initialiser

  size_t begin() const { return tokens.front().offset; }
  size_t end() const { return tokens.back().end(); }
  int first_line() const { return tokens.front().line; }
  int last_line() const { return tokens.back().line; }
  bool starts_line() const { return tokens.front().starts_line; }
  bool starts_with(std::string_view token) const { return tokens.front().text == token; }
  bool mentions(std::string_view token) const;

  bool spans(int line) const { return first_line() <= line && line <= last_line(); }
  bool contains(const Statement& other) const { return begin() <= other.begin() && other.end() <= end(); }
  // Whether it is braces that hold statements, as opposed to members or the values of an initialiser.
  bool is_code_block() const { return kind == Kind::Block && holds_code && !is_expression; }
  // Whether it is the body of a loop or an arm of a branch, and has no braces.
  bool is_bare_body() const {
    return kind != Kind::Block && parent != nullptr && (parent->kind == Kind::Loop || parent->kind == Kind::Branch);
  }
  // Whether a line inserted before its first one would run exactly when it does.
  bool can_be_preceded() const {
    return starts_line() && kind != Kind::Label && parent != nullptr && parent->is_code_block();
  }
};

// Macros are not expanded: a use of one is a Plain, and its definition has statements of its own.
class Outline {
 public:
  // Offsets and columns count the bytes of `text`, as the compiler does.
  explicit Outline(std::string text);
  explicit Outline(const std::vector<std::string>& lines);
  Outline(const Outline&) = delete;
  Outline& operator=(const Outline&) = delete;

  const std::string& text() const { return text_; }
  const SourceTokens& tokens() const { return tokens_; }
  // In the order of their first tokens, and then those of the macros.
  const std::deque<Statement>& statements() const { return statements_; }

  // The innermost statement that holds the first token at or after that column of `line`, or null if there is none.
  const Statement* statement_at(int line, int column = 0) const;
  // The same for a frame of a call stack, which calls a function of that name.
  const Statement* statement_calling(int line, int column, std::string_view callee) const;
  // Those that start in [begin, end).
  std::span<const SourceToken> directives_within(size_t begin, size_t end) const;
  // A Block, with no braces of its own, of the statements that the file defines `name` as. Null if it does not.
  const Statement* macro_body(std::string_view name) const;

  // Lines and columns count from 1.
  size_t offset_of(int line, int column = 1) const;
  int line_at(size_t offset) const;
  // The blanks that start the line which holds `offset`.
  std::string_view indentation_at(size_t offset) const;
  // From the first token to the last, as written.
  std::string_view spelling(std::span<const SourceToken> tokens) const;
  // "\r\n" or "\n", as the line which holds `offset` ends; for a last line without an end, as the one before it.
  std::string_view line_end_at(size_t offset) const;

 private:
  class Parser;

  std::string text_;
  SourceTokens tokens_;
  std::vector<size_t> line_starts_;
  std::deque<Statement> statements_;
  std::vector<const Statement*> owners_;  // of each token of the code
  std::vector<const Statement*> macro_bodies_;
};

}  // namespace ascsim::tool
