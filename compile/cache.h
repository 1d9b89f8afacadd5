// Kernel binaries, and their pieces, by the hash of what went into them, and of the compiler and the ascsim that made
// them. Any number of processes may share a cache.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace ascsim::tool {

// 128 bits, in hexadecimal.
std::string content_hash(std::span<const std::string> parts);

class Cache {
 public:
  // Writes a file to the path that it is given.
  using Builder = std::function<void(const std::filesystem::path&)>;
  static constexpr std::string_view kBinary = ".ask";
  static constexpr std::string_view kPiece = ".piece";  // an object, a precompiled header or a host program

  // Where the environment says. Throws InputError.
  Cache();
  ~Cache();
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;

  // A folder of this object's own, which goes with it.
  const std::filesystem::path& scratch() const { return scratch_; }

  // `build` is called unless the file is there, and whole.
  std::filesystem::path find_or_build(const std::string& key, const Builder& build,
                                      std::string_view extension = kPiece) const;
  // Its two halves, for a piece whose key is known only once it is built. Threads may share these.
  std::optional<std::filesystem::path> find(const std::string& key, std::string_view extension = kPiece) const;
  std::filesystem::path keep(const std::string& key, const std::filesystem::path& built,
                             std::string_view extension = kPiece) const;

 private:
  std::filesystem::path file_of(const std::string& key, std::string_view extension) const;
  std::filesystem::path seal_of(const std::string& key, const std::filesystem::path& file) const;
  void trim() const;

  std::filesystem::path folder_;
  std::filesystem::path scratch_;
  uint64_t max_bytes_;
  std::string tools_;  // part of every key
};

}  // namespace ascsim::tool
