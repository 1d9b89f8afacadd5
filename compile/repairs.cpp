#include "compile/repairs.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>

#include "compile/diagnostics.h"
#include "compile/language/overloads.h"
#include "compile/language/qualified_source.h"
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
  void choose_common_type(const Diagnostic::Message& error) {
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

  // The device's compiler never sees the condition of an ASSERT, so any error on its line may be in that.
  bool drop_assertion(const Diagnostic::Message& error) {
    bool is_found = false;
    for (const Index at : source_.find_all("droppable_assertion")) {
      if (source_[at + 1] != "(" || !error.place.starts_with(source_.place_of(at) + ":")) continue;
      is_found = true;
      if (!assertions_.insert(at).second) continue;
      source_.erase({at - 3, source_.partner(at + 1) + 1});  // with its `::ascsim::`
      has_edits_ = true;
    }
    return is_found;
  }

  // A unit suite has the CPU debug build's GetPhyAddr, which gives a pointer, but also code under the device's macros.
  void use_numeric_address(const Diagnostic::Message& error) {
    for (const Index at : source_.find_all("GetPhyAddr")) {
      if (!error.place.starts_with(source_.place_of(at) + ":") || !addresses_.insert(at).second) continue;
      source_.replace(at, "ascsim_numeric_address");
      has_edits_ = true;
    }
  }

  void order_specialisations() { has_edits_ = drop_unused_packs(source_) || has_edits_; }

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
  std::set<Index> assertions_;
  std::set<Index> addresses_;
  std::set<std::string> names_;
  bool has_edits_ = false;
};

// Clang names the earlier declaration in a note, which for an ambiguity carries the name.
bool clashes_with_ours(const Diagnostic& error) {
  const bool redefines = error.message.is(Topic::Redefinition);
  if (is_in_our_headers(error.message.place) || (!redefines && !error.message.is(Topic::AmbiguousName))) return false;
  return std::any_of(error.notes.begin(), error.notes.end(), [&](const Diagnostic::Message& note) {
    return is_in_our_headers(note.place) &&
           (redefines ? note.is(Topic::PreviousDefinition) : note.quoted().ends_with(error.message.quoted()));
  });
}

// Whether the head of a template uses its parameter `name`, and only as `name<one token>`.
bool is_given_one_argument(const rewrite::Source& source, Index name) {
  bool is_used = false;
  for (Index at = name + 1; at < source.size() && !source.is_any(at, {"{", ";"}); ++at) {
    if (source[at] != source[name]) continue;
    if (source[at + 1] != "<" || source[at + 3] != ">") return false;
    is_used = true;
  }
  return is_used;
}

std::optional<std::string> without_shared_signature(const std::string& unit, const std::vector<Diagnostic>& errors) {
  std::optional<std::string> renamed;
  for (const Diagnostic& error : errors) {
    if (!error.message.is(Topic::Redefinition) && !error.message.is(Topic::RedeclaredMember)) continue;
    if (error.notes.empty()) continue;
    const QualifiedSource qualified(renamed.value_or(unit), header_folders());
    const Diagnostic::Message& earlier = error.notes.back();
    if (auto text =
            rename_on_device(qualified, {earlier.file, earlier.line}, {error.message.file, error.message.line})) {
      renamed = std::move(text);
    }
  }
  return renamed;
}

}  // namespace

bool drop_unused_packs(rewrite::Source& source) {
  bool has_dropped = false;
  for (const Index at : source.find_all("template")) {
    if (!source.is_any(at - 1, {"<", ","}) || source[at + 1] != "<") continue;
    const Index close = source.closing_angle(at + 1).value_or(at);
    Index comma = at;
    while (comma < close && source[comma] != ",") ++comma;
    const bool ends_in_pack = comma < close && source[comma + 2] == ".";
    if (!ends_in_pack || !source.is_word(close + 2) || !is_given_one_argument(source, close + 2)) continue;
    source.erase({comma, close});
    has_dropped = true;
  }
  return has_dropped;
}

bool repair(std::vector<std::string>& units, const std::string& diagnostics) {
  const std::vector<Diagnostic> errors = read_diagnostics(diagnostics, Diagnostic::Level::Error);
  bool has_repaired = false;
  for (std::string& unit : units) {
    Repairs repairs(unit);
    for (const Diagnostic& error : errors) {
      if (repairs.drop_assertion(error.message)) continue;
      if (error.message.is(Topic::AmbiguousConditional)) repairs.choose_common_type(error.message);
      if (error.message.is(Topic::MissingName)) repairs.borrow(error.message.quoted());
      if (error.message.is(Topic::AmbiguousSpecialisation)) repairs.order_specialisations();
      if (error.message.is(Topic::AddressIsNoNumber)) repairs.use_numeric_address(error.message);
      if (clashes_with_ours(error)) repairs.give_way(error.message.quoted());
    }
    if (std::optional<std::string> edited = repairs.edited()) {
      unit = std::move(*edited);
      has_repaired = true;
    } else if (std::optional<std::string> renamed = without_shared_signature(unit, errors)) {
      unit = std::move(*renamed);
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
