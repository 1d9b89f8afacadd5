#include "operators/reference/script_cache.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string_view>
#include <utility>
#include <vector>

#include "base/input_file.h"
#include "compile/preprocessor.h"
#include "compile/resources.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

// Larger tensors would push the binaries out of the cache.
constexpr uint64_t kMostKeptBytes = 32 << 20;
// Some file systems keep times no finer than this, so a newer file could change again unseen.
constexpr std::chrono::seconds kCoarsestFileTime{2};

std::string stamp_of(const std::string& path) {
  struct stat file {};
  stat(path.c_str(), &file);
  return fmt::format("{} {} {}.{} {}.{}\t{}", file.st_ino, file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec,
                     file.st_ctim.tv_sec, file.st_ctim.tv_nsec, path);
}

// Each tensor of a request or a reply names its file.
void find_files(Json& tensors, std::vector<Json*>& files) {
  if (tensors.is_array()) {
    for (Json& item : tensors) find_files(item, files);
  } else if (tensors.contains("file") && !tensors["file"].get_ref<std::string&>().empty()) {
    files.push_back(&tensors["file"]);
  }
}

// Nothing if they are too large.
std::optional<std::vector<Json*>> files_of(Json& message) {
  std::vector<Json*> files;
  for (const char* list : {"inputs", "outputs", "tensors"}) {
    if (message.contains(list)) find_files(message[list], files);
  }
  uint64_t bytes = 0;
  for (const Json* file : files) bytes += size_of_input(file->get<std::string>());
  return bytes <= kMostKeptBytes ? std::optional(std::move(files)) : std::nullopt;
}

std::optional<std::string> key_of_request(Json request) {
  const auto files = files_of(request);
  if (!files) return std::nullopt;
  for (Json* file : *files) *file = content_hash(std::array{read_input(file->get<std::string>(), kMostKeptBytes)});
  request.erase("folder");
  std::vector<std::string> parts;
  Json::to_cbor(request, parts.emplace_back());
  parts.push_back(resource_folder());
  for (const fs::path& asset : fs::recursive_directory_iterator(request.at("assets").get<std::string>())) {
    parts.push_back(stamp_of(asset));
  }
  for (char** each = environ; *each != nullptr; ++each) {
    const std::string_view setting = *each;
    const std::string_view name = setting.substr(0, setting.find('='));
    if (name != "_" && name != "OLDPWD" && name != "SHLVL") parts.emplace_back(setting);
  }
  std::sort(parts.begin() + 2, parts.end());
  return content_hash(parts);
}

}  // namespace

Json ScriptCache::ask(const Json& request, double seconds) {
  const std::optional<std::string> key = cache_ != nullptr ? key_of_request(request) : std::nullopt;
  if (key) {
    if (std::optional<Json> reply = find(*key, request.at("folder").get<std::string>())) return std::move(*reply);
  }
  Json reply = python_.ask(request, seconds);
  if (!reply.contains("reads")) return reply;
  note_reads(reply);
  reply.erase("reads");
  if (key && is_repeatable_ && !reply.contains("error")) keep(*key, reply);
  return reply;
}

void ScriptCache::note_reads(const Json& reply) {
  is_repeatable_ = is_repeatable_ && reply["reads"].is_array();
  if (!is_repeatable_ || cache_ == nullptr) return;
  for (const std::string path : reply["reads"]) {
    stamps_ += stamp_of(path) + '\n';
    std::error_code missing;
    const fs::file_time_type changed = fs::last_write_time(path, missing);
    if (path.find('\n') != std::string::npos || (!missing && changed > opened_ - kCoarsestFileTime))
      is_repeatable_ = false;
  }
}

bool ScriptCache::is_unchanged(const std::string& stamps_key) {
  if (unchanged_.contains(stamps_key)) return true;
  const std::optional<fs::path> stamps = cache_->find(stamps_key);
  if (!stamps) return false;
  std::istringstream lines(read_input(*stamps, kMostKeptBytes));
  for (std::string line; std::getline(lines, line);) {
    if (line != stamp_of(line.substr(line.find('\t') + 1))) return false;
  }
  unchanged_.insert(stamps_key);
  return true;
}

std::optional<Json> ScriptCache::find(const std::string& key, const fs::path& folder) {
  const std::optional<fs::path> file = cache_->find(key);
  if (!file) return std::nullopt;
  Json entry = Json::from_cbor(read_input(*file, 2 * kMostKeptBytes));
  if (!is_unchanged(entry["stamps"])) return std::nullopt;
  fs::create_directories(folder);
  std::vector<Json*> files;
  find_files(entry["reply"]["tensors"], files);
  for (Json* tensor : files) {
    const Json::binary_t& bytes = entry["files"][tensor->get<std::string>()].get_binary();
    *tensor = (folder / tensor->get<std::string>()).string();
    write_scratch_file(tensor->get<std::string>(), {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }
  return std::move(entry["reply"]);
}

void ScriptCache::keep(const std::string& key, Json reply) {
  const auto files = files_of(reply);
  if (!files) return;
  const std::string stamps_key = content_hash(std::array{stamps_});
  if (!cache_->find(stamps_key)) keep_file(stamps_key, stamps_);
  Json entry = {{"stamps", stamps_key}};
  for (Json* file : *files) {
    const fs::path path = file->get<std::string>();
    const std::string bytes = read_input(path, kMostKeptBytes);
    *file = path.filename().string();
    entry["files"][path.filename().string()] = Json::binary({bytes.begin(), bytes.end()});
  }
  entry["reply"] = std::move(reply);
  std::string bytes;
  Json::to_cbor(entry, bytes);
  keep_file(key, bytes);
}

// Forked copies share the scratch folder.
void ScriptCache::keep_file(const std::string& key, const std::string& bytes) const {
  const fs::path file = cache_->scratch() / fmt::format("reply-{}", getpid());
  write_scratch_file(file, bytes);
  cache_->keep(key, file);
}

}  // namespace ascsim::tool
