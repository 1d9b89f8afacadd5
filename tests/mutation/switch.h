// Read before each mutated kernel. It chooses at run time which sync is dropped, so one compile serves every mutant.
#pragma once

// The switch asks the host, which device code may not do.
#define ASCSIM_PLAIN_CPP

#include <unistd.h>

#include <cstdlib>
#include <cstring>

namespace mutation {

// Whether to skip the sync with this number. The first time that a sync is met, `announcement` goes to standard error.
template <int site>
__attribute__((noinline, no_sanitize("thread"))) bool drops(const char* announcement) {
  static int dropped = -1;
  if (dropped < 0) {
    const char* chosen = getenv("ASCSIM_DROPPED_SYNC");
    dropped = chosen != nullptr && strtol(chosen, nullptr, 10) == site;
    if (write(STDERR_FILENO, announcement, strlen(announcement)) < 0) abort();
  }
  return dropped != 0;
}

}  // namespace mutation
