// Every kind of input takes its launch from the environment, so that one build serves all tests.
#pragma once

#include <cstdio>
#include <cstdlib>

inline int setting(const char* name, int fallback) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::atoi(text) : fallback;
}

inline int planned_key() { return setting("PROBE_KEY", 0); }
inline int planned_blocks() { return setting("PROBE_BLOCKS", 2); }

inline void save_if_asked(const void* values, size_t bytes) {
  const char* name = std::getenv("PROBE_SAVES");
  if (name == nullptr) return;
  std::FILE* file = std::fopen(name, "wb");
  std::fwrite(values, 1, bytes, file);
  std::fclose(file);
}
