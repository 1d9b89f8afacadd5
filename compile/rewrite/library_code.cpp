#include "compile/rewrite/library_code.h"

#include <algorithm>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "source/source.h"

namespace ascsim::tool::rewrite {
namespace {

// The compiler looks these up by itself.
constexpr std::string_view kImplicitNames[] = {"begin",      "end",           "get",      "initializer_list",
                                               "tuple_size", "tuple_element", "type_info"};

struct Declared {
  std::string_view name{};  // empty if the declaration must stay, or is not understood
  bool is_function = false;
};

// `head` ends before the first `;` or `{`.
Declared read_head(const Source& source, Range head) {
  bool is_template = false;
  bool is_constant = false;
  bool is_alias = false;
  bool is_inline = false;
  bool is_static = false;
  bool must_stay = false;
  Index last_word = -1;
  Index class_name = -1;
  for (Index at = head.begin; at < head.end; at = source.after(at)) {
    const std::string_view token = source[at];
    if (token == "operator") return {.is_function = true};
    if (token == "<") {
      at = source.closing_angle(at).value_or(head.end);
      if (at >= head.end) return {};
    } else if (token == "(" && source.is_attribute_word(at - 1)) {
      for (Index inner = at; inner < source.partner(at); ++inner)
        must_stay |= source.is_any(
            inner, {"used", "__used__", "constructor", "__constructor__", "destructor", "__destructor__"});
    } else if (token == "(") {
      // With a body, it is exported. Without, it could be a variable with arguments for its constructor.
      const bool may_act = source[head.end] == "{" ? !is_inline : is_inline || is_static;
      const bool stays =
          must_stay || (may_act && !is_template && !is_constant) || source[at + 1] == "*" || source[at + 1] == "&";
      return {stays ? "" : source[last_word], true};
    } else if (token == "=") {
      return {(is_alias || is_constant) && !must_stay ? source[last_word] : ""};
    } else if (token == ":") {
      break;
    } else if (source.is_any(at, {"typedef", "enum", "namespace", "static_assert", "asm", ","})) {
      return {};
    } else if (source.is_word(at) && !source.is_attribute_word(at)) {
      is_template |= token == "template" && source[at + 1] == "<";
      is_constant |= token == "constexpr";
      is_alias |= token == "using";
      is_inline |= token == "inline";
      is_static |= token == "static";
      if (source.is_any(last_word, {"struct", "class"})) class_name = at;
      last_word = at;
    }
  }
  if (is_alias) return {source[last_word]};
  if (source[class_name + 1] == "::") return {};
  if (is_template) return {source[class_name]};
  // A static member could have a constructor to run.
  for (Index at = head.end; at < source.partner(head.end); ++at) must_stay |= source[at] == "static";
  return {class_name == last_word && !must_stay ? source[class_name] : ""};
}

bool opens_namespace(const Source& source, Range head) {
  const Index first = source[head.begin] == "inline" ? head.begin + 1 : head.begin;
  return source[head.end] == "{" &&
         (source[first] == "namespace" || (source[first] == "extern" && first + 2 == head.end));
}

class LibraryCode {
 public:
  LibraryCode(const std::string& unit, std::span<const std::filesystem::path> libraries) : source_(unit) {
    const auto is_library = [&](const LineMarker& marker) {
      return marker.is_system_header || std::any_of(libraries.begin(), libraries.end(), [&](const auto& folder) {
               return marker.file.starts_with(folder.native() + '/');
             });
    };
    for (const LineMarker& marker : source_.line_markers()) {
      if (is_library(marker) == (borders_.size() % 2 == 0)) borders_.push_back(unit.data() + marker.offset);
    }
    read_declarations();
    read_scopes();
  }

  std::string without_unused() {
    for (const std::string_view name : kImplicitNames) use(name);
    while (!unread_.empty()) {
      const Range code = unread_.back();
      unread_.pop_back();
      for (Index at = code.begin; at < code.end; ++at) {
        if (!source_.is_word(at) || !unused_.contains(source_[at])) continue;
        if (!is_member_or_enumerator(at) || !is_in_library({at, at + 1})) use(source_[at]);
      }
    }
    for (const auto& [name, declarations] : unused_) {
      for (const Range declaration : declarations) source_.erase(declaration);
    }
    return source_.edited();
  }

 private:
  void read_declarations() {
    bool starts_declaration = true;
    for (Index begin = 0, end = 0; begin < source_.size(); begin = end) {
      Range head{begin, begin};
      while (head.end < source_.size() && !source_.is_any(head.end, {";", "{", "}"}))
        head.end = source_.after(head.end);
      Declared declared;
      bool is_whole = true;
      if (opens_namespace(source_, head)) {
        end = head.end + 1;
      } else {
        declared = read_head(source_, head);
        end = source_.after(head.end);
        if (source_[head.end] == "{" && source_[end] == ";") ++end;
        // A constructor may have braces before its body.
        is_whole = source_[end - 1] == ";" || source_[head.end] == "}" ||
                   (declared.is_function && !source_.is_any(end, {",", "{"}));
      }
      const bool may_go = starts_declaration && is_whole && !declared.name.empty() && can_erase({begin, end});
      (may_go ? unused_[declared.name] : unread_).push_back({begin, end});
      starts_declaration = is_whole;
    }
  }

  void read_scopes() {
    for (Index at : source_.find_all("namespace")) {
      while (source_.is_word(++at) || source_[at] == "::") namespaces_.insert(source_[at]);
    }
    for (Index at : source_.find_all("enum")) {
      while (at < source_.size() && !source_.is_any(at, {"{", ";", ")"})) at = source_.after(at);
      if (source_[at] == "{") enumerator_lists_.insert(at);
    }
  }

  // Our headers have an enumerator for nearly every function, by the same name.
  bool is_member_or_enumerator(Index at) const {
    if (source_[at - 1] == "::")
      return source_.is_word(at - 2) && source_.touches_next(at - 2) && !namespaces_.contains(source_[at - 2]);
    return source_.is_any(at - 1, {"{", ","}) && source_.is_any(at + 1, {",", "}", "="}) &&
           enumerator_lists_.contains(source_.opener_around(at));
  }

  std::string_view text_of(Range range) const { return {source_[range.begin].begin(), source_[range.end - 1].end()}; }

  bool is_in_library(Range range) const {
    const auto next = std::upper_bound(borders_.begin(), borders_.end(), text_of(range).begin());
    return (next - borders_.begin()) % 2 == 1 && (next == borders_.end() || text_of(range).end() <= *next);
  }

  // A pragma would stay behind.
  bool can_erase(Range range) const {
    return range.end <= source_.size() && is_in_library(range) &&
           text_of(range).find("#pragma") == std::string_view::npos;
  }

  void use(std::string_view name) {
    const auto found = unused_.find(name);
    if (found == unused_.end()) return;
    unread_.insert(unread_.end(), found->second.begin(), found->second.end());
    unused_.erase(found);
  }

  Source source_;
  std::vector<const char*> borders_;  // where library code begins and ends, in turn
  std::unordered_set<std::string_view> namespaces_;
  std::unordered_set<Index> enumerator_lists_;
  std::unordered_map<std::string_view, std::vector<Range>> unused_;
  std::vector<Range> unread_;  // code that stays, and whose words are still to be looked at
};

}  // namespace

std::string without_unused_library_code(const std::string& unit, std::span<const std::filesystem::path> libraries) {
  return LibraryCode(unit, libraries).without_unused();
}

}  // namespace ascsim::tool::rewrite
