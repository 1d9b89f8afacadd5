#include "compile/unit_record.h"

#include <fmt/core.h>

#include <cstddef>
#include <string_view>

#include "source/source.h"

namespace ascsim::tool {
namespace {

// It registers before any constructor of the user's can launch, and stays until their destructors have run.
constexpr std::string_view kRegistration = R"(
{declarations}
static const ::ascsim::abi::KernelEntry* const ascsim_entries[] = {{{entries}nullptr}};
namespace {{
extern const ::ascsim::abi::CompiledUnit ascsim_unit = {{
    ascsim_manifest, sizeof ascsim_manifest - 1, ascsim_entries, {count},
    __start_ascsim_block_local, __stop_ascsim_block_local}};
}}
[[gnu::constructor(101)]] static void ascsim_register() {{ ::ascsim::abi::register_unit(ascsim_unit); }}
[[gnu::destructor(101)]] static void ascsim_unregister() {{ ::ascsim::abi::unregister_unit(ascsim_unit); }}
)";

}  // namespace

std::string unit_record_code(const Manifest& manifest, bool registers) {
  std::string code = fmt::format(
      "\n# 1 \"<unit>\"\n[[gnu::used, gnu::section(\"{}\")]] static const char ascsim_manifest[] = \"{}\";\n",
      manifest.options.is_separate ? kUnitSection : kManifestSection, rewrite::escape(encode_manifest(manifest)));
  if (!registers) return code;
  std::string declarations;
  std::string entries;
  size_t count = 0;
  for (const KernelSignature& kernel : manifest.kernels) {
    if (kernel.symbol.empty()) continue;
    declarations += fmt::format("extern \"C\" const ::ascsim::abi::KernelEntry {};", kernel.symbol);
    entries += fmt::format("&{}, ", kernel.symbol);
    ++count;
  }
  return code + fmt::format(kRegistration, fmt::arg("declarations", declarations), fmt::arg("entries", entries),
                            fmt::arg("count", count));
}

}  // namespace ascsim::tool
