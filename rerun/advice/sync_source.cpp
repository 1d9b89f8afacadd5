#include "rerun/advice/sync_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "source/sync_code.h"

namespace ascsim::tool::advisor {
namespace {

// The function that the statement calls, if it is `a::b.name<...>(...);` and its arguments change nothing.
std::string_view sole_callee(const Statement& statement) {
  const std::span<const SourceToken> tokens = statement.tokens;
  if (statement.kind != Statement::Kind::Plain || !statement.children.empty() || !statement.holds_code) return {};
  if (tokens.size() < 4 || tokens.back().text != ";" || tokens[tokens.size() - 2].text != ")") return {};
  std::string_view callee;
  bool in_name = true;
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    const std::string_view text = tokens[i].text;
    const bool steps = (text == "+" || text == "-") && tokens[i + 1].text == text;
    if (steps || text == "=" || text == "return" || text == "AllocEventID" || text == "AllocMutexID") return {};
    if (in_name && tokens[i].is_word()) callee = text;
    in_name = in_name && text != "<" && text != "(";
  }
  return callee;
}

bool only_names_an_id(const Statement& statement) {
  return statement.kind == Statement::Kind::Plain && statement.children.empty() &&
         (statement.mentions("FetchEventID") || statement.starts_with("constexpr") ||
          statement.starts_with("static_assert") || statement.starts_with("using"));
}

bool same_but_for_callee(const Statement& set, const Statement& wait) {
  const auto alike = [&](const SourceToken& a, const SourceToken& b) {
    return a.text == b.text || (a.text == sole_callee(set) && b.text == sole_callee(wait));
  };
  return sole_callee(set) != sole_callee(wait) &&
         std::equal(set.tokens.begin(), set.tokens.end(), wait.tokens.begin(), wait.tokens.end(), alike);
}

bool is_flag_pair(const Statement& set, const Statement& wait) {
  const bool named = (sole_callee(set) == "SetFlag" && sole_callee(wait) == "WaitFlag") ||
                     (sole_callee(set) == "set_flag" && sole_callee(wait) == "wait_flag");
  return named && same_but_for_callee(set, wait);
}

std::string text_in_place_of(const Statement& call, const Outline& outline, std::span<const SyncCall> replacement) {
  const bool qualified = !call.starts_with("PipeBarrier") && !call.starts_with("SyncAll");
  const std::vector<std::string> statements = statements_for(replacement, qualified);
  if (call.is_bare_body() && statements.empty()) return "{}";
  if (call.is_bare_body()) return fmt::format("{{ {} }}", fmt::join(statements, " "));
  const std::string gap = call.starts_line() ? fmt::format("\n{}", outline.indentation_at(call.begin())) : " ";
  return fmt::format("{}", fmt::join(statements, gap));
}

}  // namespace

void SyncSources::add(const std::map<std::string, std::string>& texts) {
  for (const auto& [path, text] : texts) texts_.try_emplace(path, &text);
}

std::string SyncSources::path_of(const std::string& file) const {
  std::string path = std::filesystem::absolute(file).lexically_normal();
  if (texts_.contains(path)) return path;
  // A binary names its files from the folder in which it was compiled.
  const auto has_name = [&](const auto& entry) { return entry.first.ends_with('/' + file); };
  if (std::count_if(texts_.begin(), texts_.end(), has_name) != 1) return {};
  return std::find_if(texts_.begin(), texts_.end(), has_name)->first;
}

const Outline* SyncSources::outline_of(const std::string& file) {
  const auto [entry, is_new] = outlines_.try_emplace(file);
  if (const std::string path = is_new ? path_of(file) : ""; !path.empty()) {
    entry->second = std::make_unique<Outline>(*texts_.at(path));
  }
  return entry->second.get();
}

std::vector<const Statement*> SyncSources::calls_at(const CodeLine& place, const std::set<std::string>& callees) {
  std::vector<const Statement*> calls;
  const Outline* outline = outline_of(place.file);
  if (outline == nullptr) return calls;
  for (const Statement& statement : outline->statements()) {
    if (statement.spans(place.line) && callees.contains(std::string(sole_callee(statement))))
      calls.push_back(&statement);
  }
  return calls;
}

bool SyncSources::only_syncs(const CodeLine& frame, const std::string& callee) {
  const std::vector<const Statement*> calls = calls_at(frame, {callee});
  if (calls.size() != 1) return false;
  const Statement* body = calls[0]->parent;
  if (body == nullptr || body->kind != Statement::Kind::Block || body->parent == nullptr) return false;
  const Statement& function = *body->parent;
  if (function.kind != Statement::Kind::Plain || !function.mentions(bare_function_name(frame.function))) return false;
  std::vector<const Statement*> work = body->children;
  std::erase_if(work, [](const Statement* statement) { return only_names_an_id(*statement); });
  return work.size() == 1 || (work.size() == 2 && is_flag_pair(*work[0], *work[1]));
}

std::optional<LineEdit> SyncSources::edit_of(const LineCalls& calls, std::span<const SyncCall> replacement) {
  const std::vector<const Statement*> statements = calls_at(calls.place, calls.callees);
  if (statements.empty() || statements.size() != calls.columns.size()) return std::nullopt;
  const Outline& outline = *outline_of(calls.place.file);
  LineEdit edit{calls.place.file, statements.front()->first_line(), statements.back()->last_line()};
  const size_t begin = outline.offset_of(edit.line);
  const size_t end = std::min(outline.text().find_first_of("\r\n", statements.back()->end()), outline.text().size());
  std::string text = outline.text().substr(begin, end - begin);
  std::for_each(statements.rbegin(), statements.rend(), [&](const auto& call) {
    text.replace(call->begin() - begin, call->end() - call->begin(), text_in_place_of(*call, outline, replacement));
  });
  // A comment behind a sync goes with it.
  const size_t rest = text.find_first_not_of(" \t");
  if (rest == std::string::npos || text.compare(rest, 2, "//") == 0) return edit;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    edit.code.push_back(line.erase(line.find_last_not_of(" \t\r") + 1));
  }
  return edit;
}

std::string bare_function_name(const std::string& function) { return function.substr(function.rfind(':') + 1); }

std::vector<std::string> statements_for(std::span<const SyncCall> calls, bool qualified) {
  std::vector<std::string> statements;
  for (const SyncCall& call : calls) {
    const Sync sync{call.kind == SyncCall::Kind::Barrier ? Sync::Kind::Barrier : Sync::Kind::Flag, call.from, call.to};
    const CodeLines code = code_of(sync, {qualified ? "AscendC::" : ""}, fmt::format("EVENT_ID{}", call.id));
    statements.push_back(call.kind == SyncCall::Kind::Set ? code.front() : code.back());
  }
  return statements;
}

}  // namespace ascsim::tool::advisor
