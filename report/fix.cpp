#include "report/fix.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "source/collective_place.h"
#include "source/sync_code.h"
#include "source/unified_diff.h"

namespace ascsim::tool {
namespace {

// The calls that lead to one access, outermost first.
struct AccessPath {
  std::vector<SourceFrame> frames{};
  std::string api{};

  const Statement* statement(size_t depth, const Outline& outline) const {
    const std::string& callee = depth + 1 < frames.size() ? frames[depth + 1].function : api;
    return outline.statement_calling(frames[depth].line, frames[depth].column, callee);
  }
};

struct FixPlace {
  size_t depth = 0;  // of the frame whose function it is in
  int line = 0;
  bool exact = false;
  std::optional<Gap> gap{};  // empty if the statement must be split, or the source is not at hand
};

AccessPath path_to(const FaultAccess& access, SourceMap& sources) {
  const std::vector<SourceFrame>& frames = sources.frames(access.issue.site);
  AccessPath path{.api = access.issue.api};
  std::copy_if(frames.rbegin(), frames.rend(), std::back_inserter(path.frames),
               [](const SourceFrame& frame) { return frame.line > 0; });
  return path;
}

SourceTexts texts_along(const AccessPath& path, SourceMap& sources) {
  SourceTexts texts;
  for (const SourceFrame& frame : path.frames) {
    const auto [entry, is_new] = texts.try_emplace(frame.file);
    if (!is_new) continue;
    for (const std::string& line : source_lines(sources, frame.file, 0)) entry->second.append(line).push_back('\n');
  }
  return texts;
}

class Placer {
 public:
  Placer(AccessPath first, AccessPath second, const Sync& sync, Outlines& sources)
      : first_(std::move(first)),
        second_(std::move(second)),
        is_collective_(sync.kind == Sync::Kind::SyncAll || sync.kind == Sync::Kind::SyncThreads),
        sources_(sources) {
    while (split_ + 1 < second_.frames.size() && split_ < first_.frames.size() &&
           first_.frames[split_] == second_.frames[split_]) {
      ++split_;
    }
    // Between cores, `first` is only the lower core: the barrier goes before whichever comes later in the source.
    const auto position = [&](const AccessPath& path) {
      return std::pair(path.frames[split_].line, path.frames[split_].column);
    };
    if (is_collective_ && share_function(split_) && position(first_) > position(second_)) std::swap(first_, second_);
  }

  const std::string& file_of(const FixPlace& placement) const { return second_.frames[placement.depth].file; }

  std::optional<FixPlace> place() const {
    FixPlace placement = place_in_function(split_);
    // Where one statement leads to both accesses, a function further in may still have room between them.
    for (size_t depth = split_ + 1; depth < second_.frames.size() && !placement.exact && !placement.gap; ++depth) {
      if (FixPlace inner = place_in_function(depth); inner.exact) placement = std::move(inner);
    }
    const auto& directives = outline_at(placement.depth).tokens().directives;
    if (std::any_of(directives.begin(), directives.end(), is_line_marker)) return std::nullopt;
    if (is_collective_ && !all_reach(placement)) return std::nullopt;
    return placement;
  }

 private:
  const Outline& outline_at(size_t depth) const { return *sources_.of(second_.frames[depth].file); }

  bool share_function(size_t depth) const {
    return depth < first_.frames.size() && first_.frames[depth].file == second_.frames[depth].file &&
           first_.frames[depth].function == second_.frames[depth].function;
  }

  // Leaves loops, where once is enough. A sync that everyone must reach leaves branches too.
  const Statement* hoisted(const Statement* statement, int first_line) const {
    for (const Statement* outer = statement->parent; outer != nullptr; outer = outer->parent) {
      if (outer->kind == Statement::Kind::Plain || outer->spans(first_line)) break;
      if (outer->kind == Statement::Kind::Loop || (is_collective_ && outer->kind == Statement::Kind::Branch)) {
        statement = outer;
      }
    }
    return statement;
  }

  FixPlace place_in_function(size_t depth) const {
    const SourceFrame& frame = second_.frames[depth];
    const Outline& outline = outline_at(depth);
    const Statement* own = second_.statement(depth, outline);
    if (own == nullptr) return {depth, frame.line, outline.text().empty()};
    const int first_line = share_function(depth) ? first_.frames[depth].line : 0;
    const bool is_one_call = first_.frames == second_.frames;

    const Statement* statement = hoisted(own, first_line);
    while (statement != nullptr && !statement->can_be_preceded()) statement = statement->parent;
    if (statement != nullptr && (!statement->spans(first_line) || (is_one_call && !statement->holds_loop))) {
      if (is_collective_) statement = &before_early_exits(*statement, first_line);
      const std::optional<Gap> gap = usable({frame.file, &outline, statement});
      if (gap && gap->statement->starts_line()) return {depth, gap->line(), true, gap};
    }

    const Statement* other = share_function(depth) && !is_one_call ? first_.statement(depth, outline) : nullptr;
    FixPlace inexact{depth, own->kind == Statement::Kind::Plain ? own->first_line() : frame.line};
    if (other == nullptr || !own->contains(*other)) inexact.gap = usable({frame.file, &outline, own});
    return inexact;
  }

