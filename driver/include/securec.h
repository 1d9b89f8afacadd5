// The bounds-checked copy, fill and print that the vendor's host headers bring with them.
#pragma once

#include <cerrno>
#include <cstdarg>
#include <cstdio>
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

// Writes at most `count` characters and a terminator. Gives their number, or -1 if the text was cut.
inline int snprintf_s(char* to, size_t capacity, size_t count, const char* format, ...) {
  if (to == nullptr || format == nullptr || capacity == 0) return -1;
  const size_t room = count < capacity ? count + 1 : capacity;
  va_list arguments;
  va_start(arguments, format);
  const int length = std::vsnprintf(to, room, format, arguments);
  va_end(arguments);
  return length >= 0 && static_cast<size_t>(length) < room ? length : -1;
}
