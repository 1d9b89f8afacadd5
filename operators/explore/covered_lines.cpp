#include "operators/explore/covered_lines.h"

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>

#include "base/input_file.h"
#include "base/stored_text.h"
#include "compile/resources.h"
#include "source/outline.h"
#include "source/sync_calls.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

std::string line_around(std::string_view text, size_t offset) {
  const size_t begin = text.find_last_of("\r\n", offset) + 1;
  return boost::algorithm::trim_copy(stored_text(text.substr(begin, text.find_first_of("\r\n", offset) - begin)));
}

// A file's own macro counts where it is used, since that is the line that runs.
std::vector<std::string_view> sync_names_in(const SourceTokens& tokens) {
  std::vector<std::string_view> names;
  for (const SyncApi& api : kSyncApis) names.push_back(api.name);
  const auto is_sync = [&](const SourceToken& token) {
    return std::find(names.begin(), names.end(), token.text) != names.end();
  };
  for (const MacroTokens& macro : tokens.macros) {
    if (std::any_of(macro.body.begin(), macro.body.end(), is_sync)) names.push_back(macro.name);
  }
  return names;
}

void add_sync_lines(const std::string& file, const Outline& outline, const std::set<int>& reached,
                    std::vector<CoveredLine>& to) {
  const SourceTokens& tokens = outline.tokens();
  const std::vector<std::string_view> names = sync_names_in(tokens);
  int last_line = 0;
  for (size_t i = 1; i + 1 < tokens.code.size(); ++i) {
    const SourceToken& token = tokens.code[i];
    const std::string_view next = tokens.code[i + 1].text;
    const bool is_call = (next == "(" || next == "<" || next == ";") && tokens.code[i - 1].text != "void";
    if (!is_call || token.line == last_line || std::find(names.begin(), names.end(), token.text) == names.end())
      continue;
    to.push_back({file, token.line, line_around(outline.text(), token.offset), reached.contains(token.line)});
    last_line = token.line;
  }
}

// A call that is made for its effect. Arithmetic on scalars leaves no trace in a run, so only these can be missed.
bool is_bare_call(const Statement& statement) {
  const std::span<const SourceToken> tokens = statement.tokens;
  if (statement.kind != Statement::Kind::Plain || tokens.size() < 4 || tokens[tokens.size() - 2].text != ")")
    return false;
  const auto open =
      std::ranges::find_if(tokens, [](const SourceToken& token) { return token.text == "(" || token.text == "<"; });
  const auto are_words = [](const SourceToken& a, const SourceToken& b) { return a.is_word() && b.is_word(); };
  return !statement.mentions("=") && !statement.starts_with("static_assert") &&
         std::adjacent_find(tokens.begin(), open, are_words) == open;
}

const Statement* first_call_in(const Statement& arm) {
  if (is_bare_call(arm)) return &arm;
  const auto found = std::ranges::find_if(arm.children, [](const Statement* child) { return is_bare_call(*child); });
  return arm.kind == Statement::Kind::Block && found != arm.children.end() ? *found : nullptr;
}

void add_branches(const std::string& file, const Outline& outline, const std::set<int>& reached,
                  std::vector<CoveredLine>& to) {
  for (const Statement& statement : outline.statements()) {
    const bool chooses = statement.kind == Statement::Kind::Branch || statement.kind == Statement::Kind::Loop;
    if (!chooses || !statement.macro.empty()) continue;
    for (const Statement* arm : statement.children) {
      const Statement* call = first_call_in(*arm);
      if (call == nullptr) continue;
      const auto next =
          reached.lower_bound(arm->children.empty() ? call->first_line() : arm->children[0]->first_line());
      to.push_back({file, call->first_line(), line_around(outline.text(), call->begin()),
                    next != reached.end() && *next <= arm->last_line()});
    }
  }
}

}  // namespace

void add_covered_lines(const Reach& reach, const fs::path& operator_path, Extent& to) {
  const std::string own = (fs::weakly_canonical(operator_path) / "").string();
  for (const auto& [file, reached] : reach) {
    std::error_code gone;
    if ((!file.starts_with(own) && reached.empty()) || !fs::is_regular_file(file, gone)) continue;
    const Outline outline(read_input(file, kMaxSourceBytes));
    add_sync_lines(file, outline, reached, to.sync_lines);
    add_branches(file, outline, reached, to.branches);
  }
}

}  // namespace ascsim::tool
