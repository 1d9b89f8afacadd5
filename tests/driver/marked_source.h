// A source before and after a patch, written as one text.
#pragma once

#include <sstream>
#include <string>
#include <string_view>

namespace ascsim::test {

// Lines that start with `+` are those that the patch must add, and those with `-` the ones that it must remove.
inline std::string revision_of(std::string_view marked, char kept) {
  std::istringstream lines{std::string(marked)};
  std::string text;
  for (std::string line; std::getline(lines, line);) {
    const bool is_marked = line.starts_with('+') || line.starts_with('-');
    if (!is_marked || line[0] == kept) text += line.substr(is_marked ? 1 : 0) + '\n';
  }
  return text;
}
inline std::string unpatched(std::string_view marked) { return revision_of(marked, '-'); }
inline std::string patched(std::string_view marked) { return revision_of(marked, '+'); }

// With CRLF, and none after the last line.
inline std::string from_windows(std::string text) {
  text.pop_back();
  for (size_t at = 0; (at = text.find('\n', at)) != std::string::npos; at += 2) text.insert(at, "\r");
  return text;
}

}  // namespace ascsim::test
