#include "base/logging.h"

#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <mutex>

namespace ascsim::tool {

void log_to_standard_error() {
  static std::once_flag once;
  std::call_once(once, [] {
    spdlog::set_default_logger(spdlog::stderr_color_mt("ascsim"));
    spdlog::set_pattern("ascsim: %^%l%$: %v");
    spdlog::set_level(spdlog::level::warn);
  });
}

}  // namespace ascsim::tool
