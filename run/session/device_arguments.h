// A case's arguments, placed in device memory.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "run/cases/case.h"
#include "sim/memory/global_memory.h"

namespace ascsim::tool {

inline constexpr int64_t kReservedWorkspaceBytes = int64_t{16} << 20;

class DeviceArguments {
 public:
  using Addresses = std::map<std::string, std::byte*>;

  // Those in `placed` are in device memory already. Throws InputError and OutOfMemory. `arguments` must outlive this.
  DeviceArguments(GlobalMemory& memory, std::span<const Argument> arguments, std::span<const ExpectedOutput> outputs,
                  const Addresses& placed = {});

  const Addresses& addresses() const { return addresses_; }

  // For each parameter, the bytes that are passed: a device address, or the value itself.
  const std::vector<Bytes>& values() const { return values_; }
  // Past the reserved part; null if there is none.
  uint8_t* workspace() const { return workspace_; }
  // What a tensor among the arguments holds now.
  TensorView view(const std::string& name) const;
  Tensor read(const std::string& name) const;

 private:
  void fill_addresses(const Argument& argument, std::byte* data) const;
  void fill_table(std::byte* end, std::span<const std::string> tensors) const;

  const GlobalMemory* memory_;
  std::span<const Argument> arguments_;
  Addresses addresses_;
  std::vector<Bytes> values_;
  uint8_t* workspace_ = nullptr;
};

}  // namespace ascsim::tool
