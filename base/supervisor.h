// Runs the command in a process that another one watches. However that process ends, the cause is named and nothing
// that it started stays behind, not even after SIGKILL.
#pragma once

#include <functional>

namespace ascsim::tool {

bool is_being_debugged();

// Returns the exit code, in each of the processes. Under a debugger, `command` simply runs here.
int supervise(const std::function<int()>& command);

}  // namespace ascsim::tool
