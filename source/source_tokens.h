// The code, the directives and the macros of a source file as the user wrote it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "source/lexer.h"

namespace ascsim::tool {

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

// With blanks in their place, so that every other byte keeps its offset.
std::string without_line_markers(std::string text);

}  // namespace ascsim::tool
