// Looks through a whole checkout for a header that the build files do not lead to. Each find is logged as a warning.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace ascsim::tool {

// Threads may share one.
class CheckoutSearch {
 public:
  explicit CheckoutSearch(std::vector<std::filesystem::path> roots) : roots_(std::move(roots)) {}

  // The folder in which `header`, as an include spells it, lies nearest to `includer`. Tests and their stubs do not
  // count. Nothing if there is none, or if two are as near.
  std::optional<std::filesystem::path> folder_with(const std::string& header, const std::filesystem::path& includer);

 private:
  void list_headers();

  std::vector<std::filesystem::path> roots_;
  std::mutex lock_;
  std::multimap<std::filesystem::path, std::filesystem::path> headers_;  // by file name
  std::set<std::filesystem::path> announced_;
};

}  // namespace ascsim::tool
