// What scripts have returned before. With it, a run after an edit to a kernel starts no Python.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>

#include "compile/cache.h"
#include "operators/reference/script_process.h"
#include "report/json_tree.h"

namespace ascsim::tool {

// A reply stands while the request, the bytes of its inputs, the environment, and every file and folder that Python had
// read are the same.
class ScriptCache {
 public:
  // Without a cache, Python answers every request.
  explicit ScriptCache(const Cache* cache) : cache_(cache) {}

  // As ScriptProcess::ask.
  Json ask(const Json& request, double seconds);

 private:
  std::optional<Json> find(const std::string& key, const std::filesystem::path& folder);
  void keep(const std::string& key, Json reply);
  void keep_file(const std::string& key, const std::string& bytes) const;
  bool is_unchanged(const std::string& stamps_key);
  void note_reads(const Json& reply);

  const Cache* cache_;
  ScriptProcess python_;
  std::filesystem::file_time_type opened_ = std::filesystem::file_time_type::clock::now();
  std::string stamps_;  // a line for each path that Python has read
  bool is_repeatable_ = true;
  std::set<std::string> unchanged_;  // keys of such lists
};

}  // namespace ascsim::tool
