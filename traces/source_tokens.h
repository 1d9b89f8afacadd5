// A source file as the user wrote it, cut into tokens. Any encoding and line end will do.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim::traces {

// Punctuation is cut into single characters, but for `::`. A directive is one token, with its continuation lines.
struct SourceToken {
  std::string_view text;
  size_t offset = 0;
  int line = 0;
  bool starts_line = false;  // no code, and no comment from an earlier line, stands before it on its line

  size_t end() const { return offset + text.size(); }
  bool is_word() const;
};

struct MacroTokens {
  std::string_view name;
  std::vector<SourceToken> body{};
};

// Comments are left out. Of each `#if` all branches are read, unless the first leaves a brace open or closes one.
struct SourceTokens {
  std::vector<SourceToken> code{};
  std::vector<SourceToken> directives{};
  std::vector<MacroTokens> macros{};
};

// The tokens point into `text`.
SourceTokens tokens_of(std::string_view text);

// "if" for `#  if X`.
std::string_view directive_name(const SourceToken& directive);

}  // namespace ascsim::traces
