#include "compile/diagnostics.h"

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <utility>

namespace ascsim::tool {
namespace {

struct Wording {
  Topic topic;
  std::string_view words;
  std::string_view more_words{};
};

// The tests named `Clang.*` meet these with the oldest and the newest clang.
constexpr Wording kWordings[] = {
    {Topic::MissingHeader, "file not found"},
    {Topic::MissingName, "use of undeclared identifier"},
    {Topic::MissingName, "unknown type name"},
    {Topic::MissingName, "in namespace 'AscendC'"},
    {Topic::WarningMadeError, "[-Werror"},
    {Topic::NoMatchingCall, "no matching"},
    {Topic::BadTemplateArgument, "invalid explicitly-specified argument"},
    {Topic::BadTemplateArgument, "template template argument has different"},
    {Topic::ExpandedFromMacro, "expanded from macro '"},
    {Topic::AmbiguousConditional, "conditional expression is ambiguous"},
    {Topic::AmbiguousName, "reference to '", "is ambiguous"},
    {Topic::Redefinition, "redefinition of '"},
    {Topic::RedeclaredMember, "class member cannot be redeclared"},
    {Topic::PreviousDefinition, "previous definition"},
    {Topic::AmbiguousSpecialisation, "ambiguous partial specializations"},
    {Topic::MatchingSpecialisation, "partial specialization matches"},
    {Topic::UninitialisedConstMember, "is implicitly deleted because field '",
     "' of const-qualified type 'const std::"},
    {Topic::ForbiddenCast, "_cast from '", "is not allowed"},
    {Topic::GuardedCast, "ascsim_cast<", "uses deleted function"},
    {Topic::AssignmentChangesSpace, "assigning '", "changes address space"},
    {Topic::BadInitialiser, "cannot initialize ", "value of type '"},
    {Topic::ArgumentDropsSpace, "cannot pass pointer to address space"},
    {Topic::AddressIsNoNumber, "incompatible pointer to integer conversion", "::PrimType *'"},
    {Topic::KeyIsNoConstant, "expanded from macro 'TILING_KEY_VAR'"},
    {Topic::KeyIsNoConstant, "variable 'running_core' is not allowed in a constant"},
    {Topic::ReadsClock, "[-Wdate-time]"},
    {Topic::MissingGoogleTest, "'gtest/gtest.h' file not found"},
    {Topic::MissingGoogleTest, "cannot find -lgtest"},
    {Topic::MissingGoogleMock, "'gmock/gmock.h' file not found"},
    {Topic::MissingGoogleMock, "cannot find -lgmock"},
    {Topic::CompilerOutOfMemory, "LLVM ERROR: out of memory"},
    {Topic::CompilerOutOfMemory, "instance of 'std::bad_alloc'"},
    {Topic::CompilerOutOfMemory, "failed to map segment"},
    {Topic::FailedStaticAssertion, "error: static_assert failed"},
    {Topic::FailedStaticAssertion, "error: static assertion failed"},
};

// The label is the first of "error", "note" and the like that follows a place. Empty if the line has none.
std::pair<std::string_view, Diagnostic::Message> labelled_message(const std::string& line) {
  std::string_view label;
  size_t at = std::string::npos;
  for (const std::string_view candidate : {": error: ", ": fatal error: ", ": warning: ", ": note: "}) {
    if (line.find(candidate) >= at) continue;
    at = line.find(candidate);
    label = candidate.substr(2, candidate.size() - 4);
  }
  Diagnostic::Message message{.place = label.empty() ? "" : line.substr(0, at), .text = line};
  const size_t column = message.place.rfind(':');
  if (const size_t number = message.place.rfind(':', column - 1); number != std::string::npos && number < column) {
    message.file = message.place.substr(0, number);
    message.line = std::atoi(&message.place[number + 1]);
  }
  return {label, std::move(message)};
}

// Clang 14 quotes the assertion's message, and later versions put it behind a colon. Empty if it has none.
std::string rule_in(std::string_view error) {
  if (error.ends_with('"')) {
    error.remove_suffix(1);
    return std::string(error.substr(error.rfind('"') + 1));
  }
  for (const std::string_view lead : {"': ", "failed: "}) {
    if (const size_t at = error.rfind(lead); at != std::string_view::npos)
      return std::string(error.substr(at + lead.size()));
  }
  return "";
}

}  // namespace

bool tells_of(std::string_view text, Topic topic) {
  return std::any_of(std::begin(kWordings), std::end(kWordings), [&](const Wording& wording) {
    return wording.topic == topic && text.find(wording.words) != std::string_view::npos &&
           text.find(wording.more_words) != std::string_view::npos;
  });
}

std::string Diagnostic::Message::quoted(size_t skipped) const {
  std::istringstream parts(text.substr(place.size()));
  std::string part;
  for (size_t i = 0; i < 2 * (skipped + 1); ++i) {
    if (!std::getline(parts, part, '\'')) return "";
  }
  return part;
}

std::vector<std::string> Diagnostic::Message::types() const {
  std::istringstream parts(text.substr(place.size()));
  std::vector<std::string> all;
  for (std::string before, type; std::getline(parts, before, '\'') && std::getline(parts, type, '\'');) {
    if (before.ends_with("(aka ") && !all.empty()) all.pop_back();
    all.push_back(type);
  }
  if (all.empty()) all.emplace_back();
  return all;
}

std::vector<Diagnostic> read_diagnostics(const std::string& printed) {
  using Level = Diagnostic::Level;
  std::vector<Diagnostic> all;
  std::string includes;  // that lead to the next message
  std::istringstream lines(printed);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("In file included from")) {
      includes += line + '\n';
      continue;
    }
    auto [label, message] = labelled_message(line);
    const bool is_count = line.ends_with(" generated.") || line.starts_with("fatal error: too many errors");
    if (all.empty() || is_count || (!label.empty() && label != "note")) {
      const Level level = label.ends_with("error") ? Level::Error : label == "warning" ? Level::Warning : Level::Other;
      all.push_back({.level = level, .message = std::move(message), .includes = std::exchange(includes, "")});
    } else if (label == "note") {
      all.back().notes.push_back(std::move(message));
    }
    (all.back().notes.empty() ? all.back().shown : all.back().shown_notes) += std::exchange(includes, "") + line + '\n';
  }
  return all;
}

