#include "report/buffer_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <string_view>

#include "source/lexer.h"

namespace ascsim::tool {
namespace {

constexpr size_t kNone = std::string_view::npos;

bool is_space(unsigned char c) { return std::isspace(c) != 0; }

std::string first_argument(std::string_view call) {
  std::string argument;
  int open = 0;
  for (const char c : call.substr(std::min(call.find('('), call.size()))) {
    if (open == 1 && (c == ',' || c == ')')) return argument.starts_with("this->") ? argument.substr(6) : argument;
    if (open > 0 && !is_space(c)) argument += c;
    open += static_cast<int>(c == '(' || c == '[') - static_cast<int>(c == ')' || c == ']');
  }
  return {};
}

// The `x` of `auto x = allocator.Alloc<T>(n)` or of `LocalTensor<T> x(position, address, n)`.
std::string declared_variable(std::string_view line) {
  const size_t stop = line.find_first_of("=({");
  if (stop == kNone || (line[stop] != '=' && line.substr(0, stop).find("LocalTensor") == kNone)) return {};
  const auto end = std::find_if_not(line.rend() - stop, line.rend(), is_space);
  return {std::find_if_not(end, line.rend(), is_word_character).base(), end.base()};
}

std::string name_at(const SourceFrame& frame, SourceMap& sources) {
  constexpr std::string_view kCall = "InitBuffer";
  constexpr int kMoreLines = 3;
  std::string text = sources.line_text(frame.file, frame.line);
  // The column picks among several calls on a line. Macros can shift it.
  size_t call = text.rfind(kCall, std::max(frame.column, 1) - 1 + kCall.size());
  if (call == kNone) call = text.find(kCall);
  if (call == kNone) return declared_variable(text);
  for (int more = 1; more <= kMoreLines; ++more) {
    text = text.substr(0, text.find("//", call)) + sources.line_text(frame.file, frame.line + more);
  }
  return first_argument(std::string_view(text).substr(call));
}

}  // namespace

std::string buffer_name(const BufferInfo& buffer, SourceMap& sources) {
  std::string name = buffer.name;
  if (name.empty() && !sources.frames(buffer.site).empty())
    name = name_at(sources.frames(buffer.site).front(), sources);
  return name.empty() || buffer.slots <= 1 ? name : fmt::format("{}#{}", name, buffer.slot);
}

std::string element_names(const std::string& name, const BufferInfo& buffer, ByteRange bytes, int64_t element_bytes) {
  if (name.empty() || bytes.empty() || element_bytes <= 0 || !buffer.bytes.contains(bytes)) return {};
  const int64_t offset = bytes.begin - buffer.bytes.begin;
  if (offset % element_bytes != 0 || bytes.size() % element_bytes != 0) return {};
  const int64_t first = offset / element_bytes;
  const int64_t last = first + bytes.size() / element_bytes - 1;
  return first == last ? fmt::format("{}[{}]", name, first) : fmt::format("{}[{}..{}]", name, first, last);
}

}  // namespace ascsim::tool
