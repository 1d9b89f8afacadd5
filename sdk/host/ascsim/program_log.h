// The toolkit's log, for a program's host code. As by the toolkit's default, only errors are written.
#pragma once

#include <cstdarg>
#include <cstdint>
#include <cstdio>

#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3

// The module that operators log under.
enum { OP = 63 };

inline int32_t CheckLogLevel(int32_t /*module*/, int32_t level) { return level == DLOG_ERROR ? 1 : 0; }

inline void DlogRecord(int32_t module, int32_t level, const char* format, ...) {
  if (CheckLogLevel(module, level) == 0) return;
  va_list values;
  va_start(values, format);
  std::vfprintf(stderr, format, values);
  va_end(values);
  std::fputc('\n', stderr);
}

#define dlog_debug(module, ...) DlogRecord(module, DLOG_DEBUG, __VA_ARGS__)
#define dlog_info(module, ...) DlogRecord(module, DLOG_INFO, __VA_ARGS__)
#define dlog_warn(module, ...) DlogRecord(module, DLOG_WARN, __VA_ARGS__)
#define dlog_error(module, ...) DlogRecord(module, DLOG_ERROR, __VA_ARGS__)
