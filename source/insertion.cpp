#include "source/insertion.h"

#include <algorithm>
#include <map>

namespace ascsim::tool {
namespace {

const Statement* sibling(const Statement& statement, std::ptrdiff_t step) {
  const auto& all = statement.parent->children;
  const std::ptrdiff_t at = std::find(all.begin(), all.end(), &statement) - all.begin() + step;
  return at >= 0 && at < std::ssize(all) ? all[at] : nullptr;
}

// Where the token before it ends.
size_t end_of_head(const Statement& body) { return std::prev(body.tokens.data())->end(); }

bool has_directive(const Outline& outline, size_t begin, size_t end) {
  const auto all = outline.directives_within(begin, end);
  return std::any_of(all.begin(), all.end(), [](const SourceToken& directive) {
    return directive_name(directive) != "pragma" && !is_line_marker(directive);
  });
}

// Whether `previous` gets its body from an `#if` with no `#else`. Where that is false, `next` is the body.
bool may_take_as_body(const Outline& outline, const Statement& previous, const Statement& next) {
  int open = 0;
  for (const SourceToken& directive : outline.directives_within(previous.begin(), next.begin())) {
    const std::string_view name = directive_name(directive);
    if (directive.offset >= previous.end()) return open > 0 && name != "else";
    if (name.starts_with("if")) ++open;
    if (name == "else" || (name == "endif" && open > 0)) open = std::max(open - 1, 0);
  }
  return false;
}

std::string_view without_margin(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\r"), text.size()));
}

// The code that goes around one statement.
class Surround {
 public:
  explicit Surround(const Gap& gap) : file_(gap.file), outline_(*gap.outline), statement_(*gap.statement) {}

  void add(const Insertion& insertion) {
    CodeLines& code = insertion.gap.side == Gap::Side::Before ? before_ : after_;
    code.insert(code.end(), insertion.code.begin(), insertion.code.end());
  }

  void open(std::vector<TextEdit>& edits) const {
    const size_t begin = statement_.begin();
    const bool is_bare = statement_.is_bare_body();
    if (is_bare && is_apart_from_head()) {
      insert(edits, top(), head_indentation() + '{' + line_end() + as_lines(before_));
    } else if (statement_.starts_line()) {
      if (is_bare) insert(edits, end_of_head(statement_), " {");
      insert(edits, top(), as_lines(before_));
    } else if (is_bare && moves_to_own_line()) {
      edits.push_back({file_, end_of_head(statement_), begin, " {" + line_end() + as_lines(before_) + indentation()});
    } else {
      insert(edits, begin, (is_bare ? "{ " : "") + in_one_line(before_, "", " "));
    }
  }

  void close(std::vector<TextEdit>& edits) const {
    const bool is_bare = statement_.is_bare_body();
    if (ends_line()) {
      insert(edits, outline_.offset_of(statement_.last_line() + 1),
             as_lines(after_) + (is_bare ? head_indentation() + '}' + line_end() : ""));
    } else {
      insert(edits, statement_.end(), in_one_line(after_, " ", "") + (is_bare ? " }" : ""));
    }
  }

 private:
  void insert(std::vector<TextEdit>& edits, size_t at, std::string text) const {
    if (!text.empty()) edits.push_back({file_, at, at, std::move(text)});
  }

  std::string_view text(size_t begin, size_t end) const {
    return std::string_view(outline_.text()).substr(begin, end - begin);
  }
  std::string_view rest_of_line(size_t from) const { return text(from, outline_.text().find('\n', from)); }
  std::string line_end() const { return std::string(outline_.line_end_at(statement_.begin())); }

  // Both braces must then lie in the body's own branch of the `#if`.
  bool is_apart_from_head() const { return has_directive(outline_, end_of_head(statement_), statement_.begin()); }

  bool ends_line() const {
    const std::string_view rest = without_margin(rest_of_line(statement_.end()));
    const bool is_continued = rest.ends_with('\\') || rest.ends_with("\\\r");
    return statement_.macro.empty() && (rest.empty() || (rest.starts_with("//") && !is_continued));
  }

  bool moves_to_own_line() const {
    return ends_line() && statement_.first_line() == statement_.last_line() &&
           without_margin(text(end_of_head(statement_), statement_.begin())).empty();
  }

  // Above the comments and pragmas that belong to the statement.
  size_t top() const {
    int line = statement_.first_line();
    const bool follows_block_comment =
        text(end_of_head(statement_), statement_.begin()).find("/*") != std::string::npos;
    for (; statement_.macro.empty() && line > 1; --line) {
      const std::string_view above = without_margin(rest_of_line(outline_.offset_of(line - 1)));
      const bool is_pragma = above.starts_with('#') && directive_name({above}) == "pragma";
      if (!is_pragma && (!above.starts_with("//") || follows_block_comment)) break;
    }
    return outline_.offset_of(line);
  }

  std::string head_indentation() const { return std::string(outline_.indentation_at(statement_.parent->begin())); }

  std::string indentation() const {
    if (statement_.is_bare_body() && !statement_.starts_line()) return head_indentation() + level();
    return std::string(outline_.indentation_at(statement_.begin()));
  }

