// How the processes that a program forks tell its first process what they have launched and found.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim::tool {

class ForkChannel {
 public:
  // Throws std::system_error.
  ForkChannel();
  ForkChannel(const ForkChannel&) = delete;
  ForkChannel& operator=(const ForkChannel&) = delete;
  ~ForkChannel();

  // In a forked process. `cause` says what stays unchecked unless a report follows. It needs little stack, and no heap.
  void promise_report(std::string_view cause) const;
  void send_report(std::string_view report) const;

  struct News {
    std::vector<std::string> reports;
    std::set<std::string> unchecked;
  };
  // In the first process, once. Gives the others so many seconds to end.
  News collect(int seconds);

 private:
  enum class Kind : uint32_t { Promise, Report };
  struct Header;

  void append(Kind kind, std::string_view text) const;

  int log_;
  std::array<int, 2> lifeline_{};  // a pipe, which hangs up once every process has ended or called exec
};

}  // namespace ascsim::tool
