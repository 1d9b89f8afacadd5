#pragma once

#include <stdexcept>

namespace ascsim {

// The input is at fault: usage, a bad file, a compile error. The message names the cause, and the exit code is 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace ascsim
