#include "report/extent.h"

#include <fmt/format.h>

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

}  // namespace

void write_extent(std::ostream& out, const Extent& extent, bool in_detail, std::string_view unit) {
  std::vector<uint64_t> keys_run;
  std::vector<uint64_t> keys_missed;
  for (const KeyExtent& key : extent.keys) (key.cases > 0 ? keys_run : keys_missed).push_back(key.key);
  std::map<std::string, std::vector<int>> lines_missed;
  size_t lines_run = 0;
  for (const SyncLine& line : extent.sync_lines) {
    if (line.ran) {
      ++lines_run;
    } else {
      lines_missed[line.file].push_back(line.line);
    }
  }
  out << fmt::format("{} on {}: {} ran {} of {} and {} of {}\n", printable(extent.name), extent.chip,
                     counted(extent.cases, unit), keys_run.size(), counted(extent.keys.size(), "tiling key"), lines_run,
                     counted(extent.sync_lines.size(), "sync line"));
  if (!keys_run.empty()) out << "  keys run: " << first_few(keys_run) << '\n';
  if (!keys_missed.empty()) out << "  keys not run: " << first_few(keys_missed) << '\n';
  if (!in_detail) return;
  for (const auto& [file, lines] : lines_missed) {
    out << fmt::format("  sync lines not run in {}: {}\n", printable(file), first_few(lines));
  }
}

}  // namespace ascsim::tool
