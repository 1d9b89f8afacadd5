#include "operators/host/host_process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <sstream>
#include <system_error>

#include "ascsim/toolkit/archive.h"
#include "base/process.h"
#include "compile/compiler.h"
#include "operators/host/elf_facts.h"
#include "operators/host/host_program.h"
#include "operators/host/operator_host.h"

namespace ascsim::tool {
namespace {

using toolkit::Reply;

constexpr size_t kMostLinesQuoted = 4;
constexpr off_t kMostCapturedBytes = 16 << 20;

struct Ending {
  int status = 0;
  std::string reply{};
  std::string printed{};
};

Ending run_to_end(int program, const std::string& request) try {
  const MemoryFile input(request);
  const MemoryFile printed;
  const MemoryFile reply;
  const int status = wait_for(start_program({.program = fmt::format("/proc/self/fd/{}", program),
                                             .descriptors = {{STDIN_FILENO, input.descriptor()},
                                                             {STDOUT_FILENO, printed.descriptor()},
                                                             {STDERR_FILENO, printed.descriptor()},
                                                             {toolkit::kReplyDescriptor, reply.descriptor()}}}));
  return {status, reply.head(kMostCapturedBytes), printed.head(kMostCapturedBytes)};
} catch (const std::system_error& error) {
  throw InputError(fmt::format("cannot run host code: {}", error.code().message()));
}

// The first errors say why, and later ones only pass that on. Without any, the last that it printed may.
std::string own_words(std::vector<std::string> lines, const std::string& printed) {
  if (lines.empty()) {
    std::istringstream text(printed);
    for (std::string line; std::getline(text, line);) lines.push_back(line);
    lines.erase(lines.begin(), lines.end() - std::min(lines.size(), kMostLinesQuoted));
  }
  lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
  lines.resize(std::min(lines.size(), kMostLinesQuoted));
  std::string words;
  for (const std::string& line : lines) words += "\n  " + line.substr(0, line.find_last_not_of("\r\n ") + 1);
  return words;
}

// " at a.h:3, called from b.cpp:40". Only the system's files have absolute names.
std::string where_in(int program, const std::vector<uint64_t>& stack) {
  std::vector<std::string> places = places_in_program(program, stack);
  std::erase_if(places, [](const std::string& place) {
    return place.starts_with('/') || place.starts_with(fmt::format("{}/", kOwnFilesAlias));
  });
  places.resize(std::min<size_t>(places.size(), 2));
  return places.empty() ? "" : fmt::format(" at {}", fmt::join(places, ", called from "));
}

}  // namespace

HostProcess::HostProcess(const std::filesystem::path& program)
    : program_(std::fopen(program.c_str(), "re"), std::fclose) {
  // Its descriptor must be above those that the child is given.
  if (program_)
    program_.reset(fdopen(fcntl(fileno(program_.get()), F_DUPFD_CLOEXEC, toolkit::kReplyDescriptor + 1), "r"));
  if (!program_) throw InputError(fmt::format("cannot run host code: {}", std::strerror(errno)));
}

HostProcess::Answer HostProcess::ask(toolkit::Request request) const {
  const int program = fileno(program_.get());
  const Ending end = run_to_end(program, toolkit::packed(request));
  if (end.status != 0 || end.reply.empty()) {
    const std::string how = WIFSIGNALED(end.status) ? strsignal(WTERMSIG(end.status))
                                                    : fmt::format("exit code {}", WEXITSTATUS(end.status));
    throw HostCrash(
        fmt::format("the host code of {} ended early: {}{}", request.type, how, own_words({}, end.printed)));
  }

  Reply reply = toolkit::unpacked<Reply>(end.reply);
  // Some host code works in the vendor's build only by what an earlier copy left on the stack.
  if (reply.outcome == Reply::Outcome::Refused && !reply.read_past_copy.empty() && !request.copies_hold_leftovers) {
    request.copies_hold_leftovers = true;
    return ask(std::move(request));
  }
  const std::string subject = fmt::format("the {} of {}", reply.stage, request.type);
  if (!reply.cause.empty() && reply.outcome == Reply::Outcome::Refused) reply.logged = {reply.cause};
  const std::string words = own_words(reply.logged, end.printed);
  switch (reply.outcome) {
    case Reply::Outcome::Done: break;
    case Reply::Outcome::Refused:
      throw HostRefusal(
          fmt::format("{} refused the call{}", subject, words.empty() ? ", without a reason" : ':' + words));
    case Reply::Outcome::BadInput: throw InputError(fmt::format("{} {}", request.type, reply.cause));
    case Reply::Outcome::Unsupported:
      throw UnsupportedSource(fmt::format("ascsim does not model {}, which {} needs{}", reply.cause, subject,
                                          where_in(program, reply.stack)));
    case Reply::Outcome::Crashed:
      throw HostCrash(fmt::format("{} crashed: {}{}{}", subject, reply.cause, where_in(program, reply.stack), words));
  }
  if (!request.copies_hold_leftovers) return {std::move(reply)};
  const std::string warning = fmt::format(
      "{} reads past the last axis of a copied shape{}, and accepts the call only if an earlier copy's extent is there",
      subject, where_in(program, reply.read_past_copy));
  return {std::move(reply), {warning}};
}

}  // namespace ascsim::tool
