#include "compile/rewrite/conditions.h"

namespace ascsim::tool::rewrite {
namespace {

Index parenthesis_after(const Source& source, Index keyword) {
  return keyword + (source[keyword + 1] == "constexpr" ? 2 : 1);
}

// A loop, since a chain of `else if` may be thousands long.
Index end_of_statement(const Source& source, Index at) {
  for (int open_ifs = 0; at < source.size(); --open_ifs, ++at) {
    for (; source.is_any(at, {"if", "for", "while", "switch"}); at = source.after(parenthesis_after(source, at))) {
      open_ifs += source[at] == "if" ? 1 : 0;
    }
    if (source[at] != "{") {
      while (at < source.size() && !source.is_any(at, {";", "}"})) at = source.after(at);
    }
    if (source[at] != "}") at = source.after(at);
    if (open_ifs == 0 || source[at] != "else") break;
  }
  return std::min(at, source.size());
}

bool ends_in_return(const Source& source, Range statement) {
  if (source[statement.begin] != "{") return source[statement.begin] == "return";
  const Index semicolon = statement.end - 2;
  return source[semicolon] == ";" && source[source.statement_start(semicolon)] == "return";
}

}  // namespace

std::optional<IfStatement> if_statement_at(const Source& source, Index keyword) {
  const Index open = parenthesis_after(source, keyword);
  if (source[keyword] != "if" || source[open] != "(" || source.partner(open) == open) return std::nullopt;
  const Range condition{open + 1, source.partner(open)};
  for (Index at = condition.begin; at < condition.end; at = source.after(at)) {
    if (source[at] == ";") return std::nullopt;
  }
  const Range then{condition.end + 1, end_of_statement(source, condition.end + 1)};
  const Range otherwise = source[then.end] == "else" ? Range{then.end + 1, end_of_statement(source, then.end + 1)}
                                                     : Range{then.end, then.end};
  return IfStatement{keyword, open, condition, then, otherwise};
}

std::optional<IfStatement> if_statement_around(const Source& source, Index at) {
  for (Index open = source.opener_around(at); source[open] == "("; open = source.opener_around(open)) {
    if (source[open - 1] == "if") return if_statement_at(source, open - 1);
    if (source[open - 1] == "constexpr") return if_statement_at(source, open - 2);
    if (source.is_word(open - 1) && source[open - 1] != "__builtin_expect") break;
  }
  return std::nullopt;
}

bool does_something(const Source& source, Range statements) {
  for (Index at = statements.begin; at < statements.end; ++at) {
    if (!source.is_any(at, {"{", "}", ";", "return"})) return true;
  }
  return false;
}

Range alternative_of(const Source& source, const IfStatement& statement) {
  const Index block = source.opener_around(statement.keyword);
  if (statement.has_else() || block < 0 || !ends_in_return(source, statement.then)) return statement.otherwise;
  return {statement.then.end, source.partner(block)};
}

}  // namespace ascsim::tool::rewrite
