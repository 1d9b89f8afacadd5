// For the writers that build on JSON.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>

#include "report/extent.h"
#include "report/report.h"

namespace ascsim::tool {

using Json = nlohmann::ordered_json;

Json json_of(const RunReport& report);
Json json_of(std::span<const Extent> extents);

// Strings that are not UTF-8 are converted first. An `indent` of -1 gives one line.
std::string dump(Json tree, int indent);

}  // namespace ascsim::tool
