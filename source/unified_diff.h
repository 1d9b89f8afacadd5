#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "source/text_edit.h"

namespace ascsim::tool {

// The diff of one file, in its own bytes; empty if the edits, which are in order, change nothing. It has no
// `diff --git` line, since git reads the names after one from the top of the repository, and skips them elsewhere.
std::string unified_diff(const std::string& name, std::string_view original, std::span<const TextEdit> edits);

// The same change for a report, as UTF-8 lines without their ends. The edits are of one file, in any order.
std::vector<LineEdit> line_edits(std::string_view original, std::vector<TextEdit> edits);

}  // namespace ascsim::tool