  // By how much the nearest braces indent what they hold.
  std::string level() const {
    for (const Statement* inner = &statement_; inner->parent != nullptr; inner = inner->parent) {
      const Statement* owner = inner->parent->parent;
      if (!inner->starts_line() || inner->parent->kind != Statement::Kind::Block || owner == nullptr) continue;
      const std::string_view own = outline_.indentation_at(inner->begin());
      const std::string_view outer = outline_.indentation_at(inner->parent->end() - 1);
      if (own.size() > outer.size() && own.starts_with(outer)) return std::string(own.substr(outer.size()));
    }
    return "    ";
  }

  std::string as_lines(const CodeLines& code) const {
    const size_t column_of_backslash = rest_of_line(outline_.offset_of(statement_.first_line())).rfind('\\');
    std::string lines;
    for (const std::string& line : code) {
      std::string laid = indentation();
      for (size_t depth = line.find_first_not_of('\t'); depth > 0; --depth) laid += level();
      laid += without_margin(line);
      if (!statement_.macro.empty()) {
        laid.resize(std::max(laid.size() + 1, column_of_backslash == std::string::npos ? 0 : column_of_backslash), ' ');
        laid += '\\';
      }
      lines += laid + line_end();
    }
    return lines;
  }

  static std::string in_one_line(const CodeLines& code, std::string_view lead, std::string_view trail) {
    std::string joined;
    for (const std::string& line : code) joined.append(lead).append(without_margin(line)).append(trail);
    return joined;
  }

  std::string file_;
  const Outline& outline_;
  const Statement& statement_;
  CodeLines before_;
  CodeLines after_;
};

}  // namespace

int Gap::line() const {
  if (side == Side::After) return statement->last_line() + 1;
  int line = statement->first_line();
  if (statement->parent == nullptr || !statement->macro.empty()) return line;
  // `#pragma unroll` must stay next to its loop.
  const auto above = outline->directives_within(end_of_head(*statement), statement->begin());
  for (auto at = above.rbegin(); at != above.rend() && directive_name(*at) == "pragma"; ++at) line = at->line;
  return line;
}

const Statement& Gap::function() const {
  const Statement* outer = statement;
  while (outer->holds_code && outer->parent != nullptr) outer = outer->parent;
  return *outer;
}

bool Gap::needs_scope() const {
  const auto& siblings = statement->parent->children;
  return !statement->macro.empty() || std::any_of(siblings.begin(), siblings.end(), [](const Statement* other) {
    return other->kind == Statement::Kind::Label || other->mentions("goto");
  });
}

std::optional<Gap> usable(Gap gap) {
  const Statement& statement = *gap.statement;
  if (statement.parent == nullptr || statement.kind == Statement::Kind::Label) return std::nullopt;
  const bool leaves = statement.starts_with("return") || statement.starts_with("break") ||
                      statement.starts_with("continue") || statement.starts_with("goto");
  if (gap.side == Gap::Side::After && leaves) return std::nullopt;
  if (statement.is_bare_body()) {
    const bool is_whole = statement.tokens.back().text == ";" || statement.tokens.back().text == "}";
    if (!is_whole || has_directive(*gap.outline, statement.begin(), statement.end())) return std::nullopt;
    return gap;
  }
  if (!statement.parent->is_code_block()) return std::nullopt;
  // A macro's first and last statements join up with the code around its uses.
  const bool is_macro_top = statement.parent->parent == nullptr;
  if (gap.side == Gap::Side::After) {
    const Statement* next = sibling(statement, 1);
    const bool is_adjacent = next != nullptr && next->kind != Statement::Kind::Label &&
                             !has_directive(*gap.outline, statement.end(), next->begin());
    if (!is_adjacent) return is_macro_top ? std::nullopt : std::optional(gap);
    gap.statement = next;
    gap.side = Gap::Side::Before;
    return gap;
  }
  const Statement* previous = sibling(statement, -1);
  if (previous == nullptr) return is_macro_top ? std::nullopt : std::optional(gap);
  if (may_take_as_body(*gap.outline, *previous, statement)) return std::nullopt;
  // What ends in neither, such as `_Pragma("unroll")`, may belong to the loop that follows it.
  const std::string_view last = previous->tokens.back().text;
  if (statement.kind == Statement::Kind::Loop && last != ";" && last != "}" && last != ":") gap.statement = previous;
  return gap;
}

std::vector<TextEdit> edits_for(std::span<const Insertion> insertions) {
  std::map<std::pair<std::string, size_t>, Surround> surrounds;
  for (const Insertion& insertion : insertions) {
    const Gap& gap = insertion.gap;
    surrounds.try_emplace({gap.file, gap.statement->begin()}, gap).first->second.add(insertion);
  }
  // Where edits meet, inner statements end before outer ones, and then the next begins.
  std::vector<TextEdit> edits;
  std::for_each(surrounds.rbegin(), surrounds.rend(), [&](const auto& entry) { entry.second.close(edits); });
  for (const auto& entry : surrounds) entry.second.open(edits);
  return edits;
}

}  // namespace ascsim::tool
