// What a unit says of itself: its manifest and, if a program may load it without ascsim, the record that it registers.
#pragma once

#include <string>

#include "compile/manifest.h"

namespace ascsim::tool {

// Goes at the end of one unit of a binary, or of an object.
std::string unit_record_code(const Manifest& manifest, bool registers);

}  // namespace ascsim::tool
