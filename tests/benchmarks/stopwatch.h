#pragma once

#include <algorithm>
#include <ctime>
#include <limits>

namespace ascsim::benchmarks {

// Processor time of this thread, so that waiting for a busy machine does not count.
inline double seconds_now() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

template <class Work>
double seconds_of(const Work& work) {
  const double start = seconds_now();
  work();
  return seconds_now() - start;
}

// Noise only ever adds time, so each side of a ratio is the best of its repeats.
class Best {
 public:
  void add(double measured) { least_ = std::min(least_, measured); }
  double value() const { return least_; }

 private:
  double least_ = std::numeric_limits<double>::infinity();
};

}  // namespace ascsim::benchmarks
