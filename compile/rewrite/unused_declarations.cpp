// Our headers mark the declarations in their long tables with the words that call for them. Those that no later code
// calls for are dropped, so that clang need not parse them.
#include <boost/range/adaptor/reversed.hpp>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "compile/rewrite/rewrite.h"

namespace ascsim::tool::rewrite {
namespace {

// Past the first `;` or the first pair of braces.
Index end_of_declaration(const Source& source, Index at) {
  while (at < source.size() && !source.is_any(at, {";", "{"})) at = source.after(at);
  return source.after(at);
}

// A kernel's name must stand for one function, so a built-in of that name gives way.
std::unordered_set<std::string_view> kernel_names(const Source& source) {
  std::unordered_set<std::string_view> names;
  for (Index at : source.find_all(kGlobalMarker)) {
    while (at < source.size() && !source.is_any(at, {"(", ";", "{"})) {
      at = source.after(at);
      if (source[at] == "(" && (source.is_attribute_word(at - 1) || source[at - 1].starts_with("__")))
        at = source.after(at);
    }
    names.insert(source[at - 1]);
  }
  return names;
}

}  // namespace

void drop_unused_declarations(Source& source) {
  const std::vector<Index> markers = source.find_all(kOnDemandMarker);
  const std::unordered_set<std::string_view> kernels = kernel_names(source);
  std::unordered_set<std::string_view> used;
  const auto note_words = [&](Index begin, Index end) {
    for (Index at = begin; at < end; ++at) {
      if (source.is_word(at) && !kernels.contains(source[at])) used.insert(source[at]);
    }
  };
  // From the last to the first, since a declaration that stays may call for earlier ones.
  Index unread_end = source.size();
  for (const Index marker : boost::adaptors::reverse(markers)) {
    if (marker >= unread_end) continue;
    const Range declaration{marker + 2, end_of_declaration(source, marker)};
    note_words(declaration.end, unread_end);
    bool is_used = false;
    for (unread_end = declaration.begin; source[unread_end - 2] == kOnDemandMarker; unread_end -= 2) {
      is_used = is_used || used.contains(source[unread_end - 1]);
    }
    source.erase({unread_end, is_used ? declaration.begin : declaration.end});
    if (is_used) note_words(declaration.begin, declaration.end);
  }
}

}  // namespace ascsim::tool::rewrite
