// Host objects in the cache, found again without running the preprocessor, which would double the time of a warm run.
// For each source and its options the cache
// remembers which files were read, and an object's key covers their contents and whatever could hide them.
#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "compile/cache.h"
#include "compile/clang.h"
#include "operators/host/header_lookups.h"

namespace ascsim::tool {

// Threads may share one.
class ObjectStore {
 public:
  // Folders, each with the name that stands for it in keys, `__FILE__` and line tables, so that a checkout may move.
  // The first that holds a file counts.
  using Aliases = std::vector<std::pair<std::filesystem::path, std::string>>;

  struct Object {
    std::filesystem::path file{};  // empty if it does not compile
    std::string errors{};
    std::string contents_hash{};
    std::vector<std::filesystem::path> files_read{};
    bool reads_clock = false;  // through `__DATE__` or its kin, so it is never kept
  };

  ObjectStore(const Cache& cache, Aliases aliases);

  // `salt` stands in the key for `unkeyed`, and for whatever else the result depends on. Throws InputError.
  Object compile(const std::filesystem::path& source, const Arguments& options, const std::string& salt,
                 const Arguments& unkeyed = {});

 private:
  Object build(const std::filesystem::path& source, Arguments arguments);
  std::string aliased(const std::string& path) const;
  std::filesystem::path real_path(const std::string& aliased_path) const;
  std::string hash_of(const std::vector<std::filesystem::path>& files);
  std::string hash_of_inputs(const std::vector<std::filesystem::path>& files_read, const Arguments& options);
  std::filesystem::path new_scratch_file();

  const Cache& cache_;
  Aliases aliases_;
  std::string compiler_;  // its version, its own options and its include path
  std::vector<std::filesystem::path> compiler_folders_;
  std::filesystem::file_time_type opened_ = std::filesystem::file_time_type::clock::now();
  std::atomic<int> scratch_files_ = 0;
  std::mutex hashes_lock_;
  std::map<std::filesystem::path, std::string> hashes_;
  HeaderLookups lookups_;
};

}  // namespace ascsim::tool
