#include "sim/isa/sync/edited_syncs.h"

#include "sim/core/core.h"
#include "sim/isa/sync/flags.h"

namespace ascsim {

bool is_edited_out(const ApiCall& call, const SyncCall& sync) {
  SyncEditor* editor = call.core().device().sync_editor;
  if (editor == nullptr) return false;
  const std::vector<SyncCall>* replacement = editor->replacement_for(call.core().here(Pipe::S), sync);
  if (replacement == nullptr) return false;
  for (const SyncCall& step : *replacement) {
    const Flag flag{step.from, step.to, step.id};
    if (step.kind == SyncCall::Kind::Set) call.state<Flags>().set(call, flag);
    if (step.kind == SyncCall::Kind::Wait) call.state<Flags>().wait(call, flag);
    if (step.kind == SyncCall::Kind::Barrier) call.barrier(step.from);
  }
  return true;
}

}  // namespace ascsim
