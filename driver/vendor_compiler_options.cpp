#include "driver/vendor_compiler_options.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include "base/input_error.h"

namespace ascsim::tool {

void add_vendor_compiler_options(OptionSet& options, CompileCommand& to) {
  options.heading("As for the vendor's compiler");
  options.flag("--enable-simt", to.enables_simt, "Give every source the SIMT built-ins; only for 950");
  options.many("-O", "0|1|2|3", "Cycles are those of optimised code at every level", [](const std::string& level) {
    if (level == "2" || level == "3") return;
    if (level != "0" && level != "1") throw InputError(fmt::format("-O{}: the levels are -O0 to -O3", level));
    spdlog::warn("-O{}: the cycles of a run will be those of optimised code", level);
  });
  options.command().add_flag("-g")->description("Every binary has debug information");
  options.many("-f", "PIC", "Every binary is position-independent", [](const std::string& feature) {
    if (feature != "PIC" && feature != "pic") throw InputError(fmt::format("-f{}: only -fPIC is taken", feature));
  });
  options.many("--std", "c++17", "Sources are always C++17; also as -std=c++17", [](const std::string& standard) {
    if (standard != "c++17") throw InputError(fmt::format("-std={}: sources are compiled as c++17", standard));
  });
}

void respell_vendor_compiler_options(std::vector<std::string>& words) {
  for (std::string& word : words) {
    if (word.starts_with("-std=")) word.insert(0, "-");
  }
}

}  // namespace ascsim::tool
