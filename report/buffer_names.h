// Buffers and their elements, under the names that the user knows them by.
#pragma once

#include <cstdint>
#include <string>

#include "sim/events/access.h"

namespace ascsim::tool {

// A GM allocation's name, or the variable that the source declares a UB buffer for: "tmp", or "inQueue#1" for the
// second slot of a queue. Empty if the source does not show it.
std::string buffer_name(const BufferInfo& buffer, SourceMap& sources);

// "sum[3]" or "sum[0..63]". Empty unless `bytes` are whole elements within the buffer.
std::string element_names(const std::string& name, const BufferInfo& buffer, ByteRange bytes, int64_t element_bytes);

}  // namespace ascsim::tool
