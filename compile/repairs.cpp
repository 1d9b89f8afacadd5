#include "compile/repairs.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>

#include "compile/complaints.h"
#include "compile/resources.h"
#include "source/source.h"

namespace ascsim::tool {
namespace {

using rewrite::Index;

constexpr std::string_view kGivenWay = "ascsim_own_";

// Past an operand of a conditional that starts at `at`.
Index end_of_branch(const rewrite::Source& source, Index at, bool is_last) {
  for (int open_conditionals = 0; at < source.size(); at = source.after(at)) {
    if (source.is_any(at, {";", ")", "]", "}"}) || (source[at] == "," && is_last && open_conditionals == 0)) break;
    if (source[at] == ":" && open_conditionals-- == 0) break;
    if (source[at] == "?") ++open_conditionals;
    if (source[at] == "<" && source.is_word(at - 1)) at = source.closing_angle(at).value_or(at);
  }
  return at;
}

bool is_in_our_headers(std::string_view place) { return place.starts_with(header_folders()[0].string() + "/"); }

class Repairs {
 public:
  explicit Repairs(const std::string& unit) : unit_(unit), source_(unit) {}

  // `half` is a class here, so that it and a built-in number each convert to the other.
  void choose_common_type(const Complaint& error) {
    for (const Index question : source_.find_all("?")) {
      if (place_with_column(question) != error.place || !conditionals_.insert(question).second) continue;
      if (source_[question + 2] == "ascsim") continue;  // that was tried
      const Index colon = end_of_branch(source_, question + 1, false);
      const rewrite::Range first{question + 1, colon};
      const rewrite::Range second{colon + 1, end_of_branch(source_, colon + 1, true)};
      if (source_[colon] != ":" || first.begin == first.end || second.begin == second.end) continue;
      convert_branch(first, second);
      convert_branch(second, first);
    }
  }

  void borrow(const std::string& name) {
    const std::vector<Index> lenders = source_.find_all("ascsim_borrowed");
    if (lenders.empty() || !names_.insert(name).second) return;
    const Index close = source_.partner(lenders.front() + 1);
    bool is_offered = false;
    for (const Index at : source_.find_all(name)) {
      if (at > close && source_[at - 2] == "ascsim_borrowed") return;  // that was tried
      is_offered = is_offered || (at > lenders.front() && at < close && source_[at + 1] == "=");
    }
    if (!is_offered) return;
    source_.insert_after(close, fmt::format(" using ascsim_borrowed::{0}; namespace AscendC {{ using ::{0}; }}", name));
    has_edits_ = true;
  }

  // Every vendor header brings all our names, so a kernel may have taken one that its own includes leave free.
  void give_way(const std::string& name) {
    if (!names_.insert(name).second) return;
    for (const Index at : source_.find_all(name)) {
      const std::string place = source_.place_of(at);
      const bool is_another = source_[at - 1] == "::" && !source_.is_any(at - 2, {"AscendC", "Reg", "Simt", "tiling"});
      if (!is_in_our_headers(place) || place.find("/ascsim/abi/") != std::string::npos || is_another) continue;
      source_.replace(at, fmt::format("{}{}", kGivenWay, name));
      has_edits_ = true;
    }
  }

  std::optional<std::string> edited() const { return has_edits_ ? std::optional(source_.edited()) : std::nullopt; }

 private:
  std::string place_with_column(Index at) const {
    const auto offset = static_cast<size_t>(source_[at].data() - unit_.data());
    return fmt::format("{}:{}", source_.place_of(at), offset - unit_.rfind('\n', offset));
  }

  void convert_branch(rewrite::Range branch, rewrite::Range other) {
    source_.insert_after(branch.begin - 1,
                         fmt::format(" ::ascsim::rewritten::beside<decltype({})>((", source_.spell(other)));
    source_.insert_after(branch.end - 1, "))");
    has_edits_ = true;
  }

  const std::string& unit_;
  rewrite::Source source_;
  std::set<Index> conditionals_;
  std::set<std::string> names_;
  bool has_edits_ = false;
};

bool misses_name(const Complaint& error) {
  return error.says("use of undeclared identifier") || error.says("unknown type name") ||
         error.says("in namespace 'AscendC'");
}

// Clang names the earlier declaration in a note, which for an ambiguity carries the name.
bool clashes_with_ours(const Complaint& error, const std::vector<Complaint>& notes) {
  if (is_in_our_headers(error.place)) return false;
  const bool redefines = error.says("redefinition of '");
  if (!redefines && !(error.says("reference to '") && error.says("is ambiguous"))) return false;
  return std::any_of(notes.begin(), notes.end(), [&](const Complaint& note) {
    return is_in_our_headers(note.place) &&
           (redefines ? note.says("previous definition") : note.quoted.ends_with(error.quoted));
  });
}

}  // namespace

bool repair(std::vector<std::string>& units, const std::string& diagnostics) {
  const std::vector<Complaint> errors = complaints_in(diagnostics, "error");
  const std::vector<Complaint> notes = complaints_in(diagnostics, "note");
  bool has_repaired = false;
  for (std::string& unit : units) {
    Repairs repairs(unit);
    for (const Complaint& error : errors) {
      if (error.says("conditional expression is ambiguous")) repairs.choose_common_type(error);
      if (misses_name(error)) repairs.borrow(error.quoted);
      if (clashes_with_ours(error, notes)) repairs.give_way(error.quoted);
    }
    if (std::optional<std::string> edited = repairs.edited()) {
      unit = std::move(*edited);
      has_repaired = true;
    }
  }
  return has_repaired;
}

bool has_given_way(const std::vector<std::string>& units) {
  return std::any_of(units.begin(), units.end(),
                     [](const std::string& unit) { return unit.find(kGivenWay) != std::string::npos; });
}

}  // namespace ascsim::tool
