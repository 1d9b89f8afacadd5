// A manifest is a list of records, each `KEY LENGTH\nVALUE\n`. It is not JSON, since sources need not be UTF-8.
#include "compile/manifest.h"

#include <fmt/core.h>

#include <charconv>

#include "base/input_error.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void damaged(std::string_view how) { throw InputError(fmt::format("its manifest is damaged: {}", how)); }

size_t number_in(std::string_view text) {
  size_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end()) damaged("a number cannot be read");
  return number;
}

// A rebuild writes files to these paths under a folder of its own, which they must not leave.
fs::path path_in(std::string_view text) {
  fs::path path = text;
  const bool is_plain = path.is_absolute() && path.lexically_normal().native() == text;
  if (!is_plain || text.find('\0') != std::string_view::npos) damaged("a path is not absolute and plain");
  return path;
}

class RecordReader {
 public:
  explicit RecordReader(std::string_view bytes) : rest_(bytes) {}

  // The value of the next record, if it has that key.
  std::optional<std::string_view> take(std::string_view key) {
    if (!rest_.starts_with(key) || !rest_.substr(key.size()).starts_with(' ')) return std::nullopt;
    const size_t line_end = rest_.find('\n');
    if (line_end == std::string_view::npos) damaged("it ends early");
    const size_t length = number_in(rest_.substr(key.size() + 1, line_end - key.size() - 1));
    rest_.remove_prefix(line_end + 1);
    if (length >= rest_.size()) damaged("it ends early");
    const std::string_view value = rest_.substr(0, length);
    rest_.remove_prefix(length + 1);
    return value;
  }

  std::string require(std::string_view key) {
    const std::optional<std::string_view> value = take(key);
    if (!value) damaged(fmt::format("`{}` is missing", key));
    return std::string(*value);
  }

 private:
  std::string_view rest_;
};

// A rebuild makes a link of this name, which must lie in the stage itself or in its `common`.
std::string staged_name_in(std::string_view text) {
  constexpr std::string_view kCommon = "common/";
  const std::string_view last = text.substr(text.starts_with(kCommon) ? kCommon.size() : 0);
  const bool is_plain = !last.empty() && !last.starts_with('.') && last.find('/') == std::string_view::npos;
  if (!is_plain || text.find('\0') != std::string_view::npos) damaged("a staged name is not plain");
  return std::string(text);
}

void read_operator_options(RecordReader& records, CompileOptions& options) {
  if (const auto key = records.take("tiling-key")) options.tiling_key = number_in(*key);
  while (const auto name = records.take("staged")) {
    options.staged[staged_name_in(*name)] = path_in(records.require("origin"));
  }
  HostTiling& tiling = options.host_tiling;
  while (const auto name = records.take("struct")) {
    tiling.structs.push_back({std::string(*name), records.require("definition")});
  }
  tiling.default_struct = records.take("default-struct").value_or("");
  while (const auto key = records.take("key")) tiling.struct_of_key[number_in(*key)] = records.require("key-struct");
  options.is_unit_suite = records.take("unit-suite").has_value();
  while (const auto file = records.take("helper")) options.helpers.push_back(path_in(*file));
}

CompileOptions read_options(RecordReader& records) {
  CompileOptions options;
  options.chip = find_part(records.require("chip"));
  if (options.chip == nullptr) throw InputError("it was built for a chip that this ascsim does not know");
  while (const auto define = records.take("define")) options.defines.emplace_back(*define);
  while (const auto folder = records.take("include")) options.includes.push_back(path_in(*folder));
  while (const auto file = records.take("forced-include")) options.forced_includes.push_back(path_in(*file));
  options.prelude = records.require("prelude");
  options.entry = records.require("entry");
  options.embed_sources = records.require("embed-sources") == "on";
  if (const auto auto_sync = records.take("auto-sync")) options.auto_sync = *auto_sync == "on";
  options.no_dcache_flush = records.require("dcache-flush") == "off";
  options.vf_fusion = records.require("vf-fusion") == "on";
  read_operator_options(records, options);
  options.is_separate = records.take("separate").has_value();
  options.shares_device_code = records.take("shares-device-code").has_value();
  options.has_launch_stubs = records.take("launch-stubs").has_value();
  options.is_executable = records.take("executable").has_value();
  options.is_for_kernels = records.take("for-kernels").has_value();
  options.names_host_processor = records.take("host-processor").has_value();
  while (const auto option = records.take("clang-option")) options.clang_options.emplace_back(*option);
  return options;
}

}  // namespace

