#include "sim/memory/memory_limits.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <optional>

#include "sim/memory/mapping.h"

namespace ascsim {
namespace {

struct MemoryLimit {
  size_t bytes;
  size_t used;
};

// `field` counts the fields of /proc/self/statm.
std::optional<MemoryLimit> memory_limit(int resource, int field) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return std::nullopt;
  std::ifstream sizes("/proc/self/statm");
  size_t pages = 0;
  for (int i = 0; i < field; ++i) sizes >> pages;
  return MemoryLimit{limit.rlim_cur, std::min<size_t>(limit.rlim_cur, pages * page_bytes())};
}

std::optional<MemoryLimit> address_limit() { return memory_limit(RLIMIT_AS, 1); }
std::optional<MemoryLimit> data_limit() { return memory_limit(RLIMIT_DATA, 6); }

std::string describe_limit(std::string_view name, const std::optional<MemoryLimit>& limit) {
  if (!limit) return "";
  return fmt::format("; the limit on {} is {} MiB, of which {} are in use", name, limit->bytes >> 20,
                     limit->used >> 20);
}

}  // namespace

size_t free_address_space() {
  const std::optional<MemoryLimit> limit = address_limit();
  return limit ? limit->bytes - limit->used : SIZE_MAX;
}

std::string out_of_memory_message(std::string_view needed) {
  return fmt::format("out of memory: the run needs {}{}{}", needed,
                     describe_limit("address space (ulimit -v)", address_limit()),
                     describe_limit("data (ulimit -d)", data_limit()));
}

std::string message_of(const std::bad_alloc& error) {
  return dynamic_cast<const OutOfMemory*>(&error) != nullptr ? error.what() : out_of_memory_message();
}

}  // namespace ascsim
