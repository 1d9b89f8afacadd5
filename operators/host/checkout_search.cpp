#include "operators/host/checkout_search.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <iterator>

#include "base/input_file.h"
#include "base/text.h"

namespace ascsim::tool {

namespace fs = std::filesystem;

void CheckoutSearch::list_headers() {
  const std::set<fs::path> left_out{".git", "build", "stub", "tests"};
  for (const fs::path& root : roots_) {
    std::error_code unreadable;
    for (fs::recursive_directory_iterator at(root, fs::directory_options::skip_permission_denied, unreadable), end;
         at != end; ++at) {
      const fs::path& path = at->path();
      if (left_out.contains(path.filename())) at.disable_recursion_pending();
      if (extension_of(path).starts_with(".h")) headers_.emplace(path.filename(), path);
    }
  }
}

std::optional<fs::path> CheckoutSearch::folder_with(const std::string& header, const fs::path& includer) {
  const std::lock_guard lock(lock_);
  if (headers_.empty()) list_headers();
  std::multimap<ptrdiff_t, fs::path> by_nearness;
  for (auto [at, end] = headers_.equal_range(fs::path(header).filename()); at != end; ++at) {
    const fs::path& file = at->second;
    if (!file.native().ends_with('/' + header)) continue;
    const auto parting = std::mismatch(file.begin(), file.end(), includer.begin(), includer.end()).first;
    by_nearness.emplace(std::distance(file.begin(), parting), file);
  }
  if (by_nearness.empty() || by_nearness.count(by_nearness.rbegin()->first) > 1) return std::nullopt;
  const std::string file = by_nearness.rbegin()->second;
  if (announced_.insert(file).second) {
    spdlog::warn("no include folder has `{}`, so {} is taken", printable(header), printable(with_relative_paths(file)));
  }
  return file.substr(0, file.size() - header.size() - 1);
}

}  // namespace ascsim::tool
