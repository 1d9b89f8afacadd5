// Finds the manifest in an ELF file, or says what else the file is.
#include <fmt/core.h>
#include <gelf.h>

#include <memory>

#include "base/input_error.h"
#include "base/input_file.h"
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

[[noreturn]] void reject_damaged() { throw InputError("the file is truncated or damaged"); }

[[noreturn]] void reject_vendor_binary() {
  throw InputError("it holds device code from the vendor's compiler, which ascsim cannot run: pass the source instead");
}

std::string_view bytes_at(std::string_view image, uint64_t offset, uint64_t size) {
  if (offset > image.size() || size > image.size() - offset) reject_damaged();
  return image.substr(offset, size);
}

std::string_view string_at(Elf* elf, size_t table, size_t offset) {
  const char* text = elf_strptr(elf, table, offset);
  return text != nullptr ? text : "";
}

bool defines_main(Elf* elf, Elf_Scn* symbols, size_t names) {
  Elf_Data* data = elf_getdata(symbols, nullptr);
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
    if (symbol.st_shndx != SHN_UNDEF && string_at(elf, names, symbol.st_name) == "main") return true;
  }
  return false;
}

}  // namespace

Manifest manifest_of_image(std::string image) {
  if (!image.starts_with(ELFMAG)) throw InputError("it is not a kernel binary; `ascsim cc` makes one from source");
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_memory(image.data(), image.size()), elf_end);
  GElf_Ehdr header;
  size_t section_names = 0;
  if (gelf_getehdr(elf.get(), &header) == nullptr) reject_damaged();
  if (header.e_machine == kAscendMachine) reject_vendor_binary();
  // The linker puts the section headers last, so a file that was cut short loses them.
  bytes_at(image, header.e_shoff, uint64_t{header.e_shnum} * header.e_shentsize);
  if (elf_getshdrstrndx(elf.get(), &section_names) != 0) reject_damaged();

  std::optional<Manifest> manifest;
  bool has_main = false;
  for (Elf_Scn* section = elf_nextscn(elf.get(), nullptr); section != nullptr;
       section = elf_nextscn(elf.get(), section)) {
    GElf_Shdr layout;
    if (gelf_getshdr(section, &layout) == nullptr) reject_damaged();
    if (layout.sh_type == SHT_NOBITS) continue;
    const std::string_view contents = bytes_at(image, layout.sh_offset, layout.sh_size);
    const std::string_view name = string_at(elf.get(), section_names, layout.sh_name);
    if (name.starts_with(".ascend.") || name == ".aicore_binary") reject_vendor_binary();
    if (name == kUnitSection) {
      throw InputError("it was built by a project's own build, and checks itself: execute it, or use `ascsim exec`");
    }
    if (name == kManifestSection) manifest = decode_manifest(contents);
    if (layout.sh_type == SHT_DYNSYM) has_main = defines_main(elf.get(), section, layout.sh_link);
  }
  if (!manifest) throw InputError("it is an ELF file that `ascsim cc` did not make: pass the source instead");
  manifest->has_main = has_main;
  if (header.e_machine != kHostMachine) {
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
