#include "operators/host/elf_facts.h"

#include <elfutils/libdw.h>
#include <fmt/core.h>
#include <gelf.h>

#include <memory>

#include "base/input_file.h"
#include "compile/elf_file.h"
#include "compile/resources.h"

namespace ascsim::tool {

ObjectSymbols symbols_of_object(const std::filesystem::path& object) {
  const ElfFile elf(read_input(object, kMaxSourceBytes));
  ObjectSymbols symbols;
  for (const auto& [entry, name] : elf.symbols(SHT_SYMTAB)) {
    if (GELF_ST_BIND(entry.st_info) == STB_LOCAL) continue;
    if (entry.st_shndx != SHN_UNDEF) {
      symbols.defined.emplace_back(name);
    } else if (GELF_ST_BIND(entry.st_info) != STB_WEAK) {
      symbols.wanted.emplace_back(name);
    }
  }
  return symbols;
}

std::vector<std::string> places_in_program(int descriptor, const std::vector<uint64_t>& addresses) {
  const std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf(dwarf_begin(descriptor, DWARF_C_READ), dwarf_end);
  std::vector<std::string> places;
  for (const uint64_t address : addresses) {
    Dwarf_Die unit;
    for (Dwarf_CU* next = nullptr; dwarf_get_units(dwarf.get(), next, &next, nullptr, nullptr, &unit, nullptr) == 0;) {
      Dwarf_Line* line = dwarf_haspc(&unit, address) == 1 ? dwarf_getsrc_die(&unit, address) : nullptr;
      int number = 0;
      if (line == nullptr || dwarf_lineno(line, &number) != 0) continue;
      const std::filesystem::path file = dwarf_linesrc(line, nullptr, nullptr);
      places.push_back(fmt::format("{}:{}", file.lexically_normal().string(), number));
      break;
    }
  }
  return places;
}

}  // namespace ascsim::tool
