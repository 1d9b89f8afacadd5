#include "driver/compile_commands.h"

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <sys/file.h>
#include <unistd.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "base/input_file.h"
#include "base/output_file.h"
#include "compile/resources.h"
#include "source/source_texts.h"

namespace ascsim::tool {
namespace {

class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder) : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    flock(descriptor_, LOCK_EX);
  }
  ~FolderLock() { close(descriptor_); }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_;
};

}  // namespace

void record_compile_command(const std::filesystem::path& folder, const std::filesystem::path& source,
                            const std::vector<std::string>& words) {
  using Json = nlohmann::json;
  const FolderLock lock(folder);
  const std::filesystem::path path = folder / "compile_commands.json";
  Json commands =
      std::filesystem::exists(path) ? Json::parse(read_input(path, kMaxSourceBytes), nullptr, false) : Json::array();
  if (!commands.is_array()) {
    spdlog::warn("{} is no list of commands, so {} is not added to it", path.string(), source.string());
    return;
  }
  const std::string file = std::filesystem::absolute(source).lexically_normal();
  Json kept = Json::array();
  for (Json& command : commands) {
    if (!command.is_object() || command["file"] != file) kept.push_back(std::move(command));
  }
  std::vector<std::string> arguments = words;
  arguments.insert(arguments.begin(), toolkit_folder() / "bin/bisheng");
  kept.push_back({{"directory", std::filesystem::current_path().string()}, {"file", file}, {"arguments", arguments}});
  OutputFile output(path);
  output.write(kept.dump(2, ' ', false, Json::error_handler_t::replace));
  output.commit();
}

}  // namespace ascsim::tool
