// The bounds-checked functions that the vendor's host headers bring with them.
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

inline errno_t memmove_s(void* to, size_t capacity, const void* from, size_t count) {
  if (to == nullptr || from == nullptr) return EINVAL;
  if (count > capacity) return ERANGE;
  std::memmove(to, from, count);
  return EOK;
}

inline errno_t memset_s(void* to, size_t capacity, int value, size_t count) {
  if (to == nullptr) return EINVAL;
  if (count > capacity) return ERANGE;
  std::memset(to, value, count);
  return EOK;
}

// Each takes at most `count` characters, and leaves an empty string if they and a terminator do not fit.
inline errno_t strncat_s(char* to, size_t capacity, const char* from, size_t count) {
  if (to == nullptr || from == nullptr || capacity == 0) return EINVAL;
  const size_t start = strnlen(to, capacity);
  const size_t length = strnlen(from, count);
  if (start + length >= capacity) {
    to[0] = '\0';
    return ERANGE;
  }
  std::memcpy(to + start, from, length);
  to[start + length] = '\0';
  return EOK;
}

inline errno_t strncpy_s(char* to, size_t capacity, const char* from, size_t count) {
  if (to != nullptr && capacity != 0) to[0] = '\0';
  return strncat_s(to, capacity, from, count);
}

inline errno_t strcat_s(char* to, size_t capacity, const char* from) { return strncat_s(to, capacity, from, capacity); }
inline errno_t strcpy_s(char* to, size_t capacity, const char* from) { return strncpy_s(to, capacity, from, capacity); }

// Each returns the length, or -1 if the text was cut short.
inline int vsnprintf_s(char* to, size_t capacity, size_t count, const char* format, va_list values) {
  if (to == nullptr || format == nullptr) return -1;
  const size_t room = count < capacity ? count + 1 : capacity;
  const int length = std::vsnprintf(to, room, format, values);
  return static_cast<size_t>(length) < room ? length : -1;
}

inline int snprintf_s(char* to, size_t capacity, size_t count, const char* format, ...) {
  va_list values;
  va_start(values, format);
  const int length = vsnprintf_s(to, capacity, count, format, values);
  va_end(values);
  return length;
}

template <class... Values>
int sprintf_s(char* to, size_t capacity, const char* format, Values... values) {
  return snprintf_s(to, capacity, capacity, format, values...);
}
