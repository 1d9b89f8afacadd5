#include "traces/text.h"

#include <fmt/core.h>

#include <boost/locale/utf.hpp>

#include <iconv.h>

namespace ascsim::traces {
namespace {

namespace utf = boost::locale::utf;
using Utf8 = utf::utf_traits<char>;

constexpr std::string_view kReplacement = "\xef\xbf\xbd";

bool is_utf8(std::string_view bytes) {
  for (const char* at = bytes.begin(); at != bytes.end();) {
    if (!utf::is_valid_codepoint(Utf8::decode(at, bytes.end()))) return false;
  }
  return true;
}

std::string from_gb18030(std::string bytes) {
  static thread_local iconv_t converter = iconv_open("UTF-8", "GB18030");
  std::string text(bytes.size() * kReplacement.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  while (in_left > 0 && iconv(converter, &in, &in_left, &out, &out_left) == static_cast<size_t>(-1)) {
    out += kReplacement.copy(out, out_left);
    out_left -= kReplacement.size();
    ++in;
    --in_left;
  }
  text.resize(text.size() - out_left);
  return text;
}

bool is_control(utf::code_point c) { return (c < 0x20 && c != '\t') || (c >= 0x7f && c < 0xa0); }

// Line separators, text-direction controls, and the two characters that XML cannot hold.
bool is_hidden(utf::code_point c) {
  return (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069) || c == 0xfffe || c == 0xffff;
}

}  // namespace

std::string as_utf8(std::string_view bytes) {
  return is_utf8(bytes) ? std::string(bytes) : from_gb18030(std::string(bytes));
}

std::string printable(std::string_view bytes) {
  const std::string text = as_utf8(bytes);
  std::string shown;
  for (auto at = text.begin(); at != text.end();) {
    const auto begin = at;
    const utf::code_point c = Utf8::decode(at, text.end());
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

}  // namespace ascsim::traces
