// Runs the program that was made from an operator's host code, once for each request.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>

#include "ascsim/toolkit/messages.h"

namespace ascsim::driver {

class HostProcess {
 public:
  // Keeps the file open, so that it outlasts a trimming of the cache. Throws InputError.
  explicit HostProcess(const std::filesystem::path& program);

  // Unless the job gets done, throws HostRefusal, HostCrash, InputError or UnsupportedSource.
  toolkit::Reply ask(const toolkit::Request& request) const;

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> program_;
};

}  // namespace ascsim::driver
