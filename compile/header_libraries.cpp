#include "compile/header_libraries.h"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>

#include "base/input_file.h"
#include "compile/checkout/dtype_macros.h"
#include "source/source_texts.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMinorReleaseMacro = "ASC_DEVKIT_MINOR";
// As a macro, the cause stays with the options of a stored binary.
constexpr std::string_view kMissingLibraryMacro = "ASCSIM_MISSING_LIBRARY";

std::string kernel_text_of(const OperatorFolder& folder, const Chip& chip) {
  std::string text;
  const fs::path kernels = folder.path / "op_kernel";
  for (const fs::path& subfolder : {kernels, kernels / chip.vendor.arch_folders[0]}) {
    for (const fs::path& file : children_of(subfolder)) {
      std::error_code unreadable;
      if ((file.extension() == ".cpp" || file.extension() == ".h") && fs::is_regular_file(file, unreadable))
        text += read_input(file, kMaxSourceBytes);
    }
  }
  return text;
}

}  // namespace

std::vector<std::string> with_release_macros(std::vector<std::string> defines, const OperatorFolder& folder,
                                             const Chip& chip, std::span<const fs::path> includes) {
  if (defined_value(defines, kMinorReleaseMacro)) return defines;
  const std::string text = kernel_text_of(folder, chip);
  if (text.find(kMinorReleaseMacro) == std::string::npos) return defines;
  const StagedLayout staged = staged_layout(folder, std::nullopt);
  for (const std::string_view library : kHeaderLibraries) {
    const auto holds_it = [&](const fs::path& include) {
      std::error_code unreadable;
      return fs::is_directory(include / library, unreadable);
    };
    if (text.find(fmt::format("\"{}/", library)) == std::string::npos ||
        staged.contains(fmt::format("common/{}", library)) || std::any_of(includes.begin(), includes.end(), holds_it))
      continue;
    defines.insert(defines.end(), {fmt::format("{}=0", kMinorReleaseMacro), "ASC_DEVKIT_VERSION_NUM=90000000",
                                   fmt::format("{}={}", kMissingLibraryMacro, library)});
    break;
  }
  return defines;
}

std::optional<std::string> release_warning(std::span<const std::string> defines) {
  const std::optional<std::string> library = defined_value(defines, kMissingLibraryMacro);
  if (!library) return std::nullopt;
  return fmt::format(
      "the operator is built as for CANN 9.0, since no -I folder holds `{}/`: its code for later releases is not "
      "checked",
      *library);
}

}  // namespace ascsim::tool
