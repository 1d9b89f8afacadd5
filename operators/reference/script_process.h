// The Python process that runs an operator's scripts. Requests and replies are JSON, one to a line.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "base/process.h"
#include "report/json_tree.h"

namespace ascsim::tool {

class ScriptProcess {
 public:
  ScriptProcess() = default;
  ScriptProcess(const ScriptProcess&) = delete;
  ScriptProcess& operator=(const ScriptProcess&) = delete;
  ~ScriptProcess() { stop(); }

  // Starts Python if need be. If it cannot start, crashes or hangs, the reply has only `error`, which says so.
  Json ask(const Json& request, double seconds);

 private:
  // The cause if it failed.
  std::string start(bool has_network);
  // Empty at the end of the stream, and nothing if time ran out.
  std::optional<std::string> read_line(double seconds) const;
  std::string last_words() const;
  // As waitpid() gives it.
  int stop();

  pid_t owner_ = 0;  // a forked copy must leave the process alone
  pid_t child_ = 0;
  int channel_ = -1;
  std::optional<MemoryFile> log_;
};

}  // namespace ascsim::tool
