// A source file as the user wrote it, cut into tokens. Any encoding and line end will do.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim::tool {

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

// Comments and `#if 0` are left out. Of any other `#if` all branches are read, unless the first leaves a brace open or
// closes one.
struct SourceTokens {
  std::vector<SourceToken> code{};
  std::vector<SourceToken> directives{};
  std::vector<MacroTokens> macros{};
};

// The tokens point into `text`.
SourceTokens tokens_of(std::string_view text);

// "if" for `#  if X`.
std::string_view directive_name(const SourceToken& directive);

// `#line 12` or `# 12 "file"`, after which the compiler's line numbers are not those of the file.
bool is_line_marker(const SourceToken& directive);
// With blanks in their place, so that every other byte keeps its offset.
std::string without_line_markers(std::string text);

}  // namespace ascsim::tool
