#include "traces/fix.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "traces/outline.h"

namespace ascsim::traces {
namespace {

using hazard::Mend;
using Frames = std::vector<SourceFrame>;  // outermost first
using Lines = std::vector<std::string>;

struct Placement {
  int line = 0;
  bool exact = false;
};

bool is_collective(const Mend& mend) {
  return mend.kind == Mend::Kind::SyncAll || mend.kind == Mend::Kind::SyncThreads;
}

bool in_one_function(const SourceFrame& a, const SourceFrame& b) {
  return a.file == b.file && a.function == b.function;
}

// Leaves loops, where once is enough. A sync that everyone must reach leaves branches too.
const Statement* hoisted(const Statement* statement, int first_line, bool collective) {
  for (const Statement* outer = statement->parent; outer != nullptr; outer = outer->parent) {
    if (outer->kind == Statement::Kind::Plain || outer->spans(first_line)) break;
    if (outer->kind == Statement::Kind::Loop || (collective && outer->kind == Statement::Kind::Branch)) {
      statement = outer;
    }
  }
  return statement;
}

// `first_line` is 0 if the first party is outside this function. `one_call`: the parties are two runs of one call.
Placement place_in_function(const Lines& lines, int first_line, int second_line, bool one_call, bool collective) {
  const Outline outline(lines);
  const Statement* own = outline.statement_at(second_line);
  if (own == nullptr)
    return {second_line, lines.size() < static_cast<size_t>(second_line) || lines[second_line - 1].empty()};
  const Statement* statement = hoisted(own, first_line, collective);
  while (statement != nullptr && !statement->can_be_preceded()) statement = statement->parent;
  if (statement == nullptr) return {second_line, false};
  if (statement->spans(first_line) && (!one_call || statement->holds_loop)) {
    return {own->kind == Statement::Kind::Plain ? own->first_line() : second_line, false};
  }
  // `#pragma unroll` must stay next to its loop.
  int line = statement->first_line();
  while (line > 1 && lines[line - 2].find("#pragma") != std::string::npos) --line;
  return {line, true};
}

bool mentions(const Lines& lines, std::string_view text) {
  return std::any_of(lines.begin(), lines.end(),
                     [&](const std::string& line) { return line.find(text) != std::string::npos; });
}

// Without a TPipe there is nobody to ask for a free event id.
bool uses_pipe(const Frames& frames, SourceMap& sources) {
  return std::any_of(frames.begin(), frames.end(), [&](const SourceFrame& frame) {
    const Lines lines = source_lines(sources, frame.file, frame.line);
    return lines.back().empty() || mentions(lines, "TPipe") || mentions(lines, "TQue") || mentions(lines, "TBuf");
  });
}

Lines flag_code(const std::string& sync, std::string_view scope, bool has_pipe) {
  const std::string event = fmt::format("{}HardEvent::{}", scope, sync);
  const auto call = [&](std::string_view api) {
    return fmt::format("{}{}<{}>({});", scope, api, event, has_pipe ? "eventId" : "EVENT_ID0");
  };
  if (!has_pipe) return {call("SetFlag"), call("WaitFlag")};
  // In a block of its own, so that any number of fixes can share a scope.
  return {"{", fmt::format("  const auto eventId = GetTPipePtr()->FetchEventID({});", event), "  " + call("SetFlag"),
          "  " + call("WaitFlag"), "}"};
}

Lines code_for(const hazard::Finding& finding, std::string_view scope, bool has_pipe) {
  const std::string sync = hazard::name_of(*finding.mend);
  switch (finding.mend->kind) {
    case Mend::Kind::Flag: return flag_code(sync, scope, has_pipe);
    case Mend::Kind::Barrier:
    case Mend::Kind::SyncAll: return {fmt::format("{}{}();", scope, sync)};
    case Mend::Kind::SyncThreads: return {sync + "();"};
    case Mend::Kind::LocalMemBar:
      return {fmt::format("{0}MicroAPI::LocalMemBar<{0}MicroAPI::MemType::VEC_{1}, {0}MicroAPI::MemType::VEC_{2}>();",
                          scope, finding.hazard == hazard::Hazard::WAR ? "LOAD" : "STORE",
                          finding.hazard == hazard::Hazard::RAW ? "LOAD" : "STORE")};
    case Mend::Kind::CacheFlush:
      return {
          fmt::format("{0}{1}<uint8_t, {0}CacheLine::ENTIRE_DATA_CACHE>({0}GlobalTensor<uint8_t>());", scope, sync)};
  }
  return {};
}

Frames outermost_first(SourceMap& sources, const Party& party) {
  const Frames& frames = sources.frames(party.issue.site);
  Frames placed;
  std::copy_if(frames.rbegin(), frames.rend(), std::back_inserter(placed),
               [](const SourceFrame& frame) { return frame.line > 0; });
  return placed;
}

std::string indentation_at(const Lines& lines, int line) {
  while (static_cast<size_t>(line) < lines.size() && lines[line - 1].find("#pragma") != std::string::npos) ++line;
  return lines[line - 1].substr(0, lines[line - 1].find_first_not_of(" \t"));
}

}  // namespace

std::optional<FixReport> fix_for(const hazard::Finding& finding, SourceMap& sources) {
  if (!finding.mend) return std::nullopt;
  Frames first = finding.second ? outermost_first(sources, finding.first) : Frames{};
  Frames second = outermost_first(sources, finding.second.value_or(finding.first));
  FixReport fix{.sync = hazard::name_of(*finding.mend)};
  if (second.empty()) return fix;

  size_t depth = 0;
  while (depth + 1 < second.size() && depth < first.size() && first[depth] == second[depth]) ++depth;
  const auto shares_function = [&](size_t at) { return at < first.size() && in_one_function(first[at], second[at]); };
  // Between cores, `first` is only the lower core: the barrier goes before whichever comes later in the source.
  const bool collective = is_collective(*finding.mend);
  if (collective && shares_function(depth) &&
      std::pair(first[depth].line, first[depth].column) > std::pair(second[depth].line, second[depth].column)) {
    std::swap(first, second);
  }

  // Where one statement leads to both parties, a function further in may still have room between them.
  Lines lines;
  for (size_t at = depth; at < second.size() && (at == depth || !fix.exact); ++at) {
    Lines file = source_lines(sources, second[at].file, second[at].line);
    const Placement placement =
        place_in_function(file, shares_function(at) ? first[at].line : 0, second[at].line, first == second, collective);
    if (at > depth && !placement.exact) continue;
    fix.file = second[at].file;
    fix.line = placement.line;
    fix.exact = placement.exact;
    lines = std::move(file);
  }

  fix.code =
      code_for(finding, mentions(lines, "using namespace AscendC;") ? "" : "AscendC::", uses_pipe(second, sources));
  for (std::string& line : fix.code) line.insert(0, indentation_at(lines, fix.line));
  return fix;
}

}  // namespace ascsim::traces
