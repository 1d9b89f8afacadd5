// The start of a process's session, and the exit status that its findings give it.
#pragma once

#include <functional>

#include "library/process_session.h"
#include "report/report.h"

namespace ascsim::tool {

// Starts the session if need be, and does the work under a HostLock. `compiled_for` is the chip of the kernels at hand,
// or null. Throws InputError and std::bad_alloc.
void with_process_session(const Chip* compiled_for, const std::function<void(ProcessSession&)>& work);
bool has_process_session();
// For a session that starts later, with no kernels at hand.
void prefer_chip(const Chip& compiled_for);

// It counts for this process, and for the one that loaded the library if this is a fork.
void note_verdict_for_exit(Verdict verdict);
void note_launch_for_exit();
// With the worst of those verdicts. No exit handler runs.
[[noreturn]] void exit_at_once();

// For what must not outlast the process. Forks leave it alone.
void before_exit(std::function<void()> action);

}  // namespace ascsim::tool
