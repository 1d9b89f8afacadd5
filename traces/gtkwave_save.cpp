#include "traces/gtkwave_save.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/crc.hpp>
#include <cmath>
#include <fstream>
#include <ostream>
#include <sstream>

#include "base/text.h"

namespace ascsim::tool {
namespace {

constexpr int kWindowWidth = 1600;
constexpr int kWindowHeight = 1000;
constexpr int kNamesWidth = 330;
constexpr size_t kMarkers = 26;

// GTKWave's trace flags.
constexpr uint32_t kDecimal = 0x4, kBinary = 0x8, kRightJustified = 0x20, kBlank = 0x200, kAscii = 0x800;
constexpr uint32_t kCollapsed = 0x1000, kClosed = 0x400000, kGroupBegin = 0x800000, kGroupEnd = 0x1000000;

uint32_t format_flags(VcdDump::Type type) {
  if (type == VcdDump::Type::Text) return kAscii;
  return kRightJustified | (type == VcdDump::Type::Bit ? kBinary : kDecimal);
}

// At zoom -z, 200 pixels show 2^z units of time.
double zoom_for(uint64_t duration) {
  constexpr double kWavePixels = kWindowWidth - kNamesWidth - 130;
  return -std::log2(std::max(1.0, static_cast<double>(duration) * 200 / kWavePixels));
}

void write_rows(std::ostream& out, const std::vector<WaveLayout::Row>& rows) {
  using Kind = WaveLayout::Row::Kind;
  std::vector<const WaveLayout::Row*> groups;
  for (const WaveLayout::Row& row : rows) {
    if (row.kind == Kind::Signal) {
      out << fmt::format("@{:x}\n[color] {}\n{}\n", format_flags(row.type), static_cast<int>(row.colour), row.name);
    } else if (row.kind == Kind::GroupEnd) {
      const uint32_t closed = groups.back()->kind == Kind::ClosedGroup ? kClosed | kCollapsed : 0;
      out << fmt::format("@{:x}\n-{}\n", kBlank | kGroupEnd | closed, groups.back()->name);
      groups.pop_back();
    } else {
      out << fmt::format("@{:x}\n-{}\n", kBlank | kGroupBegin | (row.kind == Kind::ClosedGroup ? kClosed : 0),
                         row.name);
      groups.push_back(&row);
    }
  }
}

// The checksum tells a file that is still as it was written from one that its user has changed.
std::string first_line_for(std::string_view settings) {
  boost::crc_32_type checksum;
  checksum.process_bytes(settings.data(), settings.size());
  return fmt::format("[*] ascsim GTKWave save file, format 1, checksum {:08x}", checksum.checksum());
}

void write_settings(std::ostream& out, const WaveLayout& layout, const std::filesystem::path& vcd_file,
                    const std::filesystem::path& save_file) {
  const auto quoted = [](const std::filesystem::path& path) {
    return '"' + printable(std::filesystem::absolute(path).string()) + '"';
  };
  out << "[dumpfile] " << quoted(vcd_file) << "\n[savefile] " << quoted(save_file) << '\n'
      << fmt::format("[timestart] {}\n[size] {} {}\n[pos] -1 -1\n", layout.view_from, kWindowWidth, kWindowHeight);

  // The zoom, the cursor, then the named markers.
  const auto marker = [&](size_t index) {
    return index < layout.markers.size() ? std::to_string(layout.markers[index]) : "-1";
  };
  out << fmt::format("*{:f} {}", zoom_for(layout.view_to - layout.view_from), marker(0));
  for (size_t index = 0; index < kMarkers; ++index) out << ' ' << marker(index);
  out << fmt::format("\n[signals_width] {}\n[sst_expanded] 0\n", kNamesWidth);
  write_rows(out, layout.rows);
}

}  // namespace

void write_gtkwave_save(std::ostream& out, const WaveLayout& layout, const std::filesystem::path& vcd_file,
                        const std::filesystem::path& save_file) {
  std::ostringstream settings;
  write_settings(settings, layout, vcd_file, save_file);
  out << first_line_for(settings.str()) << '\n' << settings.str();
}

bool is_edited_gtkwave_save(const std::filesystem::path& save_file) {
  std::ifstream in(save_file, std::ios::binary);
  std::string first_line;
  if (!std::getline(in, first_line)) return false;
  std::ostringstream settings;
  settings << in.rdbuf();
  return first_line != first_line_for(settings.str());
}

}  // namespace ascsim::tool