std::string_view bare_kernel_name(std::string_view name) {
  name = name.substr(0, name.find('<'));
  name = name.substr(0, name.find_last_not_of(" )") + 1);
  return name.substr(name.find_last_of(":( ") + 1);
}

std::string encode_manifest(const Manifest& manifest) {
  std::string bytes;
  const auto add = [&](std::string_view key, std::string_view value) {
    bytes += fmt::format("{} {}\n{}\n", key, value.size(), value);
  };
  const CompileOptions& options = manifest.options;
  add("format", manifest.has_cube_build ? "3" : "2");
  add("headers", manifest.headers_hash);
  add("chip", options.chip->own_name());
  for (const std::string& define : options.defines) add("define", define);
  for (const fs::path& folder : options.includes) add("include", folder.native());
  for (const fs::path& file : options.forced_includes) add("forced-include", file.native());
  add("prelude", options.prelude);
  add("entry", options.entry);
  add("embed-sources", options.embed_sources ? "on" : "off");
  if (options.auto_sync) add("auto-sync", *options.auto_sync ? "on" : "off");
  add("dcache-flush", options.no_dcache_flush ? "off" : "on");
  add("vf-fusion", options.vf_fusion ? "on" : "off");
  if (options.tiling_key) add("tiling-key", std::to_string(*options.tiling_key));
  for (const auto& [name, origin] : options.staged) {
    add("staged", name);
    add("origin", origin.native());
  }
  for (const auto& [name, definition] : options.host_tiling.structs) {
    add("struct", name);
    add("definition", definition);
  }
  add("default-struct", options.host_tiling.default_struct);
  for (const auto& [key, name] : options.host_tiling.struct_of_key) {
    add("key", std::to_string(key));
    add("key-struct", name);
  }
  if (options.is_unit_suite) add("unit-suite", "");
  for (const fs::path& file : options.helpers) add("helper", file.native());
  if (options.is_separate) add("separate", "");
  if (options.shares_device_code) add("shares-device-code", "");
  if (options.has_launch_stubs) add("launch-stubs", "");
  if (options.is_executable) add("executable", "");
  if (options.is_for_kernels) add("for-kernels", "");
  if (options.names_host_processor) add("host-processor", "");
  for (const std::string& option : options.clang_options) add("clang-option", option);
  for (const fs::path& source : manifest.sources) add("source", source.native());
  for (const KernelSignature& kernel : manifest.kernels) {
    add("kernel", kernel.name);
    add("symbol", kernel.symbol);
    for (const KernelSignature::Parameter& parameter : kernel.parameters) {
      add("parameter", parameter.name);
      add("type", parameter.type);
    }
  }
  for (const std::string& warning : manifest.warnings) add("warning", warning);
  for (const auto& [path, text] : manifest.files) {
    add("file", path);
    add("text", text);
  }
  add("end", "");
  return bytes;
}

Manifest decode_manifest(std::string_view bytes) {
  RecordReader records(bytes);
  const size_t format = number_in(records.require("format"));
  if (format < 1 || format > Manifest::kFormat) {
    throw InputError(
        fmt::format("it has format {}, and this ascsim reads formats 1 to {}: use a newer ascsim, or the source",
                    format, Manifest::kFormat));
  }
  Manifest manifest;
  manifest.has_cube_build = format == 3;
  manifest.headers_hash = records.require("headers");
  manifest.options = read_options(records);
  while (const auto source = records.take("source")) manifest.sources.push_back(path_in(*source));
  while (const auto name = records.take("kernel")) {
    KernelSignature kernel{.name = std::string(*name), .symbol = records.require("symbol")};
    while (const auto parameter = records.take("parameter")) {
      kernel.parameters.push_back({std::string(*parameter), records.require("type")});
    }
    manifest.kernels.push_back(std::move(kernel));
  }
  while (const auto warning = records.take("warning")) manifest.warnings.emplace_back(*warning);
  while (const auto file = records.take("file")) manifest.files[path_in(*file)] = records.require("text");
  records.require("end");
  return manifest;
}

}  // namespace ascsim::tool
