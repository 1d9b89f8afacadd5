#include "compile/entry_point.h"

#include <fmt/core.h>
#include <link.h>

#include <cstddef>
#include <span>

#include "compile/resources.h"
#include "source/source.h"

namespace ascsim::tool {
namespace {

// That of this process, whose program comes first among the loaded images.
std::string dynamic_loader() {
  std::string path;
  dl_iterate_phdr(
      [](dl_phdr_info* image, size_t /*size*/, void* found) {
        for (const auto& segment : std::span(image->dlpi_phdr, image->dlpi_phnum)) {
          if (segment.p_type != PT_INTERP) continue;
          // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
          *static_cast<std::string*>(found) = reinterpret_cast<const char*>(image->dlpi_addr + segment.p_vaddr);
        }
        return 1;
      },
      &path);
  return path;
}

}  // namespace

std::string entry_point_code() {
  return fmt::format("\n[[gnu::used, gnu::section(\".interp\")]] static const char ascsim_loader[] = \"{}\";\n",
                     rewrite::escape(dynamic_loader()));
}

Arguments entry_point_arguments() {
  Arguments arguments = simulator_link_arguments();
  arguments.insert(arguments.end(), {"-l:Scrt1.o", "-Wl,-e,_start"});
  return arguments;
}

Arguments simulator_link_arguments() {
  const std::filesystem::path folder = resource_folder().parent_path().parent_path() / "lib";
  return {folder / "libascsim.so", "-Xlinker", "-rpath", "-Xlinker", folder, "-pthread"};
}

void make_executable(const std::filesystem::path& binary) {
  namespace fs = std::filesystem;
  if (!fs::is_regular_file(binary)) return;
  const auto readers = static_cast<unsigned>(fs::status(binary).permissions()) & 0444U;
  fs::permissions(binary, static_cast<fs::perms>(readers >> 2U), fs::perm_options::add);
}

}  // namespace ascsim::tool
