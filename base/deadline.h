#pragma once

#include <chrono>
#include <cmath>

namespace ascsim::tool {

// By default it never comes.
class Deadline {
 public:
  using Seconds = std::chrono::duration<double>;

  static Deadline after(Seconds time) {
    Deadline deadline;
    deadline.at_ = now() + time;
    return deadline;
  }

  Seconds time_left() const { return at_ - now(); }
  bool has_passed() const { return now() >= at_; }

 private:
  static Seconds now() { return std::chrono::steady_clock::now().time_since_epoch(); }

  Seconds at_{INFINITY};
};

}  // namespace ascsim::tool
