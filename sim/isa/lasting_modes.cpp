#include "sim/isa/lasting_modes.h"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "sim/core/core.h"

namespace ascsim {
namespace {

// Where the earlier kernels of this core left each mode changed.
EnumTable<Mode, SiteId>& modes_left_on(const Core& core) {
  return kept_on_device<LastingModes, std::map<CoreId, EnumTable<Mode, SiteId>>>()[core.here(Pipe::S).core];
}

}  // namespace

void LastingModes::set(const ApiCall& call, Mode mode, bool is_default) {
  is_set_[mode] = true;
  changed_at_[mode] = is_default ? kNoSite : call.core().site();
  if (mode == Mode::Atomic) atomic_api_ = call.name();
}

void LastingModes::report_unset(const ApiCall& call, Mode mode) {
  Core& core = call.core();
  if (std::exchange(is_reported_[mode], true) || !core.pass().gives_verdict()) return;
  const SiteId left_at = modes_left_on(core)[mode];
  // Ordinary kernels leave the mask changed. They are expected to restore the other modes.
  const bool is_often_left = mode == Mode::Mask || mode == Mode::MaskMode;
  Fault fault{.code = Code::Uninitialised,
              .severity = is_often_left ? Severity::Warning : Severity::Note,
              .message = fmt::format("{} depends on {}, which this kernel has not set", call.name(), name_of(mode)),
              .first = {core.here(Pipe::S)},
              .notes = {{"a core keeps its modes from one kernel to the next"}},
              .help = "call InitSocState() at the start of a kernel that has no TPipe",
              .cause = {"the kernel does not reset the core's modes"}};
  if (left_at != kNoSite) {
    fault.severity = Severity::Error;
    fault.notes = {{"an earlier kernel on this core left it changed here", left_at}};
  }
  core.report(fault);
}

void LastingModes::at_kernel_exit(const ApiCall& call) {
  Core& core = call.core();
  if (!core.pass().gives_verdict()) return;
  EnumTable<Mode, SiteId>& left = modes_left_on(core);
  for (const Mode mode : all_of_enum<Mode>()) {
    if (is_set_[mode]) left[mode] = changed_at_[mode];
  }
  if (changed_at_[Mode::Atomic] == kNoSite) return;
  Issue last = core.here(Pipe::S);
  last.site = changed_at_[Mode::Atomic];
  last.api = atomic_api_;
  core.report({.code = Code::BadArgument,
               .severity = Severity::Warning,
               .message = "the kernel ends in atomic mode, which the next kernel on this core inherits",
               .first = {last},
               .help = "call DisableDmaAtomic() or SetAtomicNone() after the last atomic copy"});
}

}  // namespace ascsim
