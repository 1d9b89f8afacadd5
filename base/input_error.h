#pragma once

#include <stdexcept>

namespace ascsim {

// The input is at fault: usage, a bad file, a compile error. The message names the cause, and the exit code is 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The source needs something that is not modelled, or lacks the tiling key. The message names it; the exit code is 3.
class UnsupportedSource : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// An operator's own checks rejected the call. The message quotes the errors that it logged.
class HostRefusal : public InputError {
 public:
  using InputError::InputError;
};

}  // namespace ascsim
