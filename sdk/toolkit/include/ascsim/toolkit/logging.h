// What the libraries' logging macros end in. Errors are kept, for the message of a refusal, and the rest is dropped.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3
#define DLOG_NULL 4
#define DLOG_EVENT 0x10

enum { DLOG_TYPE_DEBUG = 0, DLOG_TYPE_RUN = 1 };

// The module that operators log under.
enum { OP = 63 };

extern "C" {
int32_t CheckLogLevel(int32_t module, int32_t level);
void DlogRecord(int32_t module, int32_t level, const char* format, ...);
int32_t AlogCheckDebugLevel(uint32_t module, int32_t level);
int32_t AlogRecord(uint32_t module, uint32_t type, int32_t level, const char* format, ...);
}

namespace ascsim::toolkit {

// Most errors are both logged and reported, so reports count only where nothing was logged.
void report_error(const char* file, int line, const char* format, ...);
void report_error(const char* file, int line, const std::vector<const char*>& keys,
                  const std::vector<const char*>& values);
// What this thread has logged since the last call.
std::vector<std::string> take_logged_errors();

}  // namespace ascsim::toolkit

#define REPORT_INNER_ERR_MSG(code, ...) ::ascsim::toolkit::report_error(__FILE__, __LINE__, __VA_ARGS__)
#define REPORT_INNER_ERROR REPORT_INNER_ERR_MSG
#define REPORT_CALL_ERROR REPORT_INNER_ERR_MSG
#define REPORT_PREDEFINED_ERR_MSG(code, ...) ::ascsim::toolkit::report_error(__FILE__, __LINE__, __VA_ARGS__)
// Gives the vendor's runtime the wording of predefined errors.
#define REG_FORMAT_ERROR_MSG(json, length) static_assert(true)
