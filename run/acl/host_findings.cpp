// What is reported of host code, and what a GoogleTest program hears of findings.
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "ascsim/host_abi.h"
#include "base/text.h"
#include "run/acl/host_state.h"
#include "sim/core/host.h"
#include "sim/memory/origins.h"

namespace ascsim::tool {

void HostState::report(Fault fault) {
  report_in_host(std::move(fault));
  pass_on_findings();
}

void HostState::pass_on_findings() {
  tell_parent();
  if (fail_test == nullptr || !messages_of_launch) return;
  // These include what the latest launch met, which has been delivered.
  const size_t delivered = test_messages.size();
  for (Host::TestMessage& message : messages_of_launch()) {
    const auto is_same = [&](const Host::TestMessage& known) { return known.text == message.text; };
    if (std::none_of(test_messages.begin(), test_messages.end(), is_same)) test_messages.push_back(std::move(message));
  }
  deliver_test_messages(delivered);
}

aclError HostState::refuse(aclError code, std::string_view call, std::string_view reason, Severity severity) {
  recent_message = fmt::format("{}: {}", call, reason);
  report({.code = Code::BadArgument,
          .severity = severity,
          .message = fmt::format("{} is refused: {}", call, reason),
          .notes = {{fmt::format("it does nothing, and the program gets error {}", code)}}});
  return last_error = code;
}

void HostState::warn(std::string_view call, std::string_view reason) {
  report({Code::BadArgument, Severity::Warning, fmt::format("{}: {}", call, reason)});
}

void excuse_unwritten(GlobalMemory::Allocation& allocation) {
  allocation.undefined.reset(allocation.size, kDefinedTag);
}

void HostState::deliver_test_messages(size_t first) const {
  for (size_t i = first; i < test_messages.size(); ++i) {
    const Host::TestMessage& message = test_messages[i];
    if (message.fails) {
      fail_test(message.file.empty() ? nullptr : message.file.c_str(), message.line, message.text.c_str());
    } else {
      std::puts(message.text.c_str());
    }
  }
}

extern "C" void ascsim_acl_is_not_modelled(const char* what) { abi::unsupported(what); }

}  // namespace ascsim::tool

namespace ascsim::abi {

bool set_test_failer(void (*fail)(const char* file, int line, const char* text)) {
  tool::host_state().fail_test = fail;
  return true;
}

void count_tests(const TestCounts& counts) {
  if (counts.passed_or_failed > 0) return;
  const std::string tests = tool::counted(counts.all, "test");
  const int filtered = counts.all - counts.skipped - counts.disabled;
  tool::host_state().unchecked = {
      counts.all == 0 ? "no test ran: the program has none"
      : filtered == counts.all
          ? fmt::format("no test ran: the filter selects none of the program's {}", tests)
          : fmt::format("no test ran to its end: of {}, {} skipped, {} disabled and {} filtered out", tests,
                        counts.skipped, counts.disabled, filtered)};
}

}  // namespace ascsim::abi
