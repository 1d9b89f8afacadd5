// Runs the program that was made from an operator's host code, once for each request.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "ascsim/toolkit/messages.h"

namespace ascsim::tool {

class HostProcess {
 public:
  // Keeps the file open, so that it outlasts a trimming of the cache. Throws InputError.
  explicit HostProcess(const std::filesystem::path& program);

  struct Answer {
    toolkit::Reply reply{};
    std::vector<std::string> warnings{};
  };

  // Unless the job gets done, throws HostRefusal, HostCrash, InputError or UnsupportedSource.
  Answer ask(toolkit::Request request) const;

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> program_;
};

}  // namespace ascsim::tool
