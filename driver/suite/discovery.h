// Which cases a suite has, and which of them this process is to run.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace ascsim::driver {

struct Shard {
  size_t index = 1;  // from 1
  size_t count = 1;
};

// "I/N". Throws InputError.
Shard parse_shard(const std::string& text);

// Every `case.json` and `*.case.json` under the folders among `paths`, and the files among them, in the order of their
// names and each once. With filters, only those whose name contains one of these shell patterns. Throws InputError
// if that leaves none.
std::vector<std::filesystem::path> find_cases(const std::vector<std::filesystem::path>& paths,
                                              const std::vector<std::string>& filters);

// Cases are dealt in turn, since neighbours tend to cost alike.
std::vector<std::filesystem::path> share_of(const std::vector<std::filesystem::path>& cases, Shard shard);

}  // namespace ascsim::driver
