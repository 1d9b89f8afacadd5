#include "compile/cache.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <xxhash.h>

#include <array>
#include <charconv>
#include <chrono>
#include <cstring>
#include <map>

#include "base/input_error.h"
#include "compile/clang.h"
#include "compile/manifest.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

constexpr uint32_t kDefaultMaxMegabytes = 1024;
// Another process may be about to load a binary that it has just found.
constexpr std::chrono::minutes kInUseFor{10};
constexpr std::chrono::hours kScratchAbandonedAfter{24};
constexpr std::string_view kScratchPrefix = "scratch-";

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

fs::path cache_folder() {
  if (fs::path chosen = environment("ASCSIM_CACHE_DIR"); !chosen.empty()) return chosen;
  if (const fs::path caches = environment("XDG_CACHE_HOME"); !caches.empty()) return caches / "ascsim";
  if (const fs::path home = environment("HOME"); !home.empty()) return home / ".cache/ascsim";
  throw InputError("there is no place for the compile cache: set ASCSIM_CACHE_DIR or HOME");
}

uint64_t cache_limit() {
  const std::string_view text = environment("ASCSIM_CACHE_MAX_MB");
  uint32_t megabytes = kDefaultMaxMegabytes;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), megabytes);
  if (!text.empty() && (error != std::errc{} || end != text.end())) {
    throw InputError(fmt::format("ASCSIM_CACHE_MAX_MB must be a number of megabytes, not '{}'", text));
  }
  return uint64_t{megabytes} << 20;
}

// Makes processes that need the same binary wait for one of them to build it. That only saves work, so a file system
// without locks will do.
class KeyLock {
 public:
  KeyLock(const fs::path& file, const std::string& key)
      : descriptor_(open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666)) {
    struct flock byte {};
    byte.l_type = F_WRLCK;
    byte.l_start = XXH32(key.data(), key.size(), 0);
    byte.l_len = 1;
    fcntl(descriptor_, F_OFD_SETLKW, &byte);
  }
  ~KeyLock() { close(descriptor_); }
  KeyLock(const KeyLock&) = delete;
  KeyLock& operator=(const KeyLock&) = delete;

 private:
  int descriptor_;
};

// Otherwise a power cut can leave the name on a file with holes.
void rename_once_on_disk(const fs::path& from, const fs::path& to) {
  const int descriptor = open(from.c_str(), O_RDONLY | O_CLOEXEC);
  fsync(descriptor);
  close(descriptor);
  fs::rename(from, to);
}

// A copy of the cache may have been cut short.
bool is_whole(const fs::path& binary) {
  try {
    read_manifest(binary);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

std::string content_hash(std::span<const std::string> parts) {
  std::vector<XXH128_hash_t> hashes;
  for (const std::string& part : parts) hashes.push_back(XXH3_128bits(part.data(), part.size()));
  const XXH128_hash_t hash = XXH3_128bits(hashes.data(), hashes.size() * sizeof(XXH128_hash_t));
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

Cache::Cache()
    : folder_(fs::absolute(cache_folder()).lexically_normal() / "binaries"),
      max_bytes_(cache_limit()),
      tools_(ASCSIM_VERSION " " + compiler_identity()) {
  std::error_code error;
  fs::create_directories(folder_, error);
  std::string scratch = folder_ / fmt::format("{}XXXXXX", kScratchPrefix);
  if (error || mkdtemp(scratch.data()) == nullptr) {
    throw InputError(fmt::format("cannot write to the compile cache {}: {}; ASCSIM_CACHE_DIR moves it",
                                 folder_.string(), error ? error.message() : std::strerror(errno)));
  }
  scratch_ = scratch;
}

Cache::~Cache() {
  std::error_code ignored;
  fs::remove_all(scratch_, ignored);
}

fs::path Cache::find_or_build(const std::string& key, const std::function<void(const fs::path&)>& build) const {
  fs::path binary = file_of(key, ".ask");
  const KeyLock lock(folder_ / "lock", key);
  std::error_code ignored;
  fs::last_write_time(binary, fs::file_time_type::clock::now(), ignored);
  if (is_whole(binary)) return binary;
  build(scratch_ / "kernel.ask");
  rename_once_on_disk(scratch_ / "kernel.ask", binary);
  trim();
  return binary;
}

fs::path Cache::find_or_build_piece(const std::string& key, const std::function<void(const fs::path&)>& build) const {
  if (const std::optional<fs::path> piece = find_piece(key)) return *piece;
  build(scratch_ / "piece");
  return keep_piece(key, scratch_ / "piece");
}

std::optional<fs::path> Cache::find_piece(const std::string& key) const {
  const fs::path piece = file_of(key, ".piece");
  std::error_code missing;
  fs::last_write_time(piece, fs::file_time_type::clock::now(), missing);
  return missing ? std::nullopt : std::optional(piece);
}

fs::path Cache::keep_piece(const std::string& key, const fs::path& built) const {
  fs::path piece = file_of(key, ".piece");
  rename_once_on_disk(built, piece);
  return piece;
}

fs::path Cache::file_of(const std::string& key, std::string_view extension) const {
  return folder_ / content_hash(std::array{key, tools_}).append(extension);
}

// Others trim too, so any file may be gone by the time it is looked at.
void Cache::trim() const {
  std::error_code gone;
  std::multimap<fs::file_time_type::duration, fs::path> by_age;
  for (const fs::path& file : fs::directory_iterator(folder_)) {
    const fs::file_time_type used = fs::last_write_time(file, gone);
    if (gone) continue;
    const auto age = fs::file_time_type::clock::now() - used;
    if (file.extension() == ".ask" || file.extension() == ".piece") by_age.emplace(age, file);
    if (file.filename().string().starts_with(kScratchPrefix) && age > kScratchAbandonedAfter)
      fs::remove_all(file, gone);
  }
  uint64_t bytes = 0;
  for (const auto& [age, file] : by_age) {
    const uint64_t size = fs::file_size(file, gone);
    bytes += gone ? 0 : size;
    if (bytes > max_bytes_ && age > kInUseFor) fs::remove(file, gone);
  }
}

}  // namespace ascsim::tool
