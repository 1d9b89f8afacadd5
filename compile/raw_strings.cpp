#include "compile/raw_strings.h"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <string_view>

#include "source/source.h"

namespace ascsim::tool {

std::string with_raw_strings_on_one_line(std::string preprocessed) {
  if (preprocessed.find("R\"") == std::string::npos) return preprocessed;
  const rewrite::Source source(preprocessed);
  std::string text;
  size_t copied = 0;
  for (rewrite::Index at = 0; at < source.size(); ++at) {
    // No other token holds a line break.
    const std::string_view token = source[at];
    if (token.find('\n') == std::string_view::npos) continue;
    const size_t quote = token.find('"');
    const std::string_view delimiter = token.substr(quote + 1, token.find('(') - quote - 1);
    std::string pieces = boost::replace_all_copy(std::string(token), "\r\n", "\n");
    boost::replace_all(pieces, "\n", fmt::format(R"text(){0}" "\n" R"{0}()text", delimiter));
    const auto offset = static_cast<size_t>(token.data() - preprocessed.data());
    text.append(preprocessed, copied, offset - copied).append(pieces);
    copied = offset + token.size();
  }
  return text.append(preprocessed, copied);
}

}  // namespace ascsim::tool
