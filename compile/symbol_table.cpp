#include "compile/symbol_table.h"

#include <fmt/core.h>
#include <gelf.h>

#include <map>
#include <string_view>

#include "base/input_error.h"
#include "base/input_file.h"
#include "compile/elf_file.h"

namespace ascsim::tool {
namespace {

constexpr uint64_t kMaxObjectBytes = uint64_t{1} << 31;
constexpr int kSectionAddressBits = 32;

SymbolTable::Symbol::Kind kind_of_symbol(const ElfFile& elf, const GElf_Sym& symbol) {
  using Kind = SymbolTable::Symbol::Kind;
  if (symbol.st_shndx == SHN_UNDEF) return Kind::Undefined;
  if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC) return Kind::Function;
  if (GELF_ST_TYPE(symbol.st_info) == STT_SECTION || GELF_ST_TYPE(symbol.st_info) == STT_FILE) return Kind::Other;
  const std::string_view section = elf.name_of_section(symbol.st_shndx);
  const bool is_written = section.starts_with(".bss") || section.starts_with(".data");
  return is_written && !section.starts_with(".data.rel.ro") ? Kind::Variable : Kind::Constant;
}

}  // namespace

SymbolTable::SymbolTable(const std::filesystem::path& file) {
  const ElfFile elf(read_input(file, kMaxObjectBytes));
  const bool is_object = elf.header().e_type == ET_REL;
  const auto start_of = [=](uint64_t section) { return is_object ? section << kSectionAddressBits : 0; };
  for (const auto& [entry, name] : elf.symbols(SHT_SYMTAB)) {
    symbols.push_back(
        {std::string(name), kind_of_symbol(elf, entry), start_of(entry.st_shndx) + entry.st_value, entry.st_size});
  }
  if (symbols.empty())
    throw InputError(fmt::format("{}: it has no symbols, so it may have been stripped", file.string()));
  std::map<size_t, const ElfFile::Section*> relocations;  // by the section of code
  for (const ElfFile::Section& section : elf.sections()) {
    if (section.name == kReferencesSection) recorded_references = section.contents;
    if (section.header.sh_type == SHT_RELA && elf.name_of_section(section.header.sh_info).starts_with(".text"))
      relocations[section.header.sh_info] = &section;
  }
  for (const auto& [code, section] : relocations) {
    for (const GElf_Rela& relocation : elf.relocations(*section)) {
      const size_t symbol = GELF_R_SYM(relocation.r_info);
      if (symbol >= symbols.size()) continue;
      const uint64_t offset =
          symbols[symbol].kind == Symbol::Kind::Other ? relocation.r_addend + kRelocatedFieldBytes : 0;
      references.push_back({start_of(code) + relocation.r_offset, symbol, symbols[symbol].address + offset});
    }
  }
}

}  // namespace ascsim::tool
