#include "compile/entry_point.h"

#include <fmt/core.h>
#include <gnu/libc-version.h>
#include <link.h>

#include <cstddef>
#include <cstring>
#include <span>
#include <string_view>

#include "compile/resources.h"
#include "source/source.h"

namespace ascsim::tool {
namespace {

// Before glibc 2.34, Scrt1.o leaves a program's constructors to __libc_csu_init, and the C library's own cannot be
// linked into a shared object. This one finds them by the tags DT_INIT_ARRAY and DT_INIT_ARRAYSZ.
constexpr std::string_view kStartOnOldGlibc = R"(
extern "C" {
[[gnu::visibility("hidden")]] extern const long ascsim_dynamic_section[] asm("_DYNAMIC");
[[gnu::visibility("hidden")]] extern char ascsim_image_start[] asm("__ehdr_start");
[[gnu::weak, gnu::visibility("hidden")]] void __libc_csu_fini() {}
[[gnu::weak, gnu::visibility("hidden")]] void __libc_csu_init(int count, char** arguments, char** environment) {
  using Constructor = void (*)(int, char**, char**);
  long start = 0, bytes = 0;
  for (const long* entry = ascsim_dynamic_section; entry[0] != 0; entry += 2) {
    if (entry[0] == 25) start = entry[1];
    if (entry[0] == 27) bytes = entry[1];
  }
  for (long at = start; at < start + bytes; at += sizeof(Constructor)) {
    (*reinterpret_cast<Constructor*>(ascsim_image_start + at))(count, arguments, environment);
  }
}
}
)";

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
  const bool is_old = strverscmp(gnu_get_libc_version(), "2.34") < 0;
  return fmt::format("\n[[gnu::used, gnu::section(\".interp\")]] static const char ascsim_loader[] = \"{}\";\n{}",
                     rewrite::escape(dynamic_loader()), is_old ? kStartOnOldGlibc : "");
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
