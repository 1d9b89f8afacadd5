#include "compile/language/qualified_source.h"

#include <algorithm>
#include <iterator>

#include "compile/rewrite/rewrite.h"

namespace ascsim::tool {
namespace {

using rewrite::Index;

// False if the token is no qualifier of a function.
bool add_qualifier(FunctionQualifiers& to, const rewrite::Source& source, Index at) {
  if (source[at] == "__global__") return to.kernel = true;
  if (source[at] == "__aicore__") return to.core = true;
  if (source.is_any(at, {"__simd_vf__", "__simd_callee__", "__simt_vf__", "__simt_callee__"})) return to.vector = true;
  const bool is_default = source[at] == "default" && source[at - 1] == "=";
  return (is_default || source.is_any(at, {"__host_aicore__", "constexpr"})) && (to.either = true);
}

// The brace of the body, or what ends the declaration. A constructor may have braces before its body.
Index end_of_head(const rewrite::Source& source, Index at) {
  for (; at < source.size() && !source.is_any(at, {";", "}"}); at = source.after(at)) {
    if (source[at] == "{" && !source.is_any(source.after(at), {",", "{"})) break;
  }
  return at;
}

}  // namespace

QualifiedSource::QualifiedSource(const std::string& unit, std::span<const std::filesystem::path> libraries)
    : libraries_(libraries), text_(rewrite::with_qualifiers_as_words(unit)), source_(text_) {
  read_lines();
  for (Index at = 0; at < source_.size(); ++at) {
    FunctionQualifiers unused;
    const bool is_gm = source_[at] == "__gm__";
    if ((!is_gm && !add_qualifier(unused, source_, at)) || !is_users(at)) continue;
    const rewrite::Source::Scope scope = source_.scope_at(at);
    if (scope != rewrite::Source::Scope::Namespace && scope != rewrite::Source::Scope::Class) continue;
    if (is_gm) {
      gm_lines_.emplace(place_of(at).file, place_of(at).line);
    } else if (functions_.empty() || at >= functions_.back().head.end) {
      read_function(at);
    }
  }
}

void QualifiedSource::read_lines() {
  const std::vector<rewrite::LineMarker>& markers = source_.line_markers();
  for (size_t i = 0; i < markers.size(); ++i) {
    const rewrite::LineMarker& marker = markers[i];
    lines_[marker.offset] = {nullptr, 0};
    if (marker.is_system_header || !marker.file.starts_with('/') || marker.file.starts_with("/<")) continue;
    if (is_library(marker.file)) continue;
    const size_t end = i + 1 < markers.size() ? text_.rfind('\n', markers[i + 1].offset - 2) : text_.size();
    int number = static_cast<int>(marker.line);
    for (size_t at = marker.offset; at < end; at = std::min(text_.find('\n', at), end) + 1, ++number) {
      lines_[at] = {&marker.file, number};
      if (text_[at] != '\n') user_lines_[marker.file][number] = at;
    }
  }
}

void QualifiedSource::read_function(Index qualifier) {
  const rewrite::Range head{source_.statement_start(qualifier), end_of_head(source_, qualifier)};
  Function function{{}, head, source_.after(head.end)};
  for (Index at = head.begin; at < head.end; at = source_.after(at)) add_qualifier(function.qualifiers, source_, at);
  functions_.push_back(function);
  for (Index at = head.begin; at < head.end; ++at) {
    if (!source_.is_word(at) || (source_[at] != "operator" && !source_.is_any(at + 1, {"(", "<", ")"}))) continue;
    const ir::Place place = place_of(at);
    names_[{place.file, place.line, source_[at]}] = function.qualifiers;
  }
}

bool QualifiedSource::is_users(Index token) const {
  const auto next = lines_.upper_bound(offset_of(token));
  return next != lines_.begin() && std::prev(next)->second.file != nullptr;
}

bool QualifiedSource::is_library(const std::string& file) const {
  return std::any_of(libraries_.begin(), libraries_.end(),
                     [&](const std::filesystem::path& folder) { return file.starts_with(folder.native() + '/'); });
}

FunctionQualifiers QualifiedSource::qualifiers_of(const ir::Place& place, std::string_view name) const {
  if (name.starts_with('~')) name.remove_prefix(1);
  const auto found = names_.find({place.file, place.line, name.substr(0, name.find_first_of(" \"!%&(*+,-/<=>[^|~"))});
  return found == names_.end() ? FunctionQualifiers{} : found->second;
}

bool QualifiedSource::is_in_device_function(const ir::Place& place) const {
  const std::optional<size_t> line = offset_of({place.file, place.line, 1});
  return line && std::any_of(functions_.begin(), functions_.end(), [&](const Function& function) {
           return function.qualifiers.is_device_only() && function.end <= source_.size() &&
                  text_.rfind('\n', offset_of(function.head.end)) < *line && *line <= offset_of(function.end - 1);
         });
}

std::optional<size_t> QualifiedSource::offset_of(const ir::Place& place) const {
  const auto file = user_lines_.find(place.file);
  if (file == user_lines_.end() || !file->second.contains(place.line) || place.column == 0) return std::nullopt;
  return file->second.at(place.line) + place.column - 1;
}

std::optional<Index> QualifiedSource::token_at(const ir::Place& place) const {
  const std::optional<size_t> offset = offset_of(place);
  if (!offset) return std::nullopt;
  Index low = 0;
  for (Index high = source_.size() - 1; low < high;) {
    const Index middle = (low + high) / 2;
    if (offset_of(middle) < *offset) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return offset_of(low) == *offset ? std::optional(low) : std::nullopt;
}

ir::Place QualifiedSource::place_of(Index token) const {
  if (!is_users(token)) return {};
  const auto& [start, line] = *std::prev(lines_.upper_bound(offset_of(token)));
  return {*line.file, line.number, static_cast<int>(offset_of(token) - start) + 1};
}

std::string_view QualifiedSource::line_at(const ir::Place& place) const {
  const std::optional<size_t> start = offset_of({place.file, place.line, 1});
  return start ? std::string_view(text_).substr(*start, text_.find('\n', *start) - *start) : "";
}

}  // namespace ascsim::tool
