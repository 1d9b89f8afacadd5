#include "run/session/missing_key.h"

#include <fmt/format.h>

#include <cstdint>
#include <set>
#include <vector>

#include "ascsim/host_abi.h"

namespace ascsim::tool {
namespace {

// Of all the blocks of a launch.
struct KeyTestLog {
  uint64_t actual = 0;
  std::set<uint64_t> tested;
  bool has_code = false;
};

KeyTestLog& key_test_log() {
  static KeyTestLog log;
  return log;
}

}  // namespace

void forget_key_tests() { key_test_log() = {}; }

std::optional<std::string> missing_key(const std::string& kernel) {
  constexpr size_t kMostShown = 8;
  const KeyTestLog& log = key_test_log();
  if (log.has_code || log.tested.empty()) return std::nullopt;
  std::vector<uint64_t> shown(log.tested.begin(), log.tested.end());
  if (shown.size() > kMostShown) shown.resize(kMostShown);
  return fmt::format("{} has no code for tiling key {}: it tests only for {}{}", kernel, log.actual,
                     fmt::join(shown, ", "), shown.size() < log.tested.size() ? ", ..." : "");
}

}  // namespace ascsim::tool

namespace ascsim::abi {

void test_tiling_key(uint64_t actual, uint64_t tested) {
  tool::KeyTestLog& log = tool::key_test_log();
  log.has_code = log.has_code || actual == tested;
  if (log.has_code) return;
  log.actual = actual;
  log.tested.insert(tested);
}

void accept_any_tiling_key() { tool::key_test_log().has_code = true; }

}  // namespace ascsim::abi
