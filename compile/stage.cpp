#include "compile/stage.h"

#include "source/source.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

// How many `../` an include may start with. The stage lies as deep in the scratch folder, so that none leaves it.
constexpr int kStagedDepth = 5;

fs::path nested_in(fs::path folder) {
  for (int level = 0; level < kStagedDepth; ++level) folder /= "_";
  return folder;
}

}  // namespace

Stage::Stage(const fs::path& scratch, const StagedLayout& layout, const std::string& user_root)
    : folder_(nested_in(scratch / "stage")), layout_(layout), user_root_(user_root) {
  if (layout.empty()) return;
  fs::create_directories(nested_in(folder_));
  fs::create_directories(folder_ / "common");
  for (const auto& [name, origin] : layout) fs::create_symlink(user_root + origin.string(), folder_ / name);
  include_folders_ = {folder_ / "common", folder_};
  for (int level = 0; level < kStagedDepth; ++level) include_folders_.push_back(include_folders_.back() / "_");
}

// Only the part up to the link is normalised here: beyond it, `..` leads to the origin's parent.
std::string Stage::real_path(const fs::path& staged) {
  fs::path name;
  for (auto part = staged.begin(); part != staged.end(); ++part) {
    name = (name / *part).lexically_normal();
    const auto link = layout_.find(name.lexically_relative(folder_));
    if (link == layout_.end()) continue;
    used_.insert(*link);
    fs::path real = user_root_ + link->second.string();
    while (++part != staged.end()) real /= *part;
    return real.lexically_normal();
  }
  return staged;
}

std::string Stage::with_real_paths(std::string text) {
  if (layout_.empty()) return text;
  // Line markers and string literals spell a path with escapes, and diagnostics without.
  const std::string escaped = '"' + rewrite::escape(folder_.string());
  std::string real;
  size_t copied = 0;
  for (size_t at = text.find(escaped); at != std::string::npos; at = text.find(escaped, copied)) {
    const size_t end = std::min(text.find_first_of("\"\n", at + escaped.size()), text.size());
    real.append(text, copied, at + 1 - copied);
    real += rewrite::escape(real_path(rewrite::unescape(text.substr(at + 1, end - at - 1))));
    copied = end;
  }
  text = real.append(text, copied);
  for (size_t at = text.find(folder_); at != std::string::npos; at = text.find(folder_, at + 1)) {
    const size_t length = text.find_first_of(":'\n", at + folder_.native().size()) - at;
    text.replace(at, length, real_path(text.substr(at, length)));
  }
  return text;
}

}  // namespace ascsim::tool
