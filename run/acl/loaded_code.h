// The kernels that a process holds: in kernel binaries that ascsim has loaded, and in the compiled units that its
// executable and its shared libraries were linked from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ascsim/host_abi.h"
#include "compile/kernel_binary.h"
#include "sim/device.h"
#include "sim/memory/loaded_image.h"

namespace ascsim::tool {

struct CodeImage {
  LoadedImage place;
  std::filesystem::path file;
  const KernelBinary* binary = nullptr;  // or else it has units
  std::map<const abi::CompiledUnit*, Manifest> units{};
  std::optional<CubeBuild> cube_build_of_units{};
  std::map<std::pair<std::vector<uint64_t>, uint64_t>, CubeBuild::Needs> needs{};  // by functions and tiling key

  // Null if its sources were compiled separately.
  const Manifest* whole_manifest() const;
  const CubeBuild* cube_build() const;
};

class LoadedCode {
 public:
  explicit LoadedCode(Device& device) : device_(device) {}

  // Before it is loaded, since a static constructor may launch. It must outlive this.
  void add(const KernelBinary& binary) { binaries_.push_back(&binary); }
  // Null if the address is in none. The device knows of the image from then on, and units are never unloaded. Throws
  // InputError for a manifest that cannot be read.
  CodeImage* image_of(const void* address);
  // Those that were unloaded since count too.
  bool has_had_kernels() const;
  // Null unless a manifest carries that file.
  const std::string* source_text(const std::filesystem::path& file) const;

 private:
  CodeImage& keep(CodeImage image, std::span<std::byte> block_locals);

  Device& device_;
  std::vector<const KernelBinary*> binaries_;
  std::deque<CodeImage> images_;
};

// That of the first unit that has registered itself; null if none has. Throws InputError.
const Chip* chip_of_registered_units();

}  // namespace ascsim::tool
