#include "run/acl/fork_channel.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <iterator>
#include <map>
#include <system_error>
#include <utility>

namespace ascsim::tool {

struct ForkChannel::Header {
  pid_t process;
  Kind kind;
  size_t size;
};

ForkChannel::ForkChannel() : log_(memfd_create("ascsim", MFD_CLOEXEC)) {
  if (log_ < 0 || fcntl(log_, F_SETFL, O_APPEND) != 0 || pipe2(lifeline_.data(), O_CLOEXEC) != 0) {
    const int error = errno;
    close(log_);
    throw std::system_error(error, std::generic_category(), "cannot prepare to run host code");
  }
}

ForkChannel::~ForkChannel() {
  for (const int descriptor : {log_, lifeline_[0], lifeline_[1]}) close(descriptor);
}

void ForkChannel::promise_report(std::string_view cause) const { append(Kind::Promise, cause); }
void ForkChannel::send_report(std::string_view report) const { append(Kind::Report, report); }

// One write, so that the records of several processes do not mix.
void ForkChannel::append(Kind kind, std::string_view text) const {
  Header header{getpid(), kind, text.size()};
  const std::array<iovec, 2> parts{{{&header, sizeof header}, {const_cast<char*>(text.data()), text.size()}}};
  if (writev(log_, parts.data(), parts.size()) != static_cast<ssize_t>(sizeof header + text.size())) _exit(1);
}

ForkChannel::News ForkChannel::collect(int seconds) {
  News news;
  close(std::exchange(lifeline_[1], -1));
  pollfd ended{.fd = lifeline_[0], .events = POLLIN, .revents = 0};
  if (poll(&ended, 1, seconds * 1000) <= 0) {
    news.unchecked.insert("a process that the program forked outlived it, so its later launches were not checked");
  }
  std::map<pid_t, std::string> promises;
  Header header{};
  for (off_t at = 0; pread(log_, &header, sizeof header, at) == sizeof header;) {
    std::string text(header.size, '\0');
    at += sizeof header;
    if (pread(log_, text.data(), text.size(), at) != std::ssize(text)) {
      news.unchecked.insert("the report of a process that the program forked was cut short");
      break;
    }
    at += std::ssize(text);
    if (header.kind == Kind::Promise) {
      promises[header.process] = std::move(text);
    } else {
      promises.erase(header.process);
      news.reports.push_back(std::move(text));
    }
  }
  for (auto& [process, cause] : promises) news.unchecked.insert(std::move(cause));
  return news;
}

}  // namespace ascsim::tool
