#include "library/saved_launch.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/core/demangle.hpp>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "base/output_file.h"
#include "compile/symbol_table.h"
#include "run/cases/case.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

// Every launch below `ascsim exec` pays for the copy.
constexpr int64_t kMostSavedBytes = int64_t{1} << 30;
// Tables of addresses, and tiling data, are small.
constexpr int64_t kMostBytesWithAddresses = int64_t{64} << 10;

void write_whole_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

// `ns::k<half>` for `void ns::k<half>(unsigned char*)`.
std::string name_in_signature(std::string signature) {
  boost::algorithm::replace_all(signature, "(anonymous namespace)::", "");
  if (signature.starts_with("void ")) signature.erase(0, std::strlen("void "));
  int depth = 0;
  for (size_t at = signature.size(); signature.ends_with(')') && at-- > 0;) {
    depth += static_cast<int>(signature[at] == ')') - static_cast<int>(signature[at] == '(');
    if (depth == 0) return signature.substr(0, at);
  }
  return signature;
}

// A launch may spell its kernel through a pointer, or with template arguments that only its own scope knows.
std::string entry_name_of(const Launch& launch) {
  if (launch.function == nullptr) return launch.request.kernel;
  const uint64_t address = reinterpret_cast<uintptr_t>(launch.function) - launch.image->place.bias;
  for (const SymbolTable::Symbol& symbol : SymbolTable(launch.image->file).symbols) {
    if (symbol.kind == SymbolTable::Symbol::Kind::Function && address - symbol.address < symbol.size)
      return name_in_signature(boost::core::demangle(symbol.name.substr(0, symbol.name.find('.')).c_str()));
  }
  return launch.request.kernel;
}

Manifest build_of_kernel(const Launch& launch) {
  Manifest build = *launch.manifest;
  for (const auto& [unit, other] : launch.image->units) {
    if (&other == launch.manifest || !build.options.shares_device_code || !other.options.shares_device_code) continue;
    build.sources.insert(build.sources.end(), other.sources.begin(), other.sources.end());
    build.files.insert(other.files.begin(), other.files.end());
  }
  build.options.is_for_kernels = launch.image->binary == nullptr;
  build.options.is_separate = build.options.is_executable = false;
  return build;
}

}  // namespace

SavedLaunch::SavedLaunch(const Launch& launch, Device& device) : launch_(launch), device_(device) {
  if (!launch.values) {
    obstacle_ = "a case can stand only for one call of one kernel on blocks";
    return;
  }
  for (const Launch::Value& value : *launch.values) {
    const void* pointer = nullptr;
    if (value.is_pointer) std::memcpy(&pointer, value.bytes.data(), sizeof pointer);
    pointers_.push_back(place_of(pointer));
    in_structs_.push_back(value.is_pointer ? std::vector<Address>{} : addresses_in(value.bytes, 0));
    if (pointer != nullptr && !pointers_.back()) obstacle_ = "one of its pointers is in no device memory";
  }
  workspace_ = place_of(launch.request.workspace);
  int64_t total = 0;
  // Copying one may add more.
  for (size_t i = 0; i < memories_.size() && obstacle_.empty(); ++i) {  // NOLINT(modernize-loop-convert)
    total += memories_[i].size;
    if (total > kMostSavedBytes) obstacle_ = fmt::format("its tensors take more than {} GiB", kMostSavedBytes >> 30);
    if (obstacle_.empty()) copy(memories_[i]);
  }
}

std::optional<SavedLaunch::Place> SavedLaunch::place_of(const void* address) {
  const GlobalMemory::Allocation* allocation = device_.memory().find(reinterpret_cast<uintptr_t>(address));
  if (allocation == nullptr) return std::nullopt;
  const int64_t offset = allocation->range_of(address, 0).begin;
  if (offset < 0 || offset > allocation->size) return std::nullopt;
  const auto is_it = [&](const Memory& memory) { return memory.id == allocation->id; };
  const size_t index = std::find_if(memories_.begin(), memories_.end(), is_it) - memories_.begin();
  if (index == memories_.size()) {
    std::string name = device_.buffers()[allocation->id].name;
    const auto has_name = [&](const Memory& memory) { return memory.name == name; };
    if (name.empty() || std::any_of(memories_.begin(), memories_.end(), has_name)) name += fmt::format(" #{}", index);
    memories_.push_back({allocation->id, name, allocation->size, allocation->role == GlobalMemory::Role::Workspace});
  }
  return Place{index, offset};
}

std::vector<SavedLaunch::Address> SavedLaunch::addresses_in(std::span<const std::byte> bytes, int64_t offset) {
  std::vector<Address> addresses;
  const void* word = nullptr;
  for (size_t at = -offset & (sizeof word - 1); at + sizeof word <= bytes.size(); at += sizeof word) {
    std::memcpy(&word, &bytes[at], sizeof word);
    if (const std::optional<Place> place = place_of(word))
      addresses.push_back({offset + static_cast<int64_t>(at), *place});
  }
  return addresses;
}

