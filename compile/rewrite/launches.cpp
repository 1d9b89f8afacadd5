// `k<T><<<a, b>>>(x)` becomes `Launcher("k<T>", [&](auto&... v) { k<T>(v...); }).configure(a, b)(x)`.
#include <fmt/core.h>

#include "compile/rewrite/rewrite.h"

namespace ascsim::tool::rewrite {
namespace {

bool is_triple(const Source& source, Index at, std::string_view text) {
  return source[at] == text && source[at + 1] == text && source[at + 2] == text;
}

bool opens_launch(const Source& source, Index at) {
  return is_triple(source, at, "<") && !source.is_any(at - 1, {"operator", "<"});
}

bool is_name(const Source& source, Index at) {
  return source.is_word(at) && !source.is_any(at, {"return", "else", "do"});
}

// The start of `name`, `name<...>`, `name[...]` or `(...)` that ends at `last`.
std::optional<Index> start_of_part(const Source& source, Index last) {
  while (source[last] == "]" && source.partner(last) < last) last = source.partner(last) - 1;
  if (source[last] == ")" && source.partner(last) < last) return source.partner(last);
  if (source[last] == ">") last = source.opening_angle(last).value_or(0) - 1;
  if (!is_name(source, last)) return std::nullopt;
  return source[last - 1] == "template" ? last - 1 : last;
}

Index start_of_kernel(const Source& source, Index opening) {
  std::optional<Index> start = start_of_part(source, opening - 1);
  if (!start) source.reject(opening, "`<<<` must follow the name of a kernel");
  while (source.is_any(*start - 1, {"::", ".", "->"})) {
    // Before a leading `::`, parentheses are those of an `if` or a loop.
    const bool is_global = source[*start - 1] == "::" && source[*start - 2] == ")";
    const std::optional<Index> outer = is_global ? std::nullopt : start_of_part(source, *start - 2);
    if (!outer) return *start - 1;
    start = outer;
  }
  return *start;
}

// The last `>>>(` of the statement, since template arguments in the configuration can end the same way.
Index find_closing(const Source& source, Index opening) {
  std::optional<Index> closing;
  for (Index at = opening + 3; at < source.size(); at = source.after(at)) {
    if (source.is_any(at, {";", ")", "]", "}"}) || opens_launch(source, at)) break;
    if (is_triple(source, at, ">") && source[at + 3] == "(") closing = at;
  }
  if (!closing) source.reject(opening, "`<<<` has no `>>>` followed by the kernel's arguments");
  return *closing;
}

void replace_triple(Source& source, Index at, std::string_view text) {
  source.replace(at, text);
  source.replace(at + 1, "");
  source.replace(at + 2, "");
}

// NULL is an integer once it has been passed on.
void keep_null_arguments(Source& source, Index parenthesis) {
  for (Index at = parenthesis + 1; at < source.partner(parenthesis); at = source.after(at)) {
    if (source[at] == "__null") source.replace(at, "nullptr");
  }
}

struct Forwarding {
  std::string parameters = "auto&... ascsim_values";
  std::string arguments = "ascsim_values...";
};

// A literal 0 converts to a pointer only where it is written, so the call repeats it.
Forwarding forwarding_for(const Source& source, Index parenthesis) {
  Forwarding each{"", ""};
  bool has_zero = false;
  const Index close = source.partner(parenthesis);
  for (Index begin = parenthesis + 1, end = begin; begin < close; begin = ++end) {
    for (; end < close && source[end] != ","; end = source.after(end)) {
      if (source[end] == "<") end = source.closing_angle(end).value_or(end);
    }
    if (source[end - 1] == ".") return {};  // a pack, of unknown length
    const bool is_zero = end == begin + 1 && whole_literal(source[begin]) == 0;
    const std::string_view comma = each.arguments.empty() ? "" : ", ";
    const std::string name = fmt::format("ascsim_value_{}", begin - parenthesis);
    each.parameters += fmt::format("{}auto& {}", comma, name);
    each.arguments += fmt::format("{}{}", comma, is_zero ? source[begin] : name);
    has_zero = has_zero || is_zero;
  }
  return has_zero ? each : Forwarding{};
}

}  // namespace

void rewrite_launches(Source& source) {
  for (const Index opening : source.find_all("<")) {
    if (!opens_launch(source, opening)) continue;
    const Index start = start_of_kernel(source, opening);
    const Index closing = find_closing(source, opening);
    const Forwarding forwarding = forwarding_for(source, closing + 3);
    source.insert_before(start, fmt::format(" ::ascsim::rewritten::Launcher(\"{}\", [&]({}) {{ ",
                                            escape(source.spell(start, opening)), forwarding.parameters));
    replace_triple(source, opening, fmt::format("({}); }}).configure(", forwarding.arguments));
    replace_triple(source, closing, ")");
    keep_null_arguments(source, closing + 3);
  }
}

}  // namespace ascsim::tool::rewrite
