#include "compile/symbol_table.h"

#include <fmt/core.h>
#include <gelf.h>

#include <map>
#include <memory>
#include <string_view>

#include "base/input_error.h"
#include "base/input_file.h"

namespace ascsim::tool {
namespace {

constexpr uint64_t kMaxObjectBytes = uint64_t{1} << 31;
constexpr int kSectionAddressBits = 32;

std::string name_in(Elf* elf, size_t table, size_t offset) {
  const char* text = elf_strptr(elf, table, offset);
  return text != nullptr ? text : "";
}

std::string name_of_section(Elf* elf, size_t index) {
  GElf_Shdr layout;
  size_t names = 0;
  if (gelf_getshdr(elf_getscn(elf, index), &layout) == nullptr || elf_getshdrstrndx(elf, &names) != 0) return "";
  return name_in(elf, names, layout.sh_name);
}

SymbolTable::Symbol::Kind kind_of_symbol(Elf* elf, const GElf_Sym& symbol) {
  using Kind = SymbolTable::Symbol::Kind;
  if (symbol.st_shndx == SHN_UNDEF) return Kind::Undefined;
  if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC) return Kind::Function;
  if (GELF_ST_TYPE(symbol.st_info) == STT_SECTION || GELF_ST_TYPE(symbol.st_info) == STT_FILE) return Kind::Other;
  const std::string section = name_of_section(elf, symbol.st_shndx);
  const bool is_written = section.starts_with(".bss") || section.starts_with(".data");
  return is_written && !section.starts_with(".data.rel.ro") ? Kind::Variable : Kind::Constant;
}

}  // namespace

SymbolTable::SymbolTable(const std::filesystem::path& file) {
  std::string image = read_input(file, kMaxObjectBytes);
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, decltype(&elf_end)> owner(elf_memory(image.data(), image.size()), elf_end);
  Elf* elf = owner.get();
  GElf_Ehdr header;
  const bool is_object = gelf_getehdr(elf, &header) != nullptr && header.e_type == ET_REL;
  const auto start_of = [=](uint64_t section) { return is_object ? section << kSectionAddressBits : 0; };
  std::map<size_t, Elf_Data*> relocations;  // by the section of code
  for (Elf_Scn* section = elf_nextscn(elf, nullptr); section != nullptr; section = elf_nextscn(elf, section)) {
    GElf_Shdr layout;
    if (gelf_getshdr(section, &layout) == nullptr) continue;
    if (layout.sh_type == SHT_RELA && name_of_section(elf, layout.sh_info).starts_with(".text"))
      relocations[layout.sh_info] = elf_getdata(section, nullptr);
    if (name_of_section(elf, elf_ndxscn(section)) == kReferencesSection && layout.sh_offset <= image.size())
      recorded_references = image.substr(layout.sh_offset, layout.sh_size);
    if (layout.sh_type != SHT_SYMTAB) continue;
    Elf_Data* data = elf_getdata(section, nullptr);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
      symbols.push_back({name_in(elf, layout.sh_link, symbol.st_name), kind_of_symbol(elf, symbol),
                         start_of(symbol.st_shndx) + symbol.st_value, symbol.st_size});
    }
  }
  if (symbols.empty())
    throw InputError(fmt::format("{}: it has no symbols, so it may have been stripped", file.string()));
  GElf_Rela relocation;
  for (const auto& [code, data] : relocations) {
    for (int i = 0; gelf_getrela(data, i, &relocation) != nullptr; ++i) {
      const size_t symbol = GELF_R_SYM(relocation.r_info);
      if (symbol >= symbols.size()) continue;
      const uint64_t offset =
          symbols[symbol].kind == Symbol::Kind::Other ? relocation.r_addend + kRelocatedFieldBytes : 0;
      references.push_back({start_of(code) + relocation.r_offset, symbol, symbols[symbol].address + offset});
    }
  }
}

}  // namespace ascsim::tool