void SavedLaunch::copy(Memory& memory) {
  const std::byte* data = device_.memory().at(memory.id).data;
  device_.memory().open_bytes(data, memory.size);
  memory.undefined = device_.memory().undefined_runs(data, memory.size);
  int64_t begin = 0;
  const auto copy_up_to = [&](int64_t end) {
    if (begin == end) return;
    const std::span<const std::byte> bytes(data + begin, data + end);
    memory.defined.emplace_back(begin, std::vector(bytes.begin(), bytes.end()));
    if (memory.size > kMostBytesWithAddresses) return;
    for (const Address& address : addresses_in(bytes, begin)) memory.addresses.push_back(address);
  };
  for (const ByteRange gap : memory.undefined) {
    copy_up_to(gap.begin);
    begin = gap.end;
  }
  copy_up_to(memory.size);
}

Json SavedLaunch::addresses_json(const std::vector<Address>& addresses) const {
  Json list = Json::array();
  for (const auto& [at, place] : addresses) {
    list.push_back({{"at", at}, {"of", memories_[place.memory].name}, {"offset", place.offset}});
  }
  return list;
}

// Undefined bytes are holes in the file, and take no room on disk.
Json SavedLaunch::write_tensor(const fs::path& folder, size_t index) const {
  const Memory& memory = memories_[index];
  const std::string name = fmt::format("tensor{}.bin", index);
  std::ofstream file(folder / name, std::ios::binary);
  for (const auto& [offset, bytes] : memory.defined) {
    file.seekp(offset).write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  }
  if (!file.flush()) throw OutputError(fmt::format("cannot write {}", (folder / name).string()));
  fs::resize_file(folder / name, memory.size);

  Json tensor{{"name", memory.name}, {"dtype", "uint8"}, {"shape", Json::array({memory.size})}, {"file", name}};
  if (memory.is_scratch) tensor["scratch"] = true;
  for (const ByteRange bytes : memory.undefined) tensor["undefined"].push_back({bytes.begin, bytes.end});
  if (!memory.addresses.empty()) tensor["addresses"] = addresses_json(memory.addresses);
  return tensor;
}

Json SavedLaunch::write_arguments(const fs::path& folder) const {
  Json arguments = Json::array();
  std::set<size_t> written;
  const auto add_unpassed = [&](size_t memory) {
    if (!written.insert(memory).second) return;
    arguments.push_back(write_tensor(folder, memory));
    arguments.back()["passed"] = false;
  };
  const auto add_alias = [&](const std::string& name, Place place) {
    add_unpassed(place.memory);
    arguments.push_back({{"name", name}, {"alias", memories_[place.memory].name}, {"offset", place.offset}});
  };
  for (size_t i = 0; i < pointers_.size(); ++i) {
    const Launch::Value& value = launch_.values.value()[i];
    const std::optional<Place>& place = pointers_[i];
    const std::string name = fmt::format("parameter {}", i + 1);
    if (!value.is_pointer) {
      const std::string file = fmt::format("parameter{}.bin", i + 1);
      write_whole_file(folder / file, {reinterpret_cast<const char*>(value.bytes.data()), value.bytes.size()});
      arguments.push_back({{"name", name}, {"struct", file}});
      if (!in_structs_[i].empty()) arguments.back()["addresses"] = addresses_json(in_structs_[i]);
    } else if (!place) {
      arguments.push_back({{"name", name}, {"absent", true}});
    } else if (place->offset == 0 && written.insert(place->memory).second) {
      arguments.push_back(write_tensor(folder, place->memory));
    } else {
      add_alias(name, *place);
    }
  }
  for (size_t memory = 0; memory < memories_.size(); ++memory) add_unpassed(memory);
  if (workspace_) {
    add_alias("own workspace", *workspace_);
    arguments.back().update({{"passed", false}, {"is_workspace", true}});
  }
  return arguments;
}

void SavedLaunch::write(const fs::path& folder, const Json& settings) const {
  fs::create_directories(folder);
  const LaunchRequest& request = launch_.request;
  Json root{{"format", kCaseFormat}};
  if (launch_.image->binary != nullptr && !launch_.manifest->options.embed_sources) {
    root["binary"] = launch_.image->file.string();
  } else {
    root["build"] = "kernel.build";
    write_whole_file(folder / "kernel.build", encode_manifest(build_of_kernel(launch_)));
  }
  root.update(settings);
  root["entry"] = entry_name_of(launch_);
  root["blocks"] = request.blocks;
  root["tiling_key"] = request.tiling_key;
  if (request.states_ub_size) root["dynamic_ub_bytes"] = request.dynamic_ub_bytes;
  if (request.is_direct) root["direct"] = true;
  root["arguments"] = write_arguments(folder);
  write_whole_file(folder / "case.json", dump(std::move(root), 2) + '\n');
}

}  // namespace ascsim::tool
