// A launch as it was about to run, which can be written out as a case.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "report/json_tree.h"
#include "run/acl/launch.h"
#include "sim/device.h"
#include "sim/memory/global_memory.h"

namespace ascsim::tool {

class SavedLaunch {
 public:
  // Copies the defined bytes of each allocation that the arguments lead to. `launch` must outlive this.
  SavedLaunch(const Launch& launch, Device& device);

  // Why no case can stand for the launch; empty if one can.
  const std::string& obstacle() const { return obstacle_; }
  // `settings` has further keys of the case. Throws std::runtime_error.
  void write(const std::filesystem::path& folder, const Json& settings) const;

 private:
  struct Place {
    size_t memory;
    int64_t offset;
  };
  struct Address {
    int64_t at;
    Place place;
  };
  struct Memory {
    BufferId id;
    std::string name;
    int64_t size;
    bool is_scratch;
    std::vector<ByteRange> undefined{};
    std::vector<std::pair<int64_t, std::vector<std::byte>>> defined{};  // by offset
    std::vector<Address> addresses{};
  };

  std::optional<Place> place_of(const void* address);
  std::vector<Address> addresses_in(std::span<const std::byte> bytes, int64_t offset);
  void copy(Memory& memory);
  Json addresses_json(const std::vector<Address>& addresses) const;
  Json write_tensor(const std::filesystem::path& folder, size_t index) const;
  Json write_arguments(const std::filesystem::path& folder) const;

  const Launch& launch_;
  Device& device_;
  std::string obstacle_;
  std::deque<Memory> memories_;
  std::vector<std::optional<Place>> pointers_;    // for each parameter
  std::vector<std::vector<Address>> in_structs_;  // likewise
  std::optional<Place> workspace_;
};

}  // namespace ascsim::tool
