#include "traces/span_names.h"

#include <fmt/core.h>

#include "base/text.h"

namespace ascsim::tool {

std::string token_name(const SyncLabel& sync) {
  switch (sync.kind) {
    case SyncKind::Flag: return fmt::format("{}_{}_{}", name_of(sync.from), name_of(sync.to), sync.id);
    case SyncKind::Mutex: return fmt::format("mutex_{}", sync.id);
    case SyncKind::CrossCore: return fmt::format("cross_core_{}", sync.id);
    case SyncKind::UnitFlag: return "unit_flag";
    default: return {};
  }
}

std::string step_name(const Span& span) {
  std::string api = printable(span.issue.api);
  if (span.kind == SpanKind::Issue) return "issue " + api;
  const std::string token = span.kind == SpanKind::Sync ? token_name(span.sync) : "";
  return token.empty() ? api : api + ' ' + token;
}

std::string wait_name(const Span& span) {
  if (span.waited_for == WaitReason::QueueFull) return fmt::format("room in {}", name_of(span.issue.pipe));
  const bool has_token = span.waited_for == WaitReason::Token && span.kind == SpanKind::Sync;
  const std::string token = has_token ? token_name(span.sync) : "";
  return token.empty() ? "earlier work" : token;
}

const SiteLines::Line& SiteLines::at(SiteId site) {
  const auto [entry, is_new] = lines_.try_emplace(site);
  if (!is_new) return entry->second;
  const std::vector<SourceFrame>& frames = sources_.frames(site);
  if (frames.empty()) return entry->second;

  const SourceFrame frame = frames.front();
  Line& line = entry->second;
  const std::string file = printable(frame.file);
  line.full = fmt::format("{}:{}", file, frame.line);
  line.brief = fmt::format("{} of {}", frame.line, file.substr(file.rfind('/') + 1));
  line.text = printable(sources_.line_text(frame.file, frame.line));
  line.text.erase(0, line.text.find_first_not_of(" \t"));
  return line;
}

}  // namespace ascsim::tool
