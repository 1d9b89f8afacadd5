#include "compile/elf_file.h"

#include <cstdint>
#include <utility>

#include "base/input_error.h"

namespace ascsim::tool {
namespace {

[[noreturn]] void reject_damaged() { throw InputError("the file is truncated or damaged"); }

std::string_view bytes_at(std::string_view image, uint64_t offset, uint64_t size) {
  if (offset > image.size() || size > image.size() - offset) reject_damaged();
  return image.substr(offset, size);
}

}  // namespace

ElfFile::ElfFile(std::string image) : image_(std::move(image)) {
  elf_version(EV_CURRENT);
  elf_.reset(elf_memory(image_.data(), image_.size()));
  if (gelf_getehdr(elf_.get(), &header_) == nullptr) reject_damaged();
  // The linker puts the section headers last, so a file that was cut short loses them.
  bytes_at(image_, header_.e_shoff, uint64_t{header_.e_shnum} * header_.e_shentsize);
  size_t names = 0;
  size_t count = 0;
  if (elf_getshdrstrndx(elf_.get(), &names) != 0 || elf_getshdrnum(elf_.get(), &count) != 0) reject_damaged();
  for (size_t number = 0; number < count; ++number) {
    GElf_Shdr layout;
    if (gelf_getshdr(elf_getscn(elf_.get(), number), &layout) == nullptr) reject_damaged();
    const bool is_stored = layout.sh_type != SHT_NOBITS && layout.sh_type != SHT_NULL;
    sections_.push_back({layout, string_at(names, layout.sh_name),
                         is_stored ? bytes_at(image_, layout.sh_offset, layout.sh_size) : std::string_view()});
  }
}

std::string_view ElfFile::string_at(size_t table, size_t offset) const {
  const char* text = elf_strptr(elf_.get(), table, offset);
  return text != nullptr ? text : "";
}

Elf_Data* ElfFile::data_of(const Section& section) const {
  return elf_getdata(elf_getscn(elf_.get(), &section - sections_.data()), nullptr);
}

std::vector<ElfFile::Symbol> ElfFile::symbols(GElf_Word table) const {
  std::vector<Symbol> all;
  for (const Section& section : sections_) {
    Elf_Data* data = section.header.sh_type == table ? data_of(section) : nullptr;
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(data, i, &entry) != nullptr; ++i)
      all.push_back({entry, string_at(section.header.sh_link, entry.st_name)});
  }
  return all;
}

std::vector<GElf_Rela> ElfFile::relocations(const Section& section) const {
  std::vector<GElf_Rela> all;
  Elf_Data* data = data_of(section);
  GElf_Rela entry;
  for (int i = 0; gelf_getrela(data, i, &entry) != nullptr; ++i) all.push_back(entry);
  return all;
}

}  // namespace ascsim::tool
