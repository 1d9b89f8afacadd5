#include "report/extent.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ostream>

#include "base/text.h"

namespace ascsim::tool {
namespace {

template <class Item>
std::string first_few(const std::vector<Item>& items) {
  constexpr size_t kMost = 24;
  const size_t shown = std::min(items.size(), kMost);
  return fmt::format("{}{}", fmt::join(items.begin(), items.begin() + static_cast<ptrdiff_t>(shown), ", "),
                     shown < items.size() ? fmt::format(" and {} more", items.size() - shown) : "");
}

std::string share_run(const std::vector<CoveredLine>& lines, std::string_view noun) {
  return fmt::format("{} of {}", std::ranges::count_if(lines, &CoveredLine::ran), counted(lines.size(), noun));
}

void write_missed(std::ostream& out, const std::vector<CoveredLine>& lines, std::string_view what) {
  std::map<std::string, std::vector<int>> missed;
  for (const CoveredLine& line : lines) {
    if (!line.ran) missed[line.file].push_back(line.line);
  }
  for (const auto& [file, numbers] : missed) {
    out << fmt::format("  {} not run in {}: {}\n", what, printable(file), first_few(numbers));
  }
}

}  // namespace

void write_extent(std::ostream& out, const Extent& extent, bool in_detail, std::string_view unit) {
  std::vector<uint64_t> keys_run;
  std::vector<uint64_t> keys_missed;
  for (const KeyExtent& key : extent.keys) (key.cases > 0 ? keys_run : keys_missed).push_back(key.key);
  out << fmt::format("{} on {}: {} ran {} of {} and {}\n", printable(extent.name), extent.chip,
                     counted(extent.cases, unit), keys_run.size(), counted(extent.keys.size(), "tiling key"),
                     share_run(extent.sync_lines, "sync line"));
  if (!keys_run.empty()) out << "  keys run: " << first_few(keys_run) << '\n';
  if (!keys_missed.empty()) out << "  keys not run: " << first_few(keys_missed) << '\n';
  if (!in_detail) return;
  write_missed(out, extent.sync_lines, "sync lines");
  out << "  " << share_run(extent.branches, "branch") << " ran\n";
  write_missed(out, extent.branches, "branches");
}

}  // namespace ascsim::tool
