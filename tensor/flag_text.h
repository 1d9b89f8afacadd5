// Scans the flags that describe a tensor: `--arg` and `--expect` for a kernel, `--input` and `--output` for an
// operator.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace ascsim::tool {

// Removes the text up to the first `separator`, or all if there is none, and gives it without the separator.
inline std::string take_until(char separator, std::string& rest) {
  std::string part = rest.substr(0, rest.find(separator));
  rest.erase(0, part.size() + 1);
  return part;
}

// Before and after the first `separator`.
inline std::pair<std::string, std::string> cut_at(char separator, std::string text) {
  std::string before = take_until(separator, text);
  return {std::move(before), std::move(text)};
}

inline std::vector<std::string> split_at(char separator, std::string text) {
  std::vector<std::string> parts;
  while (!text.empty()) parts.push_back(take_until(separator, text));
  return parts;
}

}  // namespace ascsim::tool
