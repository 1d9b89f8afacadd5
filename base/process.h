// The one way to start a program, and the one way to fork.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim::tool {

// A file in memory, for a child to read or fill. Unlike a pipe it never makes the child wait, and unlike a file on disk
// it still takes the complaint about a full disk.
class MemoryFile {
 public:
  // Throws std::system_error.
  explicit MemoryFile(std::string_view bytes = {});
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  int descriptor() const { return descriptor_; }
  [[nodiscard]] bool replace(std::string_view bytes) const;
  // At most so many bytes, from its start or from its end.
  std::string head(off_t most = INT64_MAX) const;
  std::string tail(off_t most) const;

 private:
  int descriptor_;
};

struct Command {
  std::string program{};  // a path, or a name to look for in PATH
  std::vector<std::string> arguments{};
  std::map<int, int> descriptors{};                  // for each of the child's, from 0 to 3, the one of ours that it is
  std::map<std::string, std::string> environment{};  // besides ours
  std::filesystem::path folder{};                    // where it runs; empty for our working directory
  bool has_own_group = false;                        // if not, it is killed when the calling thread ends
  bool is_offline = false;  // it and its children can open only local sockets, where the system has seccomp
};

// Where start_program() finds it. Empty if nowhere.
std::filesystem::path file_of_program(const std::string& program);
// Throws std::system_error.
pid_t start_program(const Command& command);
// The status, as waitpid() gives it.
int wait_for(pid_t child);

// A copy of this process, which dies with it and can leave it an answer. It has only the calling thread.
class Fork {
 public:
  // Returns in both processes. Throws std::system_error, which names the purpose.
  explicit Fork(const std::string& purpose);

  bool is_child() const { return child_ == 0; }
  pid_t child() const { return child_; }

  // In the child. From here on its open files are its own, and what it writes to them goes nowhere.
  void detach_files() const noexcept;
  // In the child. Each answer replaces the one before.
  void set_answer(std::string_view bytes) const;
  std::string answer() const { return answer_.head(); }

 private:
  MemoryFile answer_;
  pid_t child_;
};

}  // namespace ascsim::tool