std::vector<Diagnostic> read_diagnostics(const std::string& printed, Diagnostic::Level level) {
  std::vector<Diagnostic> all = read_diagnostics(printed);
  std::erase_if(all, [&](const Diagnostic& diagnostic) { return diagnostic.level != level; });
  return all;
}

std::string without_warnings(const std::string& printed) {
  std::string kept;
  for (const Diagnostic& diagnostic : read_diagnostics(printed)) {
    if (diagnostic.level != Diagnostic::Level::Warning)
      kept += diagnostic.includes + diagnostic.shown + diagnostic.shown_notes;
  }
  return kept;
}

std::string with_rules_at_calls(const std::string& printed, bool (*is_users)(const std::string& file)) {
  std::string text;
  for (const Diagnostic& each : read_diagnostics(printed)) {
    const auto call = std::find_if(each.notes.begin(), each.notes.end(),
                                   [&](const Diagnostic::Message& note) { return is_users(note.file); });
    const bool is_rule = each.message.is(Topic::FailedStaticAssertion) && !is_users(each.message.file);
    const std::string rule = is_rule && call != each.notes.end() ? rule_in(each.message.text) : "";
    if (rule.empty()) {
      text += each.includes + each.shown + each.shown_notes;
      continue;
    }
    // The call's source line follows its note, and then the notes of the user's own templates.
    const std::string rest = each.shown_notes.substr(each.shown_notes.find(call->text) + call->text.size());
    text.append(call->place).append(": error: ").append(rule).append(rest).append(call->text).append("\n");
  }
  return text;
}

}  // namespace ascsim::tool
