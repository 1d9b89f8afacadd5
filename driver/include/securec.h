// The bounds-checked copy and fill that the vendor's host headers bring with them.
#pragma once

#include <cerrno>
#include <cstring>

using errno_t = int;
inline constexpr errno_t EOK = 0;

// Each does nothing, and returns an error, if `count` bytes do not fit.
inline errno_t memcpy_s(void* to, size_t capacity, const void* from, size_t count) {
  if (to == nullptr || from == nullptr) return EINVAL;
  if (count > capacity) return ERANGE;
  std::memcpy(to, from, count);
  return EOK;
}

inline errno_t memset_s(void* to, size_t capacity, int value, size_t count) {
  if (to == nullptr) return EINVAL;
  if (count > capacity) return ERANGE;
  std::memset(to, value, count);
  return EOK;
}
