#include "source/collective_place.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>

namespace ascsim::tool {
namespace {

bool names_own_index(const SourceToken& token) {
  constexpr std::array kParts{"blockid", "block_id", "threadid", "thread_id", "coreid", "core_id"};
  return std::any_of(kParts.begin(), kParts.end(),
                     [&](const char* part) { return boost::icontains(token.text, part); });
}

// A branch is taken to differ unless it cannot, and a loop to be the same unless it counts by the core or the thread.
bool may_diverge(const Statement& statement) {
  const auto condition = statement.condition;
  if (statement.kind == Statement::Kind::Loop) return std::any_of(condition.begin(), condition.end(), names_own_index);
  const auto is_uniform = [](const SourceToken& token) {
    return token.text == "TILING_KEY_IS" || token.text == "ASCEND_IS_AIV" || token.text == "ASCEND_IS_AIC";
  };
  return statement.kind == Statement::Kind::Branch && !statement.is_constexpr &&
         (std::none_of(condition.begin(), condition.end(), is_uniform) ||
          std::any_of(condition.begin(), condition.end(), names_own_index));
}

// `in_loop`: a `break` or `continue` here stays within the statement that is being judged.
bool may_leave(const Statement& statement, bool is_conditional = false, bool in_loop = false) {
  if (statement.kind == Statement::Kind::Plain) {
    const bool ends_round = statement.starts_with("break") || statement.starts_with("continue");
    return is_conditional &&
           (statement.starts_with("return") || statement.starts_with("goto") || (ends_round && !in_loop));
  }
  const bool is_loop = statement.kind == Statement::Kind::Loop || statement.starts_with("switch");
  return std::any_of(statement.children.begin(), statement.children.end(), [&](const Statement* child) {
    return may_leave(*child, is_conditional || may_diverge(statement), in_loop || is_loop);
  });
}

}  // namespace

bool is_reached_by_all(const Statement& statement) {
  for (const Statement* inner = &statement; inner->parent != nullptr && inner->parent->holds_code;) {
    const Statement& outer = *inner->parent;
    if (may_diverge(outer)) return false;
    if (outer.kind == Statement::Kind::Block && &before_early_exits(*inner, 0) != inner) return false;
    inner = &outer;
  }
  return true;
}

const Statement& before_early_exits(const Statement& later, int after_line) {
  for (const Statement* earlier : later.parent->children) {
    if (earlier == &later) break;
    if (earlier->first_line() > after_line && may_leave(*earlier)) return *earlier;
  }
  return later;
}

}  // namespace ascsim::tool
