#include "base/text.h"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <filesystem>

namespace ascsim::tool {
namespace {

bool is_control(uint32_t c) { return (c < 0x20 && c != '\t') || (c >= 0x7f && c < 0xa0); }

// Line separators, text-direction controls, and the two characters that XML cannot hold.
bool is_hidden(uint32_t c) {
  return (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069) || c == 0xfffe || c == 0xffff;
}

}  // namespace

std::string as_utf8(std::string_view bytes) { return utf8::replace_invalid(bytes); }

std::string printable(std::string_view bytes) {
  const std::string text = as_utf8(bytes);
  std::string shown;
  for (auto at = text.begin(); at != text.end();) {
    const auto begin = at;
    const uint32_t c = utf8::next(at, text.end());
    if (is_control(c)) {
      shown += fmt::format("\\x{:02x}", c);
    } else if (is_hidden(c)) {
      shown += fmt::format("\\u{:04x}", c);
    } else {
      shown.append(begin, at);
    }
  }
  return shown;
}

std::string with_separators(uint64_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", with_separators(number / 1000), number % 1000);
}

std::string counted(uint64_t count, std::string_view noun) {
  const char* plural = noun.ends_with("ch") ? "es" : "s";
  return fmt::format("{} {}{}", with_separators(count), noun, count == 1 ? "" : plural);
}

std::string with_relative_paths(std::string_view text) {
  std::error_code gone;
  const std::string folder = std::filesystem::current_path(gone).string() + '/';
  std::string result(text);
  if (gone) return result;
  for (size_t at = 0; (at = result.find(folder, at)) != std::string::npos; ++at) {
    const bool starts_path = at == 0 || std::string_view(" \n'\"`(").find(result[at - 1]) != std::string_view::npos;
    if (starts_path) result.erase(at, folder.size());
  }
  return result;
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || std::strchr("_-+=:,./@%", c) != nullptr; };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + '\'';
}

std::string csv_cell(std::string_view text) {
  std::string out = text.find_first_of("=+-@\t") == 0 ? "\"'" : "\"";
  for (const char letter : text) out.append(letter == '"' ? 2 : 1, letter);
  return out + '"';
}

}  // namespace ascsim::tool
