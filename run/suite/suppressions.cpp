#include "run/suite/suppressions.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <limits>
#include <sstream>

#include "base/stored_text.h"
#include "base/text.h"
#include "report/causes.h"
#include "run/cases/case_reader.h"
#include "source/lexer.h"

namespace ascsim::tool {
namespace {

constexpr uint64_t kSuppressionFormat = 1;
constexpr std::string_view kMarker = "ascsim: suppress";

Code suppressible_code(const JsonNode& node) {
  const Code code = read_code(node);
  if (ends_run(code)) node.refuse(fmt::format("`{}` ends the run, so it cannot be suppressed", node.text()));
  return code;
}

// `text` starts at the marker.
void read_comment(const std::string& place, std::string_view text, Suppression& into) {
  constexpr std::string_view kBuffer = "buffer=";
  text.remove_prefix(kMarker.size());
  const size_t close = text.find(')');
  std::string names(text.starts_with('(') && close != std::string_view::npos ? text.substr(1, close - 1) : "");
  std::replace(names.begin(), names.end(), ',', ' ');
  std::istringstream words(names);
  for (std::string name; words >> name;) {
    if (name.starts_with(kBuffer)) {
      into.buffers.push_back(name.substr(kBuffer.size()));
    } else {
      into.codes.push_back(suppressible_code(JsonNode::of_text(name, place)));
    }
  }
  if (into.codes.empty()) throw InputError(fmt::format("{}: expected `{}(CODE, ...)`", place, kMarker));
}

std::string escaped_for_pattern(const std::string& text) {
  std::string pattern;
  for (const char c : text) {
    if (std::string_view("*?[\\").find(c) != std::string_view::npos) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

bool fits(const std::string& pattern, const std::string& text) {
  return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

bool covers(const Suppression& suppression, const CallStack& stack) {
  return std::any_of(stack.begin(), stack.end(), [&](const CodeLine& frame) {
    const std::string file = std::filesystem::absolute(frame.file).lexically_normal();
    return (suppression.line == 0 || suppression.line == frame.line) &&
           (suppression.function.empty() || fits(suppression.function, frame.function)) &&
           (suppression.file.empty() || fits(suppression.file, file) || fits("*/" + suppression.file, file));
  });
}

bool covers(const Suppression& suppression, const FindingReport& finding) {
  const std::string buffer = raced_buffer(finding);
  const auto is_named = [&](const std::string& pattern) { return pattern == buffer || fits(pattern, buffer); };
  const std::vector<std::string>& buffers = suppression.buffers;
  if (!buffers.empty() && finding.hazard && std::none_of(buffers.begin(), buffers.end(), is_named)) return false;
  if (suppression.declared && finding.hazard && suppression.declared != declaration_of_raced_buffer(finding))
    return false;
  return std::count(suppression.codes.begin(), suppression.codes.end(), finding.code) > 0 &&
         (covers(suppression, finding.first.stack) || (finding.second && covers(suppression, finding.second->stack)) ||
          (may_be_filed_at_declaration(finding) && covers(suppression, finding.cause->stack)));
}

// Ties a suppression of one line to the buffer of the first race that it covers, and says so on the races that it
// thereby leaves.
void tie_to_one_buffer(Suppression& suppression, std::vector<FindingReport>& findings) {
  if (suppression.line == 0 || !suppression.buffers.empty()) return;
  const Suppression untied = suppression;
  std::string first;
  for (FindingReport& finding : findings) {
    if (!finding.hazard || !covers(untied, finding)) continue;
    if (!suppression.declared) {
      first = raced_buffer(finding);
      suppression.buffers = {escaped_for_pattern(first)};
      suppression.declared = declaration_of_raced_buffer(finding);
    }
    if (covers(suppression, finding)) continue;
    finding.notes.push_back({fmt::format(
        "a suppression of this line covers only `{}`; to cover more, name each buffer in it, or `*`", first)});
  }
}

}  // namespace

std::string raced_buffer(const FindingReport& finding) {
  return finding.hazard ? std::string(without_slot(finding.buffer)) : "";
}

CallStack declaration_of_raced_buffer(const FindingReport& finding) {
  return finding.hazard && finding.first.touched ? finding.first.touched->declared : CallStack{};
}

bool ends_run(Code code) { return code == Code::Deadlock || code == Code::Crash || code == Code::Assertion; }

std::vector<Suppression> read_suppressions(const std::filesystem::path& file) {
  const JsonNode root = JsonNode::read(file);
  root.require_format(kSuppressionFormat);
  root.allow_keys({"format", "suppressions"});
  std::vector<Suppression> suppressions;
  for (const JsonNode& node : root.at("suppressions").list()) {
    node.allow_keys({"code", "file", "function", "line", "buffer"});
    Suppression entry{.codes = {suppressible_code(node.at("code"))},
                      .file = node.text_at("file"),
                      .function = node.text_at("function")};
    if (const auto line = node.find("line")) entry.line = line->whole(1, std::numeric_limits<int>::max());
    if (const auto buffer = node.find("buffer")) entry.buffers = {buffer->text()};
    if (entry.file.empty() && entry.function.empty()) node.refuse("it needs a `file` or a `function`");
    entry.origin = {file.string(), 0,
                    fmt::format("suppressions[{}]: {} in {}", suppressions.size(), node.at("code").text(),
                                entry.function.empty() ? entry.file : entry.function)};
    suppressions.push_back(std::move(entry));
  }
  return suppressions;
}

std::vector<Suppression> suppressions_in_source(const std::string& file, std::string_view text) {
  std::vector<Suppression> suppressions;
  if (text.find(kMarker) == std::string_view::npos) return suppressions;
  const std::string pattern = escaped_for_pattern(std::filesystem::absolute(file).lexically_normal());
  size_t placed = 0;  // the rest still wait for a line of code
  int code_line = 0;
  const auto take = [&](const SourceToken& token) {
    if (token.kind != SourceToken::Kind::Comment) code_line = token.line;
    const std::string_view first_line = token.text.substr(0, token.text.find('\n'));
    if (const size_t marker = first_line.find(kMarker);
        token.kind == SourceToken::Kind::Comment && marker != std::string::npos) {
      const size_t begin = token.offset + marker;
      const std::string comment =
          boost::trim_right_copy(std::string(text.substr(begin, text.find('\n', begin) - begin)));
      suppressions.push_back({.origin = {file, token.line, stored_text(comment)}, .file = pattern, .line = token.line});
      read_comment(fmt::format("{}:{}", file, token.line), comment, suppressions.back());
    }
    for (; code_line == token.line && placed < suppressions.size(); ++placed) suppressions[placed].line = code_line;
  };
  for (Lexer lexer(text); const std::optional<SourceToken> token = lexer.next();) {
    take(*token);
    if (token->kind != SourceToken::Kind::Directive) continue;
    for (Lexer parts(*token); const std::optional<SourceToken> part = parts.next();) take(*part);
  }
  return suppressions;
}

bool is_suppressed(const FindingReport& finding, std::span<const Suppression> suppressions) {
  return std::any_of(suppressions.begin(), suppressions.end(),
                     [&](const Suppression& suppression) { return covers(suppression, finding); });
}

std::vector<UnusedSuppression> suppress(RunReport& report, std::span<const Suppression> given) {
  std::vector<Suppression> suppressions(given.begin(), given.end());
  std::vector<UnusedSuppression> used;
  for (Suppression& suppression : suppressions) {
    tie_to_one_buffer(suppression, report.findings);
    // It keeps a sync from being judged, so there is never a note for it to match.
    if (suppression.codes == std::vector{Code::RedundantSync}) continue;
    const bool is_used = std::any_of(report.findings.begin(), report.findings.end(),
                                     [&](const FindingReport& finding) { return covers(suppression, finding); });
    (is_used ? used : report.unused_suppressions).push_back(suppression.origin);
  }
  report.suppressed += std::erase_if(
      report.findings, [&](const FindingReport& finding) { return is_suppressed(finding, suppressions); });
  return used;
}

std::string text_of(const UnusedSuppression& suppression) {
  return printable(fmt::format("{}:{}: {}", with_relative_paths(suppression.file), suppression.line, suppression.text));
}

}  // namespace ascsim::tool
