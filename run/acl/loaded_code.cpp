#include "run/acl/loaded_code.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "base/input_error.h"
#include "base/loaded_images.h"

namespace ascsim::tool {
namespace {

// Units register as their images are loaded, which may be long before there is a device.
struct UnitRegistry {
  std::mutex mutex;
  std::vector<const abi::CompiledUnit*> units;
  bool has_had_any = false;
};

UnitRegistry& unit_registry() {
  static UnitRegistry registry;
  return registry;
}

std::vector<const abi::CompiledUnit*> registered_units() {
  const std::lock_guard lock(unit_registry().mutex);
  return unit_registry().units;
}

Manifest manifest_of_unit(const abi::CompiledUnit& unit) {
  try {
    return decode_manifest({unit.manifest, unit.manifest_bytes});
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file_of_image(unit.manifest).string(), error.what()));
  }
}

}  // namespace

const Manifest* CodeImage::whole_manifest() const {
  if (binary != nullptr) return &binary->manifest();
  const Manifest& first = units.begin()->second;
  return units.size() == 1 && !first.options.is_separate ? &first : nullptr;
}

const CubeBuild* CodeImage::cube_build() const {
  if (binary != nullptr) return binary->cube_build();
  return cube_build_of_units ? &*cube_build_of_units : nullptr;
}

CodeImage& LoadedCode::keep(CodeImage image, std::span<std::byte> block_locals) {
  device_.add_image(image.place.start(), block_locals);
  return images_.emplace_back(std::move(image));
}

CodeImage* LoadedCode::image_of(const void* address) {
  for (CodeImage& image : images_) {
    if (image.place.contains(address)) return &image;
  }
  const std::optional<LoadedImage> place = image_at(address);
  if (!place) return nullptr;
  for (const KernelBinary* binary : binaries_) {
    const bool is_it =
        binary->address() != nullptr ? place->contains(binary->address()) : binary->path() == place->name;
    if (is_it) return &keep({*place, binary->path(), binary}, {});
  }

  CodeImage image{*place, {}};
  for (const abi::CompiledUnit* unit : registered_units()) {
    if (place->contains(unit)) image.units.emplace(unit, manifest_of_unit(*unit));
  }
  if (image.units.empty()) return nullptr;
  image.file = file_of_image(place->start());
  const auto has_cube_build = [](const auto& unit) { return unit.second.has_cube_build; };
  if (std::any_of(image.units.begin(), image.units.end(), has_cube_build))
    image.cube_build_of_units.emplace(image.file);
  // Call sites and the weights of basic blocks are known by their addresses.
  if (!place->name.empty()) dlopen(place->name.c_str(), RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  const abi::CompiledUnit& any = *image.units.begin()->first;
  return &keep(std::move(image), std::as_writable_bytes(std::span(any.block_local_begin, any.block_local_end)));
}

bool LoadedCode::has_had_kernels() const {
  const std::lock_guard lock(unit_registry().mutex);
  return unit_registry().has_had_any || !binaries_.empty();
}

const std::string* LoadedCode::source_text(const std::filesystem::path& file) const {
  for (const KernelBinary* binary : binaries_) {
    if (const std::string* text = binary->source_text(file)) return text;
  }
  for (const CodeImage& image : images_) {
    for (const auto& [unit, manifest] : image.units) {
      const auto found = manifest.files.find(file.lexically_normal());
      if (found != manifest.files.end()) return &found->second;
    }
  }
  return nullptr;
}

const Chip* chip_of_registered_units() {
  const std::vector<const abi::CompiledUnit*> units = registered_units();
  return units.empty() ? nullptr : manifest_of_unit(*units.front()).options.chip;
}

}  // namespace ascsim::tool

namespace ascsim::abi {

void register_unit(const CompiledUnit& unit) {
  const std::lock_guard lock(tool::unit_registry().mutex);
  tool::unit_registry().units.push_back(&unit);
  tool::unit_registry().has_had_any = true;
}

void unregister_unit(const CompiledUnit& unit) {
  const std::lock_guard lock(tool::unit_registry().mutex);
  std::erase(tool::unit_registry().units, &unit);
}

}  // namespace ascsim::abi
