// Users' text comes in any encoding and may hold anything. These make it fit to be shown.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ascsim::tool {

// What is not UTF-8 becomes U+FFFD.
std::string as_utf8(std::string_view bytes);

// UTF-8 on one line that cannot steer a terminal: control and text-direction characters are spelt out, as in `\x1b`.
// Tabs stay.
std::string printable(std::string_view bytes);

// With each absolute path that lies under the working folder made relative to it.
std::string with_relative_paths(std::string_view text);

// Quoted. A spreadsheet would run a cell that begins like a formula, so an apostrophe goes before it.
std::string csv_cell(std::string_view text);

// Quoted for a POSIX shell, if it needs that.
std::string shell_word(const std::string& word);

// "1 error", "1,024 errors".
std::string counted(uint64_t count, std::string_view noun);
std::string with_separators(uint64_t number);

}  // namespace ascsim::tool
