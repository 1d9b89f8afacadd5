#include "compile/complaints.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace ascsim::tool {

std::vector<Complaint> complaints_in(const std::string& diagnostics, std::string_view severity) {
  std::vector<Complaint> complaints;
  std::istringstream lines(diagnostics);
  for (std::string line; std::getline(lines, line);) {
    const size_t at =
        std::min(line.find(fmt::format(": {}: ", severity)), line.find(fmt::format(": fatal {}: ", severity)));
    if (at == std::string::npos) continue;
    const size_t quote = line.find('\'', at);
    const std::string quoted =
        quote == std::string::npos ? "" : line.substr(quote + 1, line.find('\'', quote + 1) - quote - 1);
    complaints.push_back({line.substr(0, at), quoted, line.substr(at)});
  }
  return complaints;
}

}  // namespace ascsim::tool
