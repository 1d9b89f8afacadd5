// From a name to a family or a part.
#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <deque>
#include <string>

#include "sim/chip/chip.h"
#include "sim/chip/parts.h"
#include "sim/chip/timing_profile.h"

namespace ascsim {
namespace {

// A family's name in canonical form, and how many characters of a part number may follow it.
struct Spelling {
  std::string_view family;
  size_t part_length;
  Arch arch;
};

constexpr auto kSpellings = std::to_array<Spelling>({
    {"910b", 2, Arch::A2},
    {"910c", 0, Arch::A2},
    {"91093", 2, Arch::A2},
    {"a2", 0, Arch::A2},
    {"a3", 0, Arch::A2},
    {"2201", 0, Arch::A2},
    {"c220", 0, Arch::A2},
    {"950", 0, Arch::Ascend950},
    {"950pr", 4, Arch::Ascend950},
    {"950dt", 4, Arch::Ascend950},
    {"91095", 2, Arch::Ascend950},
    {"a5", 0, Arch::Ascend950},
    {"3510", 0, Arch::Ascend950},
    {"c310", 0, Arch::Ascend950},
});

// Lower case, without separators or the vendor's prefixes: "Ascend910_93" is "91093", "dav-c220-vec" is "c220".
std::string canonical(std::string_view name) {
  std::string text;
  for (const char letter : name) {
    if (letter == '-' || letter == '_' || letter == ' ') continue;
    text += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  for (const std::string_view prefix : {"ascend", "atlas", "dav"}) {
    if (text.starts_with(prefix)) text.erase(0, prefix.size());
  }
  if (text.ends_with("vec")) text.resize(text.size() - 3);
  return text;
}

bool matches(const Spelling& spelling, std::string_view name) {
  if (!name.starts_with(spelling.family)) return false;
  const std::string_view part = name.substr(spelling.family.size());
  if (part.empty()) return true;
  const auto is_alphanumeric = [](unsigned char letter) { return std::isalnum(letter) != 0; };
  return part.size() <= spelling.part_length && std::isdigit(static_cast<unsigned char>(part.front())) != 0 &&
         std::all_of(part.begin(), part.end(), is_alphanumeric);
}

// What lies outside the cores takes the same time at any clock, and so a different number of cycles.
TimingProfile timing_of_part(const Part& part) {
  TimingProfile timing = *chip_of(part.arch).timing;
  const double ratio = part.clock_mhz / std::round(timing.clock_hz / 1e6);
  MemoryProfile& memory = timing.memory;
  LaunchProfile& launch = timing.launch;
  timing.clock_hz = timing.clock_hz * ratio;
  memory.l2_bytes = static_cast<int64_t>(part.l2_bytes());
  memory.l2_rate = memory.l2_rate / ratio;
  memory.hbm_rate = memory.hbm_rate / ratio;
  for (Required<uint32_t>* cycles :
       {&timing.sync.cross_core_latency, &memory.l2_latency, &memory.hbm_latency, &memory.loaded_latency,
        &memory.load_memory, &memory.write_latency, &memory.same_line_turn, &launch.start, &launch.per_core,
        &launch.per_block, &launch.turnaround, &launch.finish}) {
    *cycles = static_cast<uint32_t>(std::lround(*cycles * ratio));
  }
  return timing;
}

struct PartChip {
  explicit PartChip(const Part& part) : timing(timing_of_part(part)), chip(chip_of(part.arch)) {
    chip.part = chip.vendor.full_soc_version = part.name;
    if (part.name.starts_with("Ascend910_93")) chip.vendor.short_soc_version = "Ascend910_93";
    chip.vector_cores = part.vector_cores;
    chip.timing = &timing;
  }

  TimingProfile timing;
  Chip chip;
};

// The 950's parts were first called Ascend910_95 and then their number, whatever their series.
bool is_name_of(const Chip& part, std::string_view name) {
  const std::string own = canonical(part.part);
  return name == own || (part.arch == Arch::Ascend950 && name == "910" + own.substr(std::string_view("950pr").size()));
}

const Chip* part_called(std::string_view name) {
  static const std::deque<PartChip> parts(all_parts().begin(), all_parts().end());
  const auto found = std::ranges::find_if(parts, [&](const PartChip& part) { return is_name_of(part.chip, name); });
  return found != parts.end() ? &found->chip : nullptr;
}

}  // namespace

const Chip* find_chip(std::string_view name) {
  const std::string text = canonical(name);
  for (const Spelling& spelling : kSpellings) {
    if (matches(spelling, text)) return &chip_of(spelling.arch);
  }
  const Chip* part = part_called(text);
  return part != nullptr ? &chip_of(part->arch) : nullptr;
}

const Chip* find_part(std::string_view name) {
  const std::string text = canonical(name);
  const auto family = std::ranges::find(kSpellings, text, &Spelling::family);
  return family != kSpellings.end() ? &chip_of(family->arch) : part_called(text);
}

}  // namespace ascsim
