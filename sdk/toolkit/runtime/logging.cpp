#include "ascsim/toolkit/logging.h"

#include <cstdarg>
#include <cstdio>

namespace ascsim::toolkit {
namespace {

struct Errors {
  std::vector<std::string> logged;
  std::vector<std::string> reported;
  std::vector<std::string> warned;  // only the last
};

Errors& errors() {
  static thread_local Errors errors;
  return errors;
}

std::string formatted(const char* format, va_list values) {
  char text[2048];
  std::vsnprintf(text, sizeof text, format, values);
  return text;
}

// opbase starts a line with `[file:line][module][function][thread] OpName:[name] `.
std::string without_tags(const std::string& line) {
  const size_t name = line.find("] OpName:[");
  const size_t text = name == std::string::npos ? name : line.find("] ", name + 2);
  if (text == std::string::npos || line[0] != '[') return line;
  return line.substr(1, line.find(']') - 1) + ": " + line.substr(text + 2);
}

void add_report(const char* file, int line, const std::string& text) {
  errors().reported.push_back(file + (':' + std::to_string(line)) + ": " + text);
}

}  // namespace

void report_error(const char* file, int line, const char* format, ...) {
  if (!errors().logged.empty()) return;
  va_list values;
  va_start(values, format);
  add_report(file, line, formatted(format, values));
  va_end(values);
}

void report_error(const char* file, int line, const std::vector<const char*>& keys,
                  const std::vector<const char*>& values) {
  std::string text;
  for (size_t i = 0; i < keys.size() && i < values.size(); ++i) {
    text.append(i == 0 ? "" : ", ").append(keys[i]).append(" = ").append(values[i]);
  }
  add_report(file, line, text);
}

std::vector<std::string> take_logged_errors() {
  const Errors taken = errors();
  errors() = {};
  return !taken.logged.empty() ? taken.logged : !taken.reported.empty() ? taken.reported : taken.warned;
}

}  // namespace ascsim::toolkit

int32_t CheckLogLevel(int32_t /*module*/, int32_t level) { return level == DLOG_ERROR || level == DLOG_WARN ? 1 : 0; }

void DlogRecord(int32_t /*module*/, int32_t level, const char* format, ...) {
  using namespace ascsim::toolkit;
  if (level != DLOG_ERROR && level != DLOG_WARN) return;
  if (level == DLOG_WARN) errors().warned.clear();
  va_list values;
  va_start(values, format);
  (level == DLOG_ERROR ? errors().logged : errors().warned).push_back(without_tags(formatted(format, values)));
  va_end(values);
}

int32_t AlogCheckDebugLevel(uint32_t module, int32_t level) {
  return CheckLogLevel(static_cast<int32_t>(module), level);
}

int32_t AlogRecord(uint32_t module, uint32_t /*type*/, int32_t level, const char* format, ...) {
  va_list values;
  va_start(values, format);
  DlogRecord(static_cast<int32_t>(module), level, "%s", ascsim::toolkit::formatted(format, values).c_str());
  va_end(values);
  return 0;
}
