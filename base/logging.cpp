#include "base/logging.h"

#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

namespace ascsim::tool {

void log_to_standard_error() {
  [[maybe_unused]] static const bool kOnce = [] {
    spdlog::set_default_logger(spdlog::stderr_color_mt("ascsim"));
    spdlog::set_pattern("ascsim: %^%l%$: %v");
    spdlog::set_level(spdlog::level::warn);
    return true;
  }();
}

}  // namespace ascsim::tool
