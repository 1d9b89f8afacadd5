// The compiler's messages, taken apart.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ascsim::tool {

// One error, warning or note.
struct Complaint {
  std::string place;   // "file:line:column"
  std::string quoted;  // the first thing in single quotes
  std::string text;

  bool says(std::string_view words) const { return text.find(words) != std::string::npos; }
};

std::vector<Complaint> complaints_in(const std::string& diagnostics, std::string_view severity);

}  // namespace ascsim::tool
