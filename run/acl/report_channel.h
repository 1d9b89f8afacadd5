// How processes tell the one that writes the report what they have launched and found: those that a program forks under
// `ascsim run`, and all those below `ascsim exec`.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ascsim::tool {

class ReportChannel {
 public:
  // For the processes that this one forks. Throws std::system_error.
  ReportChannel();
  // For any process that knows this file, which must exist.
  explicit ReportChannel(std::string file) : file_(std::move(file)) {}
  ReportChannel(const ReportChannel&) = delete;
  ReportChannel& operator=(const ReportChannel&) = delete;
  ~ReportChannel();

  // In a sender. `cause` says what stays unchecked unless a report follows. It needs little stack, and no heap.
  void promise_report(std::string_view cause) const;
  void send_report(std::string_view report) const;

  struct News {
    std::vector<std::string> reports;
    std::set<std::string> unchecked;
  };
  // In the first process, once. Gives those that it forked so many seconds to end.
  News collect(int seconds);

 private:
  enum class Kind : uint32_t { Promise, Report };
  struct Header;

  void append(Kind kind, std::string_view text) const;

  std::string file_;  // opened for each record, since the descriptors of a process are its own to close
  int log_ = -1;
  std::array<int, 2> lifeline_{-1, -1};  // a pipe, which hangs up once every process has ended or called exec
};

}  // namespace ascsim::tool
