// The host's own memory, which the C interface lets kernels use. Each range has a twin in device memory, with its
// bounds and its undefined bytes. Use these under a HostLock.
#pragma once

#include <cstddef>
#include <map>
#include <span>

namespace ascsim::tool {

// Throws InputError if any of the bytes are registered already, or are device memory.
void check_registration(const void* host, size_t bytes);
// `twin` is a new allocation of that size.
void register_memory(void* host, size_t bytes, void* twin);
// Gives the twin. Throws InputError.
void* unregister_memory(const void* host);

// Lasts for one call. The twins that the call uses start with the host's bytes, and hand back what has changed.
class RegisteredUse {
 public:
  RegisteredUse() = default;
  RegisteredUse(const RegisteredUse&) = delete;
  RegisteredUse& operator=(const RegisteredUse&) = delete;
  ~RegisteredUse();

  // Any other address stays as it is.
  void* on_device(const void* address);
  // The same for each aligned word of an argument, which may be a struct.
  void translate(std::span<std::byte> argument);

 private:
  std::map<std::byte*, std::span<std::byte>> twins_;  // by the host's address
};

}  // namespace ascsim::tool
