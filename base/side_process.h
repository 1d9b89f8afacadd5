#pragma once

#include <sys/types.h>

#include <string>

namespace ascsim::tool {

// A fork of the run from where it stands, which nothing that it does can harm. Its open files are its own, and what it
// writes to them goes nowhere.
class SideProcess {
 public:
  // Returns in both processes. Throws std::system_error.
  SideProcess();
  SideProcess(const SideProcess&) = delete;
  SideProcess& operator=(const SideProcess&) = delete;
  ~SideProcess();

  bool is_child() const { return process_ == 0; }
  // A fork has only the thread that made it, so a program with several cannot go on in it.
  bool lacks_threads() const { return lacks_threads_; }

  // In the child. Each answer replaces the one before.
  void answer(const std::string& text) const;

  struct End {
    std::string answer;
    int signal = 0;  // that killed it
  };
  End wait() const;

 private:
  int answer_;
  bool lacks_threads_;
  pid_t process_ = 0;
};

}  // namespace ascsim::tool
