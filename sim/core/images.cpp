#include "sim/core/images.h"

#include <dlfcn.h>
#include <link.h>

#include <stdexcept>

namespace ascsim {

void Images::add(const void* address) {
  Dl_info image{};
  if (dladdr(address, &image) == 0) throw std::invalid_argument("the address is in no loaded binary");
  const auto base = reinterpret_cast<uintptr_t>(image.dli_fbase);
  if (contains(base)) return;

  const auto& header = *static_cast<const ElfW(Ehdr)*>(image.dli_fbase);
  for (const ElfW(Phdr) & segment :
       std::span(reinterpret_cast<const ElfW(Phdr)*>(base + header.e_phoff), header.e_phnum)) {
    if (segment.p_type == PT_LOAD) segments_.push_back({base + segment.p_vaddr, segment.p_memsz});
  }

  void* handle = dlopen(image.dli_fname, RTLD_NOW | RTLD_NOLOAD);
  if (handle == nullptr) return;
  if (const auto* bounds = static_cast<std::byte* const*>(dlsym(handle, "ascsim_block_local_bounds"))) {
    block_locals_.emplace_back(bounds[0], bounds[1]);
    initial_block_locals_.insert(initial_block_locals_.end(), bounds[0], bounds[1]);
  }
  dlclose(handle);
}

}  // namespace ascsim