  bool all_reach(const FixPlace& placement) const {
    for (size_t depth = 0; depth < placement.depth; ++depth) {
      const Statement* call = second_.statement(depth, outline_at(depth));
      if (call == nullptr || !is_reached_by_all(*call)) return false;
    }
    return placement.gap && is_reached_by_all(*placement.gap->statement);
  }

  AccessPath first_;
  AccessPath second_;
  bool is_collective_;
  Outlines& sources_;
  size_t split_ = 0;  // the first frame that differs, or the last
};

// Without a TPipe there is nobody to ask for a free event id.
bool uses_pipe(const SourceTexts& texts) {
  return std::any_of(texts.begin(), texts.end(), [](const auto& file) {
    const auto has = [&](std::string_view word) { return file.second.find(word) != std::string::npos; };
    return file.second.empty() || has("TPipe") || has("TQue") || has("TBuf");
  });
}

CodeLines hint_code(const Sync& sync, const std::string& file, bool gets_braces, Outlines& sources) {
  const bool is_open = sources.texts().at(file).find("using namespace AscendC;") != std::string::npos;
  const Qualifiers qualifiers{is_open ? "" : "AscendC::", is_open ? "MicroAPI::" : "AscendC::MicroAPI::"};
  if (sync.kind != Sync::Kind::Flag) return code_of(sync, qualifiers);
  const WrittenIds written = written_ids_of(sync, sources);
  const int free_id = std::countr_one(written.literals);
  if (uses_pipe(sources.texts()) && !(written.may_be_up && written.literals != 0)) {
    // In a block of its own, so that any number of fixes can share a scope.
    const CodeLines code = code_with_fetched_id(sync, qualifiers, "eventId");
    return gets_braces ? code : in_braces("", code);
  }
  return code_of(sync, qualifiers, fmt::format("EVENT_ID{}", std::min(free_id, kUsableEventIds - 1)));
}

// Only reruns can tell at which depth of two cores' loops a set and a wait match, so this names the accesses' own
// lines.
FixReport cross_core_hint(const hazard::Finding& race, Sync sync, SourceMap& sources) {
  FixReport fix{.sync = sync.name()};
  const bool first_sets = (race.first.issue.core > race.second->issue.core) == sync.set_by_cube;
  const AccessPath setter = path_to(first_sets ? race.first : *race.second, sources);
  const AccessPath waiter = path_to(first_sets ? *race.second : race.first, sources);
  if (setter.frames.empty() || waiter.frames.empty()) return fix;
  const auto add = [&](std::string_view side, const SourceFrame& frame, uint8_t id) {
    const std::string file = frame.file.substr(frame.file.rfind('/') + 1);
    fix.code.push_back(fmt::format("{}  // on the {}, {} {}:{}", code_of(sync, {}, std::to_string(id)).front(),
                                   runs_on_cube_core(sync) ? "AIC" : "AIVs", side, file, frame.line));
  };
  if (sync.kind == Sync::Kind::CrossCoreSetFlag) add("after", setter.frames.back(), sync.set_id);
  sync.kind = Sync::Kind::CrossCoreWaitFlag;
  add("before", waiter.frames.back(), sync.wait_id);
  fix.file = waiter.frames.back().file;
  fix.line = waiter.frames.back().line;
  return fix;
}

}  // namespace

std::optional<FixReport> fix_for(const hazard::Finding& finding, SourceMap& sources) {
  if (!finding.fix) return std::nullopt;
  const Sync& sync = *finding.fix;
  if (is_cross_core_flag(sync) && finding.second) return cross_core_hint(finding, sync, sources);
  // For a barrier next to a scalar access, the help names the call and leaves its place to `--fix`.
  if (sync.kind == Sync::Kind::LocalMemBar && std::max(sync.earlier, sync.later) >= AccessClass::ScalarStore)
    return std::nullopt;
  FixReport fix{.sync = sync.name()};
  AccessPath first = finding.second ? path_to(finding.first, sources) : AccessPath{};
  AccessPath second = path_to(finding.second.value_or(finding.first), sources);
  if (second.frames.empty()) return fix;

  SourceTexts texts = texts_along(second, sources);
  texts.merge(texts_along(first, sources));
  Outlines outlines(texts);
  const Statement* request = is_matmul_wait(sync) && !first.frames.empty()
                                 ? first.statement(first.frames.size() - 1, *outlines.of(first.frames.back().file))
                                 : nullptr;
  const Placer placer(std::move(first), std::move(second), sync, outlines);
  const std::optional<FixPlace> placement = placer.place();
  if (!placement) return fix;

  fix.file = placer.file_of(*placement);
  fix.line = placement->line;
  fix.exact = placement->exact;
  const Outline& outline = *outlines.of(fix.file);
  const bool gets_braces = placement->gap && placement->gap->statement->is_bare_body();
  const CodeLines code = request != nullptr ? code_of(sync, {}, matmul_object_in(*request))
                                            : hint_code(sync, fix.file, gets_braces, outlines);
  const size_t anchor = placement->gap ? placement->gap->statement->begin() : outline.offset_of(fix.line);
  fix.code = indented(code, outline.indentation_at(anchor));
  if (fix.exact) {
    fix.edits = {{fix.file, fix.line, fix.line - 1, fix.code}};
  } else if (placement->gap) {
    const Insertion insertion{*placement->gap, code};
    fix.edits = line_edits(outline.text(), edits_for({&insertion, 1}));
  }
  return fix;
}

}  // namespace ascsim::tool
