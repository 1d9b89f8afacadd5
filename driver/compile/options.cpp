#include "driver/compile/options.h"

#include <fmt/core.h>

#include "driver/input_error.h"

namespace ascsim::driver {

bool apply_vendor_option(std::string_view option, CompileOptions& options) {
  const std::string_view name = option.substr(0, option.find('='));
  const std::string_view value = name == option ? "" : option.substr(name.size() + 1);
  if (name == "--cce-auto-sync") {
    if (name != option && value != "on" && value != "off") {
      throw InputError(fmt::format("--cce-auto-sync takes on or off, not '{}'", value));
    }
    options.auto_sync = value != "off";
  } else if (name == "--npu-arch") {
    options.chip = find_chip(value);
    if (options.chip == nullptr)
      throw InputError(fmt::format("--npu-arch takes dav-2201 or dav-3510, not '{}'", value));
  } else if (option == "--cce-no-dcache-flush") {
    options.no_dcache_flush = true;
  } else {
    return false;
  }
  return true;
}

}  // namespace ascsim::driver
