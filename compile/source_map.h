#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/events/site.h"

namespace ascsim::tool {

// Source lines from the debug information of the process's images, which is read on first use.
class DwarfSourceMap final : public SourceMap {
 public:
  struct Options {
    const void* image = nullptr;                                       // for add_binary(), unless it is null
    std::function<std::span<const uintptr_t>(SiteId)> addresses_of{};  // Device::addresses_of
    // Frames in these folders, and in system headers, are not the user's.
    std::vector<std::filesystem::path> hidden_folders{};
    std::vector<std::string> hidden_parts{};  // of a path, wherever they stand in it
    // The bytes of a source that the binary carries, by the compiler's name for it. Others are read from disk.
    std::function<std::optional<std::string>(const std::string& file)> embedded_source{};
    // A kernel's stack ends with the kernel, and so is the same whichever `<<<>>>` has launched it.
    bool omits_launch_lines = false;
  };

  explicit DwarfSourceMap(Options options);
  ~DwarfSourceMap() override;

  // For a kernel binary, by any address in it. Its file is opened now, since another run may replace it in the compile
  // cache. Other images are found when a site has an address in them.
  void add_binary(const void* address);

  const std::vector<SourceFrame>& frames(SiteId site) override;
  std::string line_text(const std::string& file, int line) override;
  // The function of ascsim's headers that the user's code calls at a site.
  std::string api_called_at(SiteId site);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ascsim::tool
