// The parts of an `if` statement, for the passes that need to know which of its branches do something.
#pragma once

#include <optional>

#include "source/source.h"

namespace ascsim::tool::rewrite {

struct IfStatement {
  Index keyword;
  Index parenthesis;
  Range condition;
  Range then;
  Range otherwise;  // after `else`; empty, at the end of the statement, if there is none

  bool has_else() const { return otherwise.begin < otherwise.end; }
};

// Nothing unless `keyword` is an `if` whose condition has no init-statement, so that a pass may add one.
std::optional<IfStatement> if_statement_at(const Source& source, Index keyword);
// The one whose condition holds the token, within nothing but parentheses that group.
std::optional<IfStatement> if_statement_around(const Source& source, Index at);

// Whether there is more than braces, semicolons and `return`.
bool does_something(const Source& source, Range statements);
// What runs in place of `then`: the `else`, or, if `then` ends in `return`, the rest of the block.
Range alternative_of(const Source& source, const IfStatement& statement);

}  // namespace ascsim::tool::rewrite
