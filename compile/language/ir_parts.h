// The text of a module as a list of definitions, for a pass that moves and renames whole functions.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace ascsim::tool::ir {

struct Part {
  enum class Kind : uint8_t { Function, Declaration, Global, Attributes, Other };

  Kind kind = Kind::Other;
  std::string_view text{};     // whole lines
  std::string_view name{};     // "@f", or "#3" for a group of attributes
  std::string_view linkage{};  // empty for the default, which is external

  bool is_local() const { return linkage == "internal" || linkage == "private"; }
};

// Together they are the whole text.
std::vector<Part> parts_of(std::string_view module);

// Calls `visit` with each `@name` and each `#number`, and the line that holds it.
using NameVisitor = std::function<void(std::string_view name, std::string_view line)>;
void visit_names(std::string_view text, const NameVisitor& visit);

// The text with another name wherever `rename` gives one.
using Renamer = std::function<std::optional<std::string>(std::string_view name, std::string_view line)>;
std::string with_names(std::string_view text, const Renamer& rename);

// `@"a b.x"` for `@"a b"` and `.x`.
std::string with_suffix(std::string_view name, std::string_view suffix);

// The definition of a function, in a COMDAT group of its own name if it was in any.
std::string in_own_comdat(std::string function, std::string_view name);

// The declaration of a function, which then needs no definition to link or load.
std::string as_weak_import(std::string_view declaration);

// Adds the nodes that describe the function's loops.
void add_loops_of(std::string_view function, std::unordered_set<std::string_view>& loops);
// Lines of metadata, in which those loops are marked as not to be vectorised.
std::string with_scalar_loops(std::string_view metadata, const std::unordered_set<std::string_view>& loops);

// A second definition of a function cannot share the debug information of the first.
std::string without_debug_information(std::string_view function);

}  // namespace ascsim::tool::ir
