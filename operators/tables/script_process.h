// The Python process that runs an operator's scripts. Requests and replies are literals, one to a line.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "base/input_error.h"
#include "base/process.h"
#include "operators/tables/literal.h"
#include "operators/tables/system_case.h"

namespace ascsim::tool {

class ScriptProcess {
 public:
  ScriptProcess() = default;
  ScriptProcess(const ScriptProcess&) = delete;
  ScriptProcess& operator=(const ScriptProcess&) = delete;
  ~ScriptProcess() { stop(); }

  // Starts Python if need be. If it cannot start, crashes or hangs, the reply has only `error`, which says so.
  Literal::Dict ask(const Literal::Dict& request, double seconds);

 private:
  // The cause if it failed.
  std::string start();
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

// An entry that a reply must have. Throws InputError.
template <class T>
const T& replied(const Literal::Dict& reply, const char* key) {
  const Literal* entry = find_entry(reply, key);
  if (entry == nullptr || entry->as<T>() == nullptr) {
    throw InputError("Python's reply lacks `" + std::string(key) + "`, so share/ascsim/python is of another release");
  }
  return *entry->as<T>();
}

// The file, dtype and shape of a tensor in a reply. Throws InputError.
ExpectedValues replied_values(const Literal::Dict& tensor);

}  // namespace ascsim::tool
