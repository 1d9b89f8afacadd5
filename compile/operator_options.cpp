#include "compile/operator_options.h"

#include "compile/checkout/dtype_macros.h"
#include "compile/checkout/include_folders.h"
#include "compile/header_libraries.h"

namespace ascsim::tool {

void add_operator_options(std::span<const std::filesystem::path> sources, CompileOptions& options) {
  std::optional<OperatorFolder> folder;
  for (const std::filesystem::path& source : sources) {
    if (!folder) folder = operator_folder_of(source);
  }
  if (folder) {
    options.names = read_operator_names(folder->path, type_of_kernel(*folder, sources.front()));
    const std::optional<std::filesystem::path> opbase = find_opbase(*folder, options.opbase);
    options.staged = staged_layout(*folder, opbase);
    // A suite may include the operator's host code.
    for (const std::filesystem::path& more :
         options.is_unit_suite ? host_include_folders(*folder, opbase) : std::vector<std::filesystem::path>{}) {
      options.includes.push_back(more);
    }
    options.defines = with_release_macros(options.defines, *folder, *options.chip, options.includes);
    options.host_tiling = read_host_tiling(*folder, options.names.type, *options.chip);
  }
  if (!folder && options.dtypes.empty()) return;
  if (!options.is_unit_suite || !options.dtypes.empty()) {
    options.defines = with_dtype_macros(options.defines, options.dtypes, options.names.arguments());
  }
  options.defines.insert(options.defines.begin(), {"ASCSIM_TYPE_IDS", "DETERMINISTIC_MODE=0"});
  options.dtypes.clear();
}

}  // namespace ascsim::tool
