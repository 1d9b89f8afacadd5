// `@FILE` on a compiler's command line stands for the words in that file.
#pragma once

#include <string>
#include <vector>

namespace ascsim::tool {

// Leaves out the file that only editors are meant to read. Throws InputError.
std::vector<std::string> with_response_files_read(const std::vector<std::string>& words);

}  // namespace ascsim::tool
