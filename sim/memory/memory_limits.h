// What this process may still allocate, and how to say that it was not enough.
#pragma once

#include <cstddef>
#include <new>
#include <string>
#include <string_view>

namespace ascsim {

// SIZE_MAX where addresses are not limited.
size_t free_address_space();

// Names the limits that are set, and how much of each is in use. `needed` completes "the run needs ...".
std::string out_of_memory_message(std::string_view needed = "more");

class OutOfMemory : public std::bad_alloc {
 public:
  explicit OutOfMemory(std::string_view needed) : message_(out_of_memory_message(needed)) {}
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  std::string message_;
};

std::string message_of(const std::bad_alloc& error);

}  // namespace ascsim
