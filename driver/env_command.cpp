// `ascsim env`: the shell commands that put the stand-in toolkit where builds look for the vendor's.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "base/input_error.h"
#include "base/text.h"
#include "compile/resources.h"
#include "driver/commands.h"

namespace ascsim::tool {
namespace {

void print_export(std::string_view name, const std::string& value) {
  fmt::print("export {}={}\n", name, shell_word(value));
}

// Puts the folder first in a list, once.
void print_prepended(const char* name, const std::string& folder) {
  std::vector<std::string> folders{folder};
  const char* present = std::getenv(name);
  std::istringstream list(present != nullptr ? present : "");
  for (std::string other; std::getline(list, other, ':');) {
    if (other != folder) folders.push_back(other);
  }
  print_export(name, fmt::to_string(fmt::join(folders, ":")));
}

}  // namespace

int execute(const EnvCommand& command) {
  const std::filesystem::path toolkit = toolkit_folder();
  if (toolkit.string().find_first_of(":;") != std::string::npos) {
    throw InputError(fmt::format("{}: a search path cannot hold a folder with `:` or `;` in its name; move ascsim",
                                 toolkit.string()));
  }
  for (const char* name : {"ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME", "ASCEND_INSTALL_PATH"})
    print_export(name, toolkit);
  print_export("ASCEND_OPP_PATH", toolkit / "opp");
  print_prepended("PATH", toolkit / "bin");
  print_prepended("CMAKE_PREFIX_PATH", toolkit / "cmake");
  print_prepended("LIBRARY_PATH", toolkit / "lib64");
  // The loader searches the system's folder anyway, and should not do so first.
  if (const std::filesystem::path libraries = library_path().parent_path(); libraries != "/usr/lib") {
    print_prepended("LD_LIBRARY_PATH", libraries);
  }
  print_prepended("PYTHONPATH", resource_folder() / "python-packages");
  if (command.chip != nullptr) print_export("ASCSIM_CHIP", std::string(command.chip->own_name()));
  return 0;
}

}  // namespace ascsim::tool
