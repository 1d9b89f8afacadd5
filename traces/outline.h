// The statements of a C++ source file and how they nest: enough to say where another statement can go.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "sim/events/site.h"

namespace ascsim::traces {

// The lines of `file`, the first at index 0. They reach at least to `needed_line`.
std::vector<std::string> source_lines(SourceMap& sources, const std::string& file, int needed_line);

struct Statement {
  // Plain covers declarations too, so the body of a function or a lambda is a Block within a Plain.
  enum class Kind : uint8_t { Plain, Block, Loop, Branch, Label };

  Kind kind = Kind::Plain;
  const Statement* parent = nullptr;
  int first_line = 0;
  int last_line = 0;
  bool starts_line = false;
  bool holds_code = false;    // it is, or lies within, the body of a function
  bool holds_loop = false;    // it is a loop, or has one within
  bool is_expression = true;  // nothing shows it to be a statement: it may be the braces of an initialiser

  bool spans(int line) const { return first_line <= line && line <= last_line; }
  // Whether a line inserted before its first one would run exactly when it does.
  bool can_be_preceded() const {
    return starts_line && kind != Kind::Label && parent != nullptr && parent->kind == Kind::Block &&
           parent->holds_code && !parent->is_expression;
  }
};

// Macros are not expanded, and of each `#if` all branches are read.
class Outline {
 public:
  explicit Outline(const std::vector<std::string>& lines);
  Outline(const Outline&) = delete;
  Outline& operator=(const Outline&) = delete;

  // The innermost statement that holds the first token of `line`, or null if the line has none.
  const Statement* statement_at(int line) const;

 private:
  class Parser;

  std::deque<Statement> statements_;
  std::vector<const Statement*> by_line_;
};

}  // namespace ascsim::traces
