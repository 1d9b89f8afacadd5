#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ascsim/host_abi.h"
#include "compile/cube_build.h"
#include "compile/manifest.h"

namespace ascsim::tool {

struct Parameter {
  // Other is a struct, or a number class such as `half`.
  using Kind = abi::ParameterKind;

  std::string name;  // empty if it has none
  std::string type;  // as the source spells it
  Kind kind;
  size_t size;
};

// A kernel that can be launched from outside its binary.
struct Entry {
  std::string name;
  std::vector<Parameter> parameters;
  const abi::KernelEntry* code;

  // The body of a LaunchRequest. `values` has the bytes of each parameter; InputError unless their sizes fit.
  std::function<void()> bind(std::span<const std::vector<std::byte>> values) const;
};

class KernelBinary {
 public:
  using Main = int (*)(int, char**, char**);

  enum class Code : uint8_t {
    Stored,
    Current,  // one that was made for other headers is rebuilt from its sources, if it can be
  };

  // Reads the manifest. Throws InputError.
  explicit KernelBinary(const std::filesystem::path& path, Code code = Code::Current);
  // Unloads it, so resolve source lines first.
  ~KernelBinary();
  KernelBinary(const KernelBinary&) = delete;
  KernelBinary& operator=(const KernelBinary&) = delete;

  // The file that is loaded: after a rebuild, one in the cache.
  const std::filesystem::path& path() const { return path_; }
  const Manifest& manifest() const { return manifest_; }
  // Null unless the source has code for cube cores. Read by load().
  const CubeBuild* cube_build() const { return cube_build_ ? &*cube_build_ : nullptr; }
  // Null unless the binary carries that file.
  const std::string* source_text(const std::filesystem::path& file) const;

  // Runs the binary's static constructors, so leave the call to Host::load. Throws InputError.
  void load();

  // The rest need a loaded binary.
  const void* address() const { return address_; }
  Main main() const;
  const std::vector<Entry>& entries() const { return entries_; }
  // By its name, with or without namespaces; the only one if `name` is empty. Throws InputError.
  const Entry& entry(std::string_view name) const;

 private:
  std::filesystem::path path_;
  Manifest manifest_;
  std::optional<CubeBuild> cube_build_;
  void* handle_ = nullptr;
  const void* address_ = nullptr;
  std::vector<Entry> entries_;
};

}  // namespace ascsim::tool
