// Finds the manifest in an ELF file, or says what else the file is.
#include <fmt/core.h>
#include <gelf.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/input_error.h"
#include "base/input_file.h"
#include "compile/elf_file.h"
#include "compile/manifest.h"

namespace ascsim::tool {
namespace {

constexpr uint64_t kMaxBinaryBytes = uint64_t{1} << 30;
constexpr GElf_Half kAscendMachine = 0x1029;
#if defined(__x86_64__)
constexpr GElf_Half kHostMachine = EM_X86_64;
#else
constexpr GElf_Half kHostMachine = EM_AARCH64;
#endif

[[noreturn]] void reject_vendor_binary() {
  throw InputError("it holds device code from the vendor's compiler, which ascsim cannot run: pass the source instead");
}

}  // namespace

Manifest manifest_of_image(std::string image) {
  if (!image.starts_with(ELFMAG)) throw InputError("it is not a kernel binary; `ascsim cc` makes one from source");
  const ElfFile elf(std::move(image));
  if (elf.header().e_machine == kAscendMachine) reject_vendor_binary();
  std::optional<Manifest> manifest;
  for (const auto& [header, name, contents] : elf.sections()) {
    if (name.starts_with(".ascend.") || name == ".aicore_binary") reject_vendor_binary();
    if (name == kUnitSection) {
      throw InputError("it was built by a project's own build, and checks itself: execute it, or use `ascsim exec`");
    }
    if (name == kManifestSection) manifest = decode_manifest(contents);
  }
  if (!manifest) throw InputError("it is an ELF file that `ascsim cc` did not make: pass the source instead");
  manifest->has_main = std::ranges::any_of(elf.symbols(SHT_DYNSYM), [](const ElfFile::Symbol& symbol) {
    return symbol.entry.st_shndx != SHN_UNDEF && symbol.name == "main";
  });
  if (elf.header().e_machine != kHostMachine) {
    if (!manifest->options.embed_sources)
      throw InputError("it was compiled for another kind of processor, and carries no sources: compile it again here");
    // So that it is rebuilt, like the binary of another release.
    manifest->headers_hash = {};
  }
  return std::move(*manifest);
}

Manifest read_manifest(const std::filesystem::path& binary) {
  std::string image = read_input(binary, kMaxBinaryBytes);
  try {
    return manifest_of_image(std::move(image));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", binary.string(), error.what()));
  }
}

}  // namespace ascsim::tool
