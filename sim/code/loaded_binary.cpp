#include "sim/code/loaded_binary.h"

#include <dlfcn.h>

#include <cstddef>
#include <span>

namespace ascsim {

LoadedBinary::LoadedBinary(uintptr_t address) : begin_(address), end_(address) {
  const auto visit = [](dl_phdr_info* binary, size_t /*size*/, void* result) {
    const uintptr_t base = binary->dlpi_addr;
    uintptr_t begin = UINTPTR_MAX;
    uintptr_t end = 0;
    uintptr_t dynamic = 0;
    for (const ElfW(Phdr) & segment : std::span(binary->dlpi_phdr, binary->dlpi_phnum)) {
      if (segment.p_type == PT_DYNAMIC) dynamic = base + segment.p_vaddr;
      if (segment.p_type != PT_LOAD) continue;
      if (end == 0) begin = base + segment.p_vaddr;
      end = base + segment.p_vaddr + segment.p_memsz;
    }
    LoadedBinary& self = *static_cast<LoadedBinary*>(result);
    if (self.begin_ < begin || self.begin_ >= end) return 0;
    self.base_ = base;
    self.begin_ = begin;
    self.end_ = end;
    self.dynamic_ = reinterpret_cast<const ElfW(Dyn)*>(dynamic);
    return 1;
  };
  dl_iterate_phdr(visit, this);
}

// The loader has already relocated the entries that are addresses.
uintptr_t LoadedBinary::dynamic_entry(int64_t tag) const {
  for (const ElfW(Dyn)* entry = dynamic_; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == tag) return entry->d_un.d_ptr;
  }
  return 0;
}

uintptr_t LoadedBinary::function_in_slot(uintptr_t slot) const {
  if (!contains(slot)) return 0;
  const uintptr_t function = *reinterpret_cast<const uintptr_t*>(slot);
  // An unbound slot leads back into its own binary.
  if (!contains(function)) return function;
  const std::span relocations(reinterpret_cast<const ElfW(Rela)*>(dynamic_entry(DT_JMPREL)),
                              dynamic_entry(DT_PLTRELSZ) / sizeof(ElfW(Rela)));
  for (const ElfW(Rela) & relocation : relocations) {
    if (base_ + relocation.r_offset != slot) continue;
    const ElfW(Sym)& symbol =
        reinterpret_cast<const ElfW(Sym)*>(dynamic_entry(DT_SYMTAB))[ELF64_R_SYM(relocation.r_info)];
    const char* name = reinterpret_cast<const char*>(dynamic_entry(DT_STRTAB)) + symbol.st_name;
    return reinterpret_cast<uintptr_t>(dlsym(RTLD_DEFAULT, name));
  }
  return function;
}

}  // namespace ascsim
