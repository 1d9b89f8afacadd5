// The one reader of ELF files. It takes any bytes.
#pragma once

#include <gelf.h>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim::tool {

// Its texts last as long as it does.
class ElfFile {
 public:
  struct Section {
    GElf_Shdr header;
    std::string_view name;
    std::string_view contents;
  };

  struct Symbol {
    GElf_Sym entry;
    std::string_view name;
  };

  // Throws InputError, with a message that follows the name of the file.
  explicit ElfFile(std::string image);
  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;

  const GElf_Ehdr& header() const { return header_; }
  // By their numbers.
  const std::vector<Section>& sections() const { return sections_; }
  // Empty for a number that is no section's.
  std::string_view name_of_section(size_t number) const {
    return number < sections_.size() ? sections_[number].name : "";
  }
  // `table` is SHT_SYMTAB or SHT_DYNSYM.
  std::vector<Symbol> symbols(GElf_Word table) const;
  // Of one of sections(), whose type is SHT_RELA.
  std::vector<GElf_Rela> relocations(const Section& section) const;

 private:
  std::string_view string_at(size_t table, size_t offset) const;
  Elf_Data* data_of(const Section& section) const;

  std::string image_;
  std::unique_ptr<Elf, decltype(&elf_end)> elf_{nullptr, elf_end};
  GElf_Ehdr header_{};
  std::vector<Section> sections_;
};

}  // namespace ascsim::tool
