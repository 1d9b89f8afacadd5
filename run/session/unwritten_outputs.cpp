#include "run/session/unwritten_outputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <string>
#include <utility>

#include "sim/memory/origins.h"

namespace ascsim::tool {
namespace {

constexpr const char* kWhereToLook = "check the sizes, the block count and the tiling key that lead to its store";

BufferId allocation_named(const std::deque<BufferInfo>& buffers, const std::string& name) {
  const auto found = std::find_if(buffers.begin(), buffers.end(), [&](const BufferInfo& buffer) {
    return buffer.space == Space::GM && buffer.name == name;
  });
  return found == buffers.end() ? kNoBuffer : static_cast<BufferId>(found - buffers.begin());
}

FindingReport unwritten_output(const std::string& name, int64_t bytes, bool may_be_unused) {
  return {.code = Code::Uninitialised,
          .severity = may_be_unused ? Severity::Warning : Severity::Error,
          .memory = Space::GM,
          .message = fmt::format("the kernel writes no byte of output `{}`", name),
          .buffer = name,
          .bytes = {0, bytes},
          .help = kWhereToLook};
}

// A store that was refused has been reported, and the output that it leaves unwritten goes under that finding.
void blame_refused_store(RunReport& report, FindingReport& unwritten) {
  for (FindingReport& finding : report.findings) {
    const bool missed = finding.code == Code::OutOfBounds && finding.buffer == unwritten.buffer;
    const bool was_refused = finding.code == Code::BadArgument && finding.first.api.starts_with("DataCopy");
    if (finding.severity != Severity::Error || (!missed && !was_refused)) continue;
    if (!finding.cause) finding.cause = {"the copy is not made", finding.first.stack};
    unwritten.cause = finding.cause;
    return;
  }
}

}  // namespace

void report_unwritten_outputs(const Case& plan, Session& session, RunReport& report) {
  const hazard::Checker& checker = session.checker();
  const auto allocation_of = [&](const Argument& argument) {
    return allocation_named(session.device().buffers(), argument.name);
  };
  const auto is_written_tensor = [&](const Argument& argument) {
    return argument.kind == Argument::Kind::Tensor && checker.has_written(allocation_of(argument));
  };
  const bool wrote_any = std::any_of(plan.arguments.begin(), plan.arguments.end(), is_written_tensor);

  for (const Argument& tensor : plan.arguments) {
    if (tensor.kind != Argument::Kind::Tensor || !tensor.fully_written || tensor.data.type.bytes() == 0 ||
        is_written_tensor(tensor)) {
      continue;
    }
    const bool is_expected = std::any_of(plan.outputs.begin(), plan.outputs.end(),
                                         [&](const ExpectedOutput& output) { return output.name == tensor.name; });
    // A case may check that an input is left alone, and an operator may rightly leave its cleared or in-place output
    // as it is. A tensor without data that is only read is an input, whose use has its own finding.
    const bool is_output = tensor.data.has_data() ? is_expected && !wrote_any && !plan.vendor_call
                                                  : is_expected || !checker.has_touched(allocation_of(tensor));
    if (!is_output) continue;
    const bool may_be_unused = wrote_any && !is_expected;
    FindingReport finding = unwritten_output(tensor.name, tensor.data.type.bytes(), may_be_unused);
    if (!plan.vendor_call && !plan.call && !is_expected) finding.help += "; if it is no output, give it data";
    blame_refused_store(report, finding);
    report.findings.push_back(std::move(finding));
  }
}

void report_unwritten_outputs(const std::set<BufferId>& outputs, Session& session, RunReport& report) {
  if (outputs.empty()) return;
  const GlobalMemory& memory = session.device().memory();
  const auto is_written_tensor = [&](const GlobalMemory::Allocation* allocation) {
    return allocation->role == GlobalMemory::Role::Tensor && session.checker().has_written(allocation->id);
  };
  const bool wrote_any = std::any_of(memory.live().begin(), memory.live().end(), is_written_tensor);
  for (const BufferId id : outputs) {
    const GlobalMemory::Allocation& output = memory.at(id);
    // After a fault that has been reported, it counts as defined.
    const bool is_fresh = output.size > 0 && output.undefined.is_all({0, output.size}, kFreshTag);
    if (!is_fresh || output.role != GlobalMemory::Role::Tensor || session.checker().has_touched(id)) continue;
    FindingReport finding = unwritten_output(session.device().buffers()[id].name, output.size, wrote_any);
    blame_refused_store(report, finding);
    report.findings.push_back(std::move(finding));
  }
}

void report_idle_program(Session& session, RunReport& report) {
  const std::string& name = session.host().unwritten_argument();
  if (name.empty() || session.has_written_gm() || report.verdict() != Verdict::Passed) return;
  report.findings.push_back(
      {.code = Code::Uninitialised,
       .severity = session.device().has_printed() ? Severity::Warning : Severity::Error,
       .memory = Space::GM,
       .message = fmt::format("the launches write no byte of `{}`, nor of any other device memory", name),
       .buffer = name,
       .help = kWhereToLook});
}

}  // namespace ascsim::tool
