// The spelling of the command line: every command, and every option.
#pragma once

#include <string>
#include <vector>

namespace ascsim::tool {

// Parses the words after the executable's name, runs the command, and returns its exit code. Throws as commands do.
int dispatch(const std::string& executable, std::vector<std::string> words);

}  // namespace ascsim::tool
