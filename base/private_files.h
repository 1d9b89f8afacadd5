#pragma once

namespace ascsim::tool {

// From here on this process changes no file: what it writes goes to copies in memory, which it reads back under the
// same names. It can start no program and open no socket. False, with nothing guaranteed, where the system has no
// seccomp.
[[nodiscard]] bool keep_files_private();

}  // namespace ascsim::tool
