#include "compile/kernel_binary.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <memory>
#include <stdexcept>

#include "base/input_error.h"
#include "compile/compiler.h"
#include "compile/diagnostics.h"

namespace ascsim::tool {
namespace {

std::string explain_load_error(const std::string& error) {
  constexpr std::string_view kUndefined = "undefined symbol: ";
  const size_t at = error.find(kUndefined);
  if (at == std::string::npos) return "cannot load it: " + error;
  return fmt::format("`{}` is used, but neither the sources nor ascsim define it",
                     boost::core::demangle(error.substr(at + kUndefined.size()).c_str()));
}

Entry entry_from(const KernelSignature& signature, const abi::KernelEntry& code) {
  Entry entry{signature.name, {}, &code};
  for (size_t i = 0; i < code.parameter_count; ++i) {
    // A parameter pack is spelled once.
    const auto spelled = i < signature.parameters.size() ? signature.parameters[i] : KernelSignature::Parameter{};
    entry.parameters.push_back({spelled.name, spelled.type, code.parameters[i].kind, code.parameters[i].size});
  }
  return entry;
}

std::string list_kernels(const Manifest& manifest) {
  std::string names;
  for (const KernelSignature& kernel : manifest.kernels) {
    names += fmt::format("{}{}{}", names.empty() ? "" : ", ", kernel.name, kernel.symbol.empty() ? "<...>" : "");
  }
  return names.empty() ? "it defines no `__global__` function" : "its kernels are " + names;
}

// One line, where the message may hold all that the compiler said.
std::string first_cause(const std::string& message) {
  const std::vector<Diagnostic> errors = read_diagnostics(message, Diagnostic::Level::Error);
  return errors.empty() ? message.substr(0, message.find('\n')) : errors.front().message.text;
}

// What the user calls the binary, whose own path may be in the cache.
std::string title_of(const Manifest& manifest) {
  return manifest.sources.empty() ? "the binary" : manifest.sources.front().string();
}

}  // namespace

std::function<void()> Entry::bind(std::span<const std::vector<std::byte>> values) const {
  if (values.size() != parameters.size()) {
    throw InputError(fmt::format("{} takes {} arguments, but {} were given", name, parameters.size(), values.size()));
  }
  const auto kept = std::make_shared<std::vector<std::vector<std::byte>>>(values.begin(), values.end());
  std::vector<const void*> addresses;
  for (size_t i = 0; i < values.size(); ++i) {
    const Parameter& parameter = parameters[i];
    if (values[i].size() != parameter.size) {
      throw InputError(fmt::format("argument {} of {} is `{} {}`, which takes {} bytes, but {} were given", i + 1, name,
                                   parameter.type, parameter.name, parameter.size, values[i].size()));
    }
    addresses.push_back((*kept)[i].data());
  }
  return [code = code, kept, addresses] { code->call(code->function, addresses.data()); };
}

KernelBinary::KernelBinary(const std::filesystem::path& path, Code code)
    : path_(std::filesystem::absolute(path)), manifest_(read_manifest(path)) {
  // The functions that binaries call are only ever added to, so older code runs as it is. A rebuild gives it this
  // version's headers as well.
  if (code == Code::Stored || !manifest_.options.embed_sources || manifest_.headers_hash == headers_hash()) return;
  try {
    path_ = rebuild(manifest_);
  } catch (const std::runtime_error& error) {
    manifest_.warnings.push_back(
        fmt::format("{} runs its stored code, which another ascsim compiled, since it cannot be rebuilt: {}",
                    path.filename().string(), first_cause(error.what())));
    return;
  }
  manifest_ = read_manifest(path_);
}

KernelBinary::~KernelBinary() {
  if (handle_ != nullptr) dlclose(handle_);
}

const std::string* KernelBinary::source_text(const std::filesystem::path& file) const {
  const auto found = manifest_.files.find(file.lexically_normal());
  return found != manifest_.files.end() ? &found->second : nullptr;
}

void KernelBinary::load() {
  if (handle_ != nullptr) return;
  if (manifest_.has_cube_build && !cube_build_) cube_build_.emplace(path_);
  handle_ = dlopen(path_.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle_ == nullptr) throw InputError(fmt::format("{}: {}", title_of(manifest_), explain_load_error(dlerror())));
  link_map* image = nullptr;
  dlinfo(handle_, RTLD_DI_LINKMAP, &image);
  address_ = image->l_ld;
  for (const KernelSignature& kernel : manifest_.kernels) {
    if (kernel.symbol.empty()) continue;
    const auto* code = static_cast<const abi::KernelEntry*>(dlsym(handle_, kernel.symbol.c_str()));
    if (code == nullptr) throw InputError(fmt::format("{}: the code of {} is missing", path_.string(), kernel.name));
    // Several sources may include one inline kernel.
    const auto is_same = [=](const Entry& entry) { return entry.code->function == code->function; };
    if (std::none_of(entries_.begin(), entries_.end(), is_same)) entries_.push_back(entry_from(kernel, *code));
  }
}

KernelBinary::Main KernelBinary::main() const {
  return manifest_.has_main ? reinterpret_cast<Main>(dlsym(handle_, "main")) : nullptr;
}

const Entry& KernelBinary::entry(std::string_view name) const {
  std::vector<const Entry*> exact;
  std::vector<const Entry*> fitting;
  for (const Entry& entry : entries_) {
    if (entry.name == name) exact.push_back(&entry);
    if (name.empty() || entry.name.ends_with(fmt::format("::{}", name))) fitting.push_back(&entry);
  }
  const std::vector<const Entry*>& found = exact.empty() ? fitting : exact;
  if (found.size() == 1) return *found.front();
  const std::string problem = name.empty()    ? "name the entry to run"
                              : found.empty() ? fmt::format("there is no entry `{}`", name)
                                              : fmt::format("several entries are called `{}`", name);
  throw InputError(fmt::format("{}: {}; {}", title_of(manifest_), problem, list_kernels(manifest_)));
}

}  // namespace ascsim::tool
