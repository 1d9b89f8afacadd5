#include "base/stored_text.h"

#include <iconv.h>
#include <utf8.h>

#include <cstddef>

#include "base/text.h"

namespace ascsim::tool {
namespace {

std::string decoded_from(const char* encoding, std::string bytes) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  std::string text(bytes.size() * 2, '\0');
  char* in = bytes.data();
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  return in_left == 0 ? text.erase(text.size() - out_left) : as_utf8(bytes);
}

}  // namespace

std::string stored_text(std::string_view bytes) {
  return utf8::is_valid(bytes.begin(), bytes.end()) ? std::string(bytes) : decoded_from("GB18030", std::string(bytes));
}

std::string stored_table_text(std::string_view bytes) {
  const bool is_utf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  return is_utf16 ? decoded_from("UTF-16", std::string(bytes)) : stored_text(bytes);
}

}  // namespace ascsim::tool
