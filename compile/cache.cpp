#include "compile/cache.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <xxhash.h>

#include <array>
#include <charconv>
#include <chrono>
#include <cstring>
#include <fstream>
#include <map>

#include "base/input_error.h"
#include "base/input_file.h"
#include "compile/clang.h"
#include "source/source_texts.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

constexpr uint32_t kDefaultMaxMegabytes = 1024;
// Another process may be about to load a binary that it has just found.
constexpr std::chrono::minutes kInUseFor{10};
constexpr std::chrono::hours kScratchAbandonedAfter{24};
constexpr std::string_view kSeal = ".seal";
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

fs::path Cache::find_or_build(const std::string& key, const Builder& build, std::string_view extension) const {
  const KeyLock lock(folder_ / "lock", key);
  if (std::optional<fs::path> file = find(key, extension)) return *file;
  const fs::path built = scratch_ / fmt::format("built{}", extension);
  build(built);
  fs::path file = keep(key, built, extension);
  trim();
  return file;
}

std::optional<fs::path> Cache::find(const std::string& key, std::string_view extension) const {
  const auto mark_used = [](const fs::path& file) {
    std::error_code missing;
    fs::last_write_time(file, fs::file_time_type::clock::now(), missing);
    // Another user's file cannot be marked.
    return missing != std::errc::no_such_file_or_directory;
  };
  const fs::path file = file_of(key, extension);
  return mark_used(file) && mark_used(seal_of(key, file)) ? std::optional(file) : std::nullopt;
}

fs::path Cache::keep(const std::string& key, const fs::path& built, std::string_view extension) const {
  const std::ofstream seal(seal_of(key, built));
  fs::path file = file_of(key, extension);
  fs::rename(built, file);
  return file;
}

// A file is whole if an empty one is named after its key and its bytes. That holds whatever the order in which
// processes write the two, and after a power cut or a copy of the cache that was cut short.
fs::path Cache::seal_of(const std::string& key, const fs::path& file) const {
  return file_of(content_hash(std::array{key, read_input(file, kMaxSourceBytes)}), kSeal);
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
    if (file.extension() == kBinary || file.extension() == kPiece || file.extension() == kSeal)
      by_age.emplace(age, file);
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
