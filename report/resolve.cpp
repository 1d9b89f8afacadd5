#include "report/resolve.h"

#include <fmt/core.h>

#include "report/buffer_names.h"
#include "report/finding_times.h"
#include "report/fix.h"
#include "report/shared_bytes.h"
#include "report/wording.h"

namespace ascsim::tool {
namespace {

using Buffers = std::deque<BufferInfo>;

TouchedBytes resolve(const ScalarAccess& access, SourceMap& sources, const Buffers& buffers) {
  TouchedBytes report{.kind = access.kind, .memory = access.space, .bytes = access.bytes};
  if (access.buffer == kNoBuffer || access.buffer >= buffers.size()) return report;
  const BufferInfo& buffer = buffers[access.buffer];
  report.buffer = buffer_name(buffer, sources);
  report.declared = stack_of(buffer.site, sources);
  report.elements = element_names(report.buffer, buffer, access.bytes, access.element_bytes);
  return report;
}

AccessReport resolve(const FaultAccess& access, SourceMap& sources, const Buffers& buffers) {
  AccessReport report{.core = access.issue.core,
                      .block = access.issue.block,
                      .thread = access.thread,
                      .sequence = access.issue.sequence,
                      .pipe = access.issue.pipe,
                      .api = access.issue.api,
                      .role = access.role,
                      .stack = stack_of(access.issue.site, sources)};
  if (access.touched) report.touched = resolve(*access.touched, sources, buffers);
  return report;
}

NoteReport resolve(const Cause& cause, SourceMap& sources, const Buffers& buffers) {
  if (cause.buffer == kNoBuffer || cause.buffer >= buffers.size()) return {cause.what, stack_of(cause.site, sources)};
  const BufferInfo& buffer = buffers[cause.buffer];
  const std::string name = buffer_name(buffer, sources);
  return {name.empty() ? "a buffer " + cause.what : fmt::format("`{}` {}", without_slot(name), cause.what),
          stack_of(buffer.site, sources)};
}

// The bytes at issue, in the later access's terms.
std::optional<TouchedBytes> contested(const hazard::Finding& finding, SourceMap& sources, const Buffers& buffers) {
  std::optional<ScalarAccess> access = finding.first.touched;
  if (finding.second && finding.second->touched) access = finding.second->touched;
  if (!access) return std::nullopt;
  if (!finding.conflict.empty()) access->bytes = finding.conflict;
  return resolve(*access, sources, buffers);
}

// The checker knows no names, so it says "may read UB before" where the report says "may read `sum[3]` before".
void name_the_bytes(std::string& message, const TouchedBytes& bytes) {
  if (bytes.memory == Space::Register) return;
  const std::string_view memory = name_of(bytes.memory);
  const size_t at = message.find(fmt::format(" {} before ", memory));
  if (at != std::string::npos) message.replace(at + 1, memory.size(), target_of(bytes));
}

}  // namespace

CallStack stack_of(SiteId site, SourceMap& sources) {
  CallStack stack;
  for (const SourceFrame& frame : sources.frames(site)) {
    // The optimiser gives line 0 to code that it merged; the caller is then the nearest line known.
    if (frame.line == 0) continue;
    stack.push_back({frame.function, frame.file, frame.line, frame.column, sources.line_text(frame.file, frame.line)});
  }
  return stack;
}

void name_core(AccessReport& access, const Placement& placement) {
  if (placement.mix.cube == 0 || access.api == kHostCode) return;
  access.core_name =
      fmt::format("{} {}", placement.is_cube_core(access.core) ? "AIC" : "AIV", placement.index_of_core(access.core));
  access.block_index = placement.index_of_block(access.block);
}

FindingReport resolve(const hazard::Finding& finding, SourceMap& sources, const Buffers& buffers,
                      const FindingTimes* times) {
  FindingReport report{.code = finding.code,
                       .severity = finding.severity,
                       .hazard = finding.hazard,
                       .memory = finding.memory,
                       .count = finding.count,
                       .launch = finding.launch,
                       .message = finding.message,
                       .first = resolve(finding.first, sources, buffers),
                       .help = finding.help,
                       .fix = fix_for(finding, sources),
                       .auto_sync_would_mend = finding.auto_sync_would_mend,
                       .sync = finding.fix};
  if (finding.second) report.second = resolve(*finding.second, sources, buffers);
  for (const Remark& note : finding.notes) report.notes.push_back({note.text, stack_of(note.site, sources)});
  if (!finding.cause.what.empty()) report.cause = resolve(finding.cause, sources, buffers);
  if (times != nullptr && report.first.api != kHostCode) {
    name_core(report.first, times->placement_of(finding.launch));
    if (finding.second) name_core(*report.second, times->placement_of(finding.launch));
    report.first.cycles = times->cycles_of(finding.launch, finding.first.issue);
    if (finding.second) report.second->cycles = times->cycles_of(finding.launch, finding.second->issue);
  }
  if (const std::optional<TouchedBytes> bytes = contested(finding, sources, buffers)) {
    report.buffer = bytes->buffer;
    report.bytes = bytes->bytes;
    name_the_bytes(report.message, *bytes);
  }
  help_with_shared_bytes(report);
  return report;
}

StopReport resolve(const Stop& stop, SourceMap& sources, const Buffers& buffers, const Placement& placement) {
  StopReport report{.reason = stop.reason, .message = stop.message};
  for (const FaultAccess& position : stop.positions) report.positions.push_back(resolve(position, sources, buffers));
  for (AccessReport& position : report.positions) name_core(position, placement);
  return report;
}

}  // namespace ascsim::tool
