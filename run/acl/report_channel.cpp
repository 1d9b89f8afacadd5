#include "run/acl/report_channel.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <iterator>
#include <map>
#include <system_error>
#include <utility>

namespace ascsim::tool {

struct ReportChannel::Header {
  pid_t process;
  Kind kind;
  size_t size;
};

ReportChannel::ReportChannel() : log_(memfd_create("ascsim", MFD_CLOEXEC)) {
  if (log_ < 0 || fcntl(log_, F_SETFL, O_APPEND) != 0 || pipe2(lifeline_.data(), O_CLOEXEC) != 0) {
    const int error = errno;
    close(log_);
    throw std::system_error(error, std::generic_category(), "cannot prepare to run host code");
  }
}

ReportChannel::~ReportChannel() {
  for (const int descriptor : {log_, lifeline_[0], lifeline_[1]}) close(descriptor);
}

void ReportChannel::promise_report(std::string_view cause) const { append(Kind::Promise, cause); }
void ReportChannel::send_report(std::string_view report) const { append(Kind::Report, report); }

// One write, so that the records of several processes do not mix.
void ReportChannel::append(Kind kind, std::string_view text) const {
  Header header{getpid(), kind, text.size()};
  const std::array<iovec, 2> parts{{{&header, sizeof header}, {const_cast<char*>(text.data()), text.size()}}};
  const int log = file_.empty() ? log_ : open(file_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (writev(log, parts.data(), parts.size()) != static_cast<ssize_t>(sizeof header + text.size())) {
    std::perror("ascsim: error: cannot pass on this process's report");
    _exit(1);
  }
  if (!file_.empty()) close(log);
}

ReportChannel::News ReportChannel::collect(int seconds) {
  News news;
  close(std::exchange(lifeline_[1], -1));
  pollfd ended{.fd = lifeline_[0], .events = POLLIN, .revents = 0};
  if (!file_.empty()) {
    log_ = open(file_.c_str(), O_RDONLY | O_CLOEXEC);
    if (log_ < 0) news.unchecked.insert("the command removed the reports of its processes, " + file_);
  } else if (poll(&ended, 1, seconds * 1000) <= 0) {
    news.unchecked.insert("a process that the program forked outlived it, so its later launches were not checked");
  }
  std::map<pid_t, std::string> promises;
  Header header{};
  for (off_t at = 0; pread(log_, &header, sizeof header, at) == sizeof header;) {
    std::string text(header.size, '\0');
    at += sizeof header;
    if (pread(log_, text.data(), text.size(), at) != std::ssize(text)) {
      news.unchecked.insert("the report of a process was cut short");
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
