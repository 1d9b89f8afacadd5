// Opens the text of stored files. Version 1 of cases, tables and suppressions may be in GBK and states no encoding,
// and version 1 of baselines holds paths and source lines that were read in the same way.
#pragma once

#include <string>
#include <string_view>

namespace ascsim::tool {

// `bytes` itself if it is UTF-8, or else read as GB18030, which includes GBK.
std::string stored_text(std::string_view bytes);

// Likewise, but a table may also be UTF-16 with a byte order mark.
std::string stored_table_text(std::string_view bytes);

}  // namespace ascsim::tool
