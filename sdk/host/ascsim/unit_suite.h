// What the vendor's CPU build gives each source of a unit suite before its tiling header, which counts on them.
#pragma once

#include <cassert>
#include <cstdint>
#include <cstdio>
#include <cstring>

#include "ascsim/ascendc/number_types.h"
#include "securec.h"

using float_t = float;  // <cmath> would cost each kernel more than this

// <unistd.h> would take names such as `pipe` from the kernel.
extern "C" char* getcwd(char* folder, size_t room) noexcept;
extern "C" ssize_t readlink(const char* link, char* target, size_t room) noexcept;

// A suite may find its files from the place of its executable, which the vendor's build puts in the working directory.
extern "C" inline ssize_t ascsim_readlink(const char* link, char* target, size_t room) noexcept {
  char folder[4096];
  if (std::strcmp(link, "/proc/self/exe") != 0 || getcwd(folder, sizeof folder) == nullptr)
    return readlink(link, target, room);
  const size_t length = std::snprintf(target, room, "%s/suite", folder);
  return static_cast<ssize_t>(length < room ? length : room);
}
#define readlink ascsim_readlink

// The vendor builds suites with g++, for which this is a warning.
#pragma clang diagnostic ignored "-Wc++11-narrowing"
