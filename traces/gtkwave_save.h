#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <string>
#include <vector>

#include "traces/vcd_dump.h"

namespace ascsim::tool {

// What GTKWave shows on opening.
struct WaveLayout {
  // The values are GTKWave's own.
  enum class Colour : uint8_t { Default, Red, Orange, Yellow, Green, Blue, Indigo, Violet };

  struct Row {
    enum class Kind : uint8_t { Signal, OpenGroup, ClosedGroup, GroupEnd };

    Kind kind = Kind::Signal;
    std::string name{};  // a signal's path, or a group's title
    VcdDump::Type type = VcdDump::Type::Bit;
    Colour colour = Colour::Default;
  };

  std::vector<Row> rows;
  std::vector<uint64_t> markers;  // GTKWave has room for 26
  uint64_t view_from = 0;
  uint64_t view_to = 0;
};

// A save file, which is to be stored as `save_file`, for `vcd_file`. The two can be moved together.
void write_gtkwave_save(std::ostream& out, const WaveLayout& layout, const std::filesystem::path& vcd_file,
                        const std::filesystem::path& save_file);

// Whether the file exists, and is not as write_gtkwave_save() left it.
bool is_edited_gtkwave_save(const std::filesystem::path& save_file);

}  // namespace ascsim::tool
