#include "base/descriptors.h"

#include <fcntl.h>

#include <filesystem>
#include <string>

namespace ascsim::tool {

std::set<int> open_descriptors() {
  std::set<int> descriptors;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    descriptors.insert(std::stoi(entry.path().filename()));
  }
  std::erase_if(descriptors, [](int descriptor) { return fcntl(descriptor, F_GETFD) < 0; });  // that of the listing
  return descriptors;
}

}  // namespace ascsim::tool
