// The second build of a source, for cube cores. It goes into the same binary as the first, under names of its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compile/core_work.h"
#include "compile/symbol_table.h"
#include "sim/events/cores.h"

namespace ascsim::tool {

// Ends each name of the second build.
inline constexpr std::string_view kCubeSuffix = ".cube";

// Reads a binary that has both builds. Addresses count from the start of the binary.
class CubeBuild {
 public:
  // A variable exists once, in the first build. The second has a copy that must follow it.
  struct SharedVariable {
    uint64_t address;
    uint64_t copy;
    uint64_t bytes;
  };

  struct Needs {
    CoreMix mix;
    bool is_inferred;
    std::vector<SharedVariable> variables;
  };

  // Throws InputError.
  explicit CubeBuild(const std::filesystem::path& binary);

  // The second build of the function that holds this address of the first.
  std::optional<uint64_t> counterpart_of(uint64_t address) const;
  // Of a launch that runs the functions at these addresses.
  Needs needs_of(std::span<const uint64_t> functions, uint64_t tiling_key) const;
  // As record_references() stores them.
  std::string references_by_name() const;

 private:
  using Symbols = std::set<size_t>;

  std::optional<size_t> symbol_at(uint64_t address) const;
  void add_recorded_references();
  Symbols reached_from(std::vector<size_t> roots) const;
  std::optional<CoreMix> declared_in(const Symbols& reached, uint64_t tiling_key) const;
  bool calls_any(const Symbols& reached, CoreWork work) const;

  SymbolTable table_;
  std::map<uint64_t, size_t> by_address_;
  std::map<size_t, size_t> counterparts_;  // both ways
  std::map<size_t, std::vector<size_t>> references_;
};

}  // namespace ascsim::tool
