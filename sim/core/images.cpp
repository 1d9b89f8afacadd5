#include "sim/core/images.h"

#include <dlfcn.h>

#include <optional>
#include <stdexcept>

#include "sim/memory/loaded_image.h"

namespace ascsim {
namespace {

std::span<std::byte> exported_block_locals(const LoadedImage& image) {
  void* handle = image.name.empty() ? nullptr : dlopen(image.name.c_str(), RTLD_NOW | RTLD_NOLOAD);
  if (handle == nullptr) return {};
  const auto* bounds = static_cast<std::byte* const*>(dlsym(handle, "ascsim_block_local_bounds"));
  dlclose(handle);
  return image.contains(bounds) ? std::span(bounds[0], bounds[1]) : std::span<std::byte>();
}

}  // namespace

void Images::add(const void* address, std::span<std::byte> block_locals) {
  if (contains(reinterpret_cast<uintptr_t>(address))) return;
  const std::optional<LoadedImage> image = image_at(address);
  if (!image) throw std::invalid_argument("the address is in no loaded binary");
  for (const auto& [begin, end] : image->segments) segments_.push_back({begin, end - begin});
  if (block_locals.empty()) block_locals = exported_block_locals(*image);
  if (block_locals.empty()) return;
  block_locals_.push_back(block_locals);
  initial_block_locals_.insert(initial_block_locals_.end(), block_locals.begin(), block_locals.end());
}

}  // namespace ascsim
