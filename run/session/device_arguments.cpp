#include "run/session/device_arguments.h"

#include <algorithm>
#include <cstring>

#include "sim/memory/origins.h"

namespace ascsim::tool {
namespace {

using Contents = GlobalMemory::Contents;
using Kind = Argument::Kind;
using Role = GlobalMemory::Role;

constexpr int64_t kTilingAlignment = 32;  // O71

std::byte* place(GlobalMemory& memory, const Argument& argument, bool is_compared) {
  if (argument.kind == Kind::Absent) return nullptr;
  int64_t size = argument.data.type.bytes();
  if (argument.kind == Kind::Tiling) size = (size + kTilingAlignment - 1) / kTilingAlignment * kTilingAlignment;
  const bool is_workspace = argument.kind == Kind::Workspace;
  const int64_t reserve = is_workspace ? kReservedWorkspaceBytes : 0;
  const Role role = is_workspace || !argument.fully_written ? Role::Workspace : Role::Tensor;
  const bool has_data = argument.data.has_data() && size > 0;
  const Contents contents = has_data && !is_workspace ? Contents::Zeros : Contents::Undefined;
  std::byte* data = memory.allocate(reserve + size, argument.name, role, contents) + reserve;
  // All of it will be touched, and filling huge pages is quicker than copying small ones on write.
  if (is_compared && !has_data) {
    const std::byte fresh = *data;
    memory.prepare_to_overwrite(data, size);
    std::fill_n(data, size, fresh);
  }
  if (has_data) {
    memory.prepare_to_overwrite(data, size);
    std::fill(data + argument.data.type.bytes(), data + size, std::byte{0});
    for_each_piece(argument.data, [=](int64_t offset, std::span<const std::byte> piece) {
      std::copy(piece.begin(), piece.end(), data + offset);
    });
    std::fill_n(data + size, GlobalMemory::kSlackBytes, std::byte{0xFF});
    memory.mark_written(data, size);
  }
  for (const ByteRange bytes : argument.undefined) {
    std::fill_n(data + bytes.begin, bytes.size(), std::byte{0xFF});
    memory.find(reinterpret_cast<uintptr_t>(data))->undefined.assign(bytes, kFreshTag);
  }
  return data;
}

std::vector<ByteRange> unwritten_in(const GlobalMemory& memory, std::span<const std::byte> data) {
  const GlobalMemory::Allocation& allocation = *memory.find(reinterpret_cast<uintptr_t>(data.data()));
  const ByteRange whole = allocation.range_of(data.data(), data.size());
  std::vector<ByteRange> ranges;
  allocation.undefined.for_each(whole, [&](ByteRange run, UndefinedTag tag) {
    if (tag == kFreshTag) ranges.push_back({run.begin - whole.begin, run.end - whole.begin});
  });
  return ranges;
}

}  // namespace

DeviceArguments::DeviceArguments(GlobalMemory& memory, std::span<const Argument> arguments,
                                 std::span<const ExpectedOutput> outputs, const Addresses& placed)
    : memory_(&memory), arguments_(arguments) {
  for (const Argument& argument : arguments) {
    if (argument.kind == Kind::Value) {
      values_.push_back(load(argument.data).data);
      continue;
    }
    const bool is_compared = std::any_of(outputs.begin(), outputs.end(),
                                         [&](const ExpectedOutput& output) { return output.name == argument.name; });
    std::byte* address = placed.contains(argument.name) ? placed.at(argument.name)
                         : argument.kind == Kind::Alias ? addresses_.at(argument.refers_to.at(0)) + argument.offset
                                                        : place(memory, argument, is_compared);
    addresses_.emplace(argument.name, address);
    if (argument.kind == Kind::List) fill_table(address + argument.data.type.bytes(), argument.refers_to);
    if (argument.kind == Kind::Workspace || argument.is_workspace) workspace_ = reinterpret_cast<uint8_t*>(address);
    if (argument.is_passed) std::memcpy(values_.emplace_back(sizeof address).data(), &address, sizeof address);
  }
  auto value = values_.begin();
  for (const Argument& argument : arguments) {
    fill_addresses(argument, argument.kind == Kind::Value ? value->data() : addresses_.at(argument.name));
    if (argument.is_passed) ++value;
  }
}

void DeviceArguments::fill_addresses(const Argument& argument, std::byte* data) const {
  for (const Argument::Address& word : argument.addresses) {
    const std::byte* address = addresses_.at(word.tensor) + word.offset;
    std::memcpy(data + word.at, &address, sizeof address);
  }
}

void DeviceArguments::fill_table(std::byte* end, std::span<const std::string> tensors) const {
  std::byte* word = end - tensors.size() * sizeof(std::byte*);
  for (const std::string& tensor : tensors) {
    std::memcpy(word, &addresses_.at(tensor), sizeof(std::byte*));
    word += sizeof(std::byte*);
  }
}

TensorView DeviceArguments::view(const std::string& name) const {
  const auto tensor = std::find_if(arguments_.begin(), arguments_.end(),
                                   [&](const Argument& argument) { return argument.name == name; });
  const std::byte* data = addresses_.at(name);
  TensorView result{tensor->data.type, {data, data + tensor->data.type.bytes()}};
  if (!result.data.empty()) result.unwritten = unwritten_in(*memory_, result.data);
  return result;
}

Tensor DeviceArguments::read(const std::string& name) const {
  const TensorView tensor = view(name);
  return {tensor.type, Bytes(tensor.data.begin(), tensor.data.end())};
}

}  // namespace ascsim::tool
