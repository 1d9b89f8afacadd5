// Makes a launch say which tiling keys it tests for, and whether it has code for the others. The conditions stay as
// they are, so they cost the same cycles and still serve `if constexpr`.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compile/rewrite/conditions.h"
#include "compile/rewrite/rewrite.h"

namespace ascsim::tool::rewrite {
namespace {

constexpr std::string_view kAcceptCall = "::ascsim::rewritten::accept_any_key()";

// TILING_KEY_IS expands to `(MARKER + ACTUAL == (TESTED))`.
class KeyTests {
 public:
  explicit KeyTests(Source& source) : source_(source), markers_(source.find_all(kKeyTestMarker)) {}

  void rewrite() {
    for (const Index marker : markers_) {
      source_.replace(marker, "");
      if (in_chains_.contains(marker)) continue;
      if (const std::optional<IfStatement> statement = if_statement_around(source_, marker)) {
        rewrite_chain(*statement);
      } else if (only_declares_key(marker)) {
        source_.replace(marker, test_call(marker) + ',');
      } else {
        // The result is kept or passed on, so false means something too.
        source_.replace(marker, fmt::format("{},", kAcceptCall));
      }
    }
  }

 private:
  std::vector<Index> markers_in(Range range) const {
    return {std::lower_bound(markers_.begin(), markers_.end(), range.begin),
            std::lower_bound(markers_.begin(), markers_.end(), std::max(range.begin, range.end))};
  }

  // `TILING_KEY_IS(1);`, which goes with `#if TILING_KEY_VAR == 1`.
  bool only_declares_key(Index marker) const {
    return source_.is_any(marker - 2, {";", "{", "}"}) && source_[source_.after(marker - 1)] == ";";
  }

  std::string test_call(Index marker) const {
    const Index close = source_.partner(marker - 1);
    const Index tested = source_.partner(close - 1);
    return fmt::format("::ascsim::rewritten::test_key({}, {})", source_.spell(marker + 2, tested - 2),
                       source_.spell(tested, close));
  }

  // Code that tests for more keys decides for itself.
  bool serves_other_keys(Range code) const { return does_something(source_, code) && markers_in(code).empty(); }

  // All the tests of `if ... else if ...` are announced ahead of its first condition.
  void rewrite_chain(const IfStatement& first) {
    std::string calls;
    bool has_default = false;
    IfStatement last = first;
    for (std::optional<IfStatement> link = first; link && !markers_in(link->condition).empty();) {
      last = *link;
      for (const Index marker : markers_in(last.condition)) {
        in_chains_.insert(marker);
        calls += test_call(marker) + ", ";
        has_default = has_default || (source_[marker - 2] == "!" && serves_other_keys(last.then));
      }
      link = last.has_else() ? if_statement_at(source_, last.otherwise.begin) : std::nullopt;
    }
    const std::vector<Index> tests = markers_in(last.condition);
    const bool is_negated = !tests.empty() && source_[tests.front() - 2] == "!";
    has_default = has_default || (!is_negated && serves_other_keys(alternative_of(source_, last)));
    source_.insert_after(first.parenthesis, fmt::format("{}{}; ", calls, has_default ? kAcceptCall : "void()"));
  }

  Source& source_;
  std::vector<Index> markers_;
  std::set<Index> in_chains_;
};

}  // namespace

void rewrite_key_tests(Source& source) { KeyTests(source).rewrite(); }

}  // namespace ascsim::tool::rewrite
