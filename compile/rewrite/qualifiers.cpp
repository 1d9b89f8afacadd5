// `__gm__` becomes `/*gm*/`, and so on. Clang passes over it, and the checks of the device's language read it back.
#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "compile/rewrite/rewrite.h"

namespace ascsim::tool::rewrite {
namespace {

constexpr std::string_view kQualifiers[] = {"global",      "aicore",    "host_aicore",    "simd_vf",
                                            "simd_callee", "simt_vf",   "simt_callee",    "gm",
                                            "ubuf",        "local_mem", "tiling_data_ptr"};

// "gm" for `__gm__` and for its marker.
std::string_view name_between_underscores(std::string_view word) {
  if (word.size() < 5 || !word.starts_with("__") || !word.ends_with("__")) return "";
  word = word.substr(2, word.size() - 4);
  constexpr std::string_view kOfMarker = "ascsim_";
  return word.starts_with(kOfMarker) ? word.substr(kOfMarker.size()) : word;
}

// Such as `__vector__`, which makes `__aicore__` needless.
bool has_core_type(const Source& source, Index global) {
  for (Index at = source.statement_start(global); at < source.size() && !source.is_any(at, {"{", ";"});
       at = source.after(at)) {
    const std::string_view name = name_between_underscores(source[at]);
    if (name == "vector" || name == "cube" || name == "mix") return true;
  }
  return false;
}

// `[aicore]` and `[host, aicore]` are what the vendor's qualifiers expand to. An index or a capture precedes no type.
void rewrite_bracketed_qualifier(Source& source, Index core) {
  const Index open = source.opener_around(core);
  if (source[open] != "[" || (!source.is_word(source.after(open)) && !source.is_any(source.after(open), {"~", "::"})))
    return;
  if (source.is_any(source.after(open), {"mutable", "and", "or", "xor"})) return;
  const Range inside{open + 1, source.partner(open)};
  for (Index at = inside.begin; at < inside.end; ++at) {
    if (!source.is_any(at, {"aicore", "host", ","})) return;
  }
  source.erase({open, inside.end + 1});
  source.replace(core, inside.end - inside.begin == 1 ? " /*aicore*/ " : " /*host_aicore*/ ");
}

}  // namespace

bool is_qualifier(std::string_view word) {
  const std::string_view name = name_between_underscores(word);
  return !name.empty() && std::find(std::begin(kQualifiers), std::end(kQualifiers), name) != std::end(kQualifiers);
}

void rewrite_qualifiers(Source& source) {
  for (Index at = 0; at < source.size(); ++at) {
    if (source[at] == "aicore") rewrite_bracketed_qualifier(source, at);
    if (!is_qualifier(source[at])) continue;
    const bool implies_core = source[at] == kGlobalMarker && has_core_type(source, at);
    source.replace(at,
                   fmt::format("/*{}*/{}", name_between_underscores(source[at]), implies_core ? " /*aicore*/" : ""));
  }
}

std::string with_qualifiers_as_words(std::string unit) {
  for (size_t at = unit.find("/*"); at != std::string::npos; at = unit.find("/*", at + 1)) {
    const std::string_view rest = std::string_view(unit).substr(at + 2);
    for (const std::string_view name : kQualifiers) {
      if (!rest.starts_with(name) || !rest.substr(name.size()).starts_with("*/")) continue;
      unit.replace(at, 2, "__").replace(at + 2 + name.size(), 2, "__");
    }
  }
  return unit;
}

}  // namespace ascsim::tool::rewrite
