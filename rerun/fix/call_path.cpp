#include "rerun/fix/call_path.h"

#include <algorithm>
#include <cctype>
#include <utility>

namespace ascsim::tool {
namespace {

// `__VEC_SCOPE__ { ... }` and `FOR_EACH(i) { ... }` are part of the function around them; a lambda is not.
bool is_function_body(const Statement& statement) {
  if (!statement.is_code_block() || statement.parent == nullptr) return false;
  const Statement& owner = *statement.parent;
  if (owner.kind != Statement::Kind::Plain) return false;
  const std::string_view first = owner.tokens.front().text;
  const bool is_macro = std::none_of(first.begin(), first.end(), [](unsigned char c) { return std::islower(c) != 0; });
  const std::string_view before = std::prev(statement.tokens.data())->text;
  const auto head = owner.tokens.first(statement.tokens.data() - owner.tokens.data());
  const bool captures = std::any_of(head.begin(), head.end(), [](const auto& token) { return token.text == "["; });
  return !owner.holds_code || !is_macro || captures || (before != ")" && before != first);
}

struct FunctionPath {
  std::vector<const Statement*> statements{};  // outermost first
  bool is_vector_function = false;
};

FunctionPath path_within_function(const Statement* statement) {
  FunctionPath path;
  for (; statement != nullptr && statement->holds_code; statement = statement->parent) {
    if (is_function_body(*statement)) {
      path.is_vector_function =
          statement->parent->mentions("__simd_vf__") || statement->parent->mentions("__simt_vf__");
      break;
    }
    const bool is_statement =
        statement->is_bare_body() || (statement->parent != nullptr && statement->parent->is_code_block());
    if (is_statement && statement->kind != Statement::Kind::Block) path.statements.push_back(statement);
  }
  std::reverse(path.statements.begin(), path.statements.end());
  return path;
}

bool starts_vector_function(const Statement& statement) {
  if (statement.kind != Statement::Kind::Plain) return false;
  return statement.starts_with("__VEC_SCOPE__") || statement.mentions("asc_vf_call") || statement.mentions("VF_CALL");
}

size_t count_calls(const Statement& statement, std::string_view name) {
  const auto tokens = statement.tokens;
  size_t calls = 0;
  for (size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (tokens[at].text == name && (tokens[at + 1].text == "(" || tokens[at + 1].text == "<")) ++calls;
  }
  return calls;
}

}  // namespace

CallStack whole_stack_of(const AccessReport& access) {
  CallStack stack = access.stack;
  stack.insert(stack.end(), access.call.begin(), access.call.end());
  return stack;
}

CallPath PathFinder::path_to(const AccessReport& access) {
  const CallStack stack = whole_stack_of(access);
  CallPath path;
  bool in_vector_function = false;
  for (auto frame = stack.rbegin(); frame != stack.rend(); ++frame) {
    const Outline* outline = sources_.of(frame->file);
    if (outline == nullptr) continue;
    const std::string& callee = frame + 1 != stack.rend() ? frame[1].function : access.api;
    const FunctionPath within = path_within_function(outline->statement_calling(frame->line, frame->column, callee));
    in_vector_function = in_vector_function || within.is_vector_function;
    bool enters_helper = !path.empty() && is_helper(*frame, frame[-1], path.back().statement());
    for (const Statement* statement : within.statements) {
      path.push_back({{frame->file, outline, statement},
                      static_cast<size_t>(frame - stack.rbegin()),
                      std::exchange(enters_helper, false),
                      in_vector_function});
      in_vector_function = in_vector_function || starts_vector_function(*statement);
    }
  }
  return path;
}

bool PathFinder::is_helper(const CodeLine& callee, const CodeLine& caller, const Statement& call) {
  if (callee.function == "(lambda)" || callee.function.find("operator") != std::string::npos) return true;
  const size_t scope = callee.function.rfind("::");
  if (scope == std::string::npos) return callee.file != caller.file || calls_of(callee.function) > 1;
  const std::string name = callee.function.substr(scope + 2);
  // An entry calls the `Process` of one class for each tiling key.
  const bool is_called_from_outside = caller.function.find("::") == std::string::npos;
  return (is_called_from_outside ? count_calls(*call.parent, name) : calls_of(name)) > 1;
}

size_t PathFinder::calls_of(const std::string& name) {
  const auto [entry, is_new] = calls_.try_emplace(name);
  size_t& calls = entry->second;
  if (!is_new) return calls;
  sources_.for_each_with(name, [&](const std::string&, const Outline& outline) {
    for (const Statement& statement : outline.statements()) {
      const bool is_outermost_code =
          statement.holds_code && (statement.parent == nullptr || !statement.parent->holds_code);
      if (is_outermost_code) calls += count_calls(statement, name);
    }
  });
  return calls;
}

}  // namespace ascsim::tool
