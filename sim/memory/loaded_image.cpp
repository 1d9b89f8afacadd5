#include "sim/memory/loaded_image.h"

#include <link.h>

#include <cstddef>
#include <span>

namespace ascsim {

std::optional<LoadedImage> image_at(const void* address) {
  struct Search {
    const void* address;
    LoadedImage image{};
  } search{address};
  const auto visit = [](dl_phdr_info* info, size_t /*size*/, void* data) {
    auto& [wanted, image] = *static_cast<Search*>(data);
    image = {info->dlpi_addr, info->dlpi_name};
    for (const ElfW(Phdr) & segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
      const uintptr_t begin = image.bias + segment.p_vaddr;
      if (segment.p_type == PT_LOAD) image.segments.emplace_back(begin, begin + segment.p_memsz);
    }
    return image.contains(wanted) ? 1 : 0;
  };
  if (dl_iterate_phdr(visit, &search) == 0) return std::nullopt;
  return std::move(search.image);
}

}  // namespace ascsim
