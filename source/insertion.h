// Puts new statements between those of a source, in the layout of its file.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "source/outline.h"
#include "source/text_edit.h"

namespace ascsim::tool {

// Without line ends. Each tab at the start of a line stands for one level of the file's indentation.
using CodeLines = std::vector<std::string>;

// The place just before or after a statement.
struct Gap {
  enum class Side : uint8_t { Before, After };

  std::string file;
  const Outline* outline = nullptr;
  const Statement* statement = nullptr;
  Side side = Side::Before;

  // The line of the original that follows what is put here.
  int line() const;
  // The outermost statement around it that is or holds code: a function, or the definition of a macro.
  const Statement& function() const;
  // Whether a variable that is declared here needs braces of its own.
  bool needs_scope() const;

  friend bool operator==(const Gap& a, const Gap& b) { return a.statement == b.statement && a.side == b.side; }
};

// The same place, spelt in the one way that it always is. Empty if no statement can go there, or none would run.
std::optional<Gap> usable(Gap gap);

struct Insertion {
  Gap gap;  // a usable one
  CodeLines code;
};

// A body that has no braces is given them. What goes into one gap keeps its order.
std::vector<TextEdit> edits_for(std::span<const Insertion> insertions);

}  // namespace ascsim::tool
