#include "library/registered_memory.h"

#include <cstdint>
#include <cstring>
#include <iterator>

#include "base/input_error.h"
#include "run/acl/host_state.h"

namespace ascsim::tool {
namespace {

// The twins, by the host's address.
auto& registered_twins() {
  static std::map<uintptr_t, std::span<std::byte>> twins;
  return twins;
}

}  // namespace

void check_registration(const void* host, size_t bytes) {
  const auto begin = reinterpret_cast<uintptr_t>(host);
  if (bytes == 0 || bytes > UINTPTR_MAX - begin) throw InputError("expected one byte or more of the host's memory");
  if (host_state().device.memory().owns(begin)) throw InputError("the address is device memory already");
  const auto after = registered_twins().lower_bound(begin + bytes);
  if (after != registered_twins().begin() && std::prev(after)->first + std::prev(after)->second.size() > begin)
    throw InputError("some of the bytes are registered already; register a whole buffer once, and pass views of it");
}

void register_memory(void* host, size_t bytes, void* twin) {
  registered_twins()[reinterpret_cast<uintptr_t>(host)] = {static_cast<std::byte*>(twin), bytes};
}

void* unregister_memory(const void* host) {
  const auto node = registered_twins().extract(reinterpret_cast<uintptr_t>(host));
  if (node.empty()) throw InputError("the address is not the start of registered memory");
  return node.mapped().data();
}

// An input may lie in memory that cannot be written.
RegisteredUse::~RegisteredUse() {
  for (const auto& [host, twin] : twins_) {
    if (std::memcmp(host, twin.data(), twin.size()) != 0) std::memcpy(host, twin.data(), twin.size());
  }
}

void* RegisteredUse::on_device(const void* address) {
  const auto at = reinterpret_cast<uintptr_t>(address);
  const auto after = registered_twins().upper_bound(at);
  if (after == registered_twins().begin() || at - std::prev(after)->first >= std::prev(after)->second.size())
    return const_cast<void*>(address);
  const auto& [begin, twin] = *std::prev(after);
  auto* host = reinterpret_cast<std::byte*>(begin);
  if (twins_.emplace(host, twin).second) std::memcpy(twin.data(), host, twin.size());
  return twin.data() + (at - begin);
}

void RegisteredUse::translate(std::span<std::byte> argument) {
  for (size_t at = 0; at + sizeof(void*) <= argument.size(); at += sizeof(void*)) {
    void* address = nullptr;
    std::memcpy(&address, &argument[at], sizeof address);
    address = on_device(address);
    std::memcpy(&argument[at], &address, sizeof address);
  }
}

}  // namespace ascsim::tool
