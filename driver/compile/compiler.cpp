#include "driver/compile/compiler.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <sstream>

#include "driver/compile/cache.h"
#include "driver/compile/clang.h"
#include "driver/compile/rewrite/rewrite.h"
#include "driver/data/input_file.h"
#include "driver/input_error.h"
#include "traces/output_file.h"
#include "traces/text.h"

namespace ascsim::driver {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPreludePath = "/<generated>";

void write_file(const fs::path& path, std::string_view text) {
  fs::create_directories(path.parent_path());
  traces::OutputFile file(path);
  file.write(text);
  file.commit();
}

// A link keeps its own folder, where its includes are looked up.
fs::path absolute_file(const fs::path& file) {
  size_of_input(file);
  return fs::canonical(fs::absolute(file).parent_path()) / file.filename();
}

bool is_our_header(const std::string& file) {
  return std::any_of(header_folders().begin(), header_folders().end(),
                     [&](const fs::path& folder) { return file.starts_with(folder.string() + '/'); });
}

// The second byte of some GBK characters is a backslash. At the end of a `//` comment it makes clang drop the next
// line, which no editor shows.
void require_no_hidden_continuation(const fs::path& file, const std::string& text) {
  std::istringstream lines(text);
  bool is_continued = false;
  size_t number = 0;
  for (std::string line; std::getline(lines, line); ++number) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    const size_t comment = line.find("//");
    if (is_continued && !line.empty() && comment != line.find_first_not_of(" \t")) {
      throw InputError(
          fmt::format("{}:{}: this comment ends in a GBK character whose second byte is a backslash, so "
                      "the compiler would drop the next line; add a full stop, or save the file as UTF-8",
                      file.string(), number));
    }
    is_continued = comment != std::string::npos && line.ends_with('\\') && !traces::as_utf8(line).ends_with('\\');
  }
}

// One compile. A rebuild lays the carried files out under a root of its own, and hides that root from all that
// clang says, so the binary and the diagnostics keep the original names.
class Compilation {
 public:
  Compilation(const CompileOptions& options, const std::vector<fs::path>& sources)
      : manifest_{.options = options, .sources = sources, .headers_hash = headers_hash()} {}

  void use_carried_files(const std::map<std::string, std::string>& files) {
    user_root_ = root_;
    for (const auto& [path, text] : files) write_file(on_disk(path), text);
    for (const fs::path& folder : manifest_.options.includes) fs::create_directories(on_disk(folder));
  }

  void use_edited_files(const SourceTexts& files) {
    edited_ = files;
    for (const auto& [path, text] : files) write_file(root_ + path, text);
  }

  fs::path run() {
    Arguments arguments = preprocessing_arguments(options_on_disk());
    // clang knows a file by its inode, so this holds however an include spells it.
    for (const auto& file : edited_) {
      arguments.insert(arguments.end(), {"-Xclang", "-remap-file", "-Xclang", file.first + ';' + root_ + file.first});
    }
    for (const fs::path& source : manifest_.sources) add_unit(source, arguments);
    instantiate_entry();
    units_.back() +=
        fmt::format("\n[[gnu::used, gnu::section(\"{}\")]] static const char ascsim_manifest[] = \"{}\";\n",
                    kManifestSection, rewrite::escape(encode_manifest(manifest_)));
    std::vector<std::string> inputs = building_arguments();
    inputs.insert(inputs.end(), units_.begin(), units_.end());
    return cache_.find_or_build(content_hash(inputs), [this](const fs::path& output) { build(output); });
  }

 private:
  fs::path on_disk(const fs::path& file) const { return user_root_ + file.string(); }

  std::string without_root(std::string text) const {
    boost::algorithm::erase_all(text, rewrite::escape(root_));
    boost::algorithm::erase_all(text, root_);
    return text;
  }

  CompileOptions options_on_disk() const {
    CompileOptions options = manifest_.options;
    for (fs::path& folder : options.includes) folder = on_disk(folder);
    for (fs::path& file : options.forced_includes) file = on_disk(file);
    if (!options.prelude.empty()) {
      const fs::path prelude = root_ + std::string(kPreludePath);
      write_file(prelude, options.prelude);
      options.forced_includes.insert(options.forced_includes.begin(), prelude);
    }
    return options;
  }

  void call_clang(Arguments arguments, const fs::path& output) const {
    arguments.insert(arguments.end(), {"-o", output});
    if (const auto diagnostics = run_clang(std::move(arguments))) {
      reject_source(without_root(*diagnostics));
    }
  }

  void take_user_file(const fs::path& file) {
    if (manifest_.files.contains(file.lexically_normal())) return;
    const auto edited = edited_.find(file.lexically_normal());
    std::string text = edited != edited_.end() ? edited->second : read_input(on_disk(file), kMaxSourceBytes);
    require_no_hidden_continuation(file, text);
    if (manifest_.options.embed_sources) manifest_.files.emplace(file.lexically_normal(), std::move(text));
  }

  void add_unit(const fs::path& file, Arguments arguments) {
    const fs::path output = cache_.scratch() / "preprocessed";
    arguments.push_back(on_disk(file));
    call_clang(std::move(arguments), output);
    const std::string text = without_root(read_input(output, kMaxSourceBytes));
    rewrite::Source source(text);
    take_user_file(file);
    for (const rewrite::LineMarker& marker : source.line_markers()) {
      const bool is_on_disk = marker.file.starts_with('/') && marker.file != kPreludePath;
      if (marker.enters_file && is_on_disk && !marker.is_system_header && !is_our_header(marker.file)) {
        take_user_file(marker.file);
      }
    }
    rewrite::Rewritten unit = rewrite::apply_passes(source, fmt::format("ascsim_entry_{}_", units_.size()));
    unit_of_kernel_.insert(unit_of_kernel_.end(), unit.kernels.size(), units_.size());
    manifest_.kernels.insert(manifest_.kernels.end(), unit.kernels.begin(), unit.kernels.end());
    units_.push_back(std::move(unit.text));
  }

  void instantiate_entry() {
    const std::string& entry = manifest_.options.entry;
    if (entry.find('<') == std::string::npos) return;
    const std::string name = entry.substr(0, entry.find('<'));
    const auto found = std::find_if(manifest_.kernels.begin(), manifest_.kernels.end(), [&](const auto& kernel) {
      return kernel.symbol.empty() && (kernel.name == name || kernel.name.ends_with("::" + name));
    });
    if (found == manifest_.kernels.end()) {
      throw InputError(
          fmt::format("the entry is `{}`, but no source defines a `__global__` template `{}`", entry, name));
    }
    KernelSignature instance{found->name + entry.substr(name.size()), found->parameters, "ascsim_entry_instance"};
    units_[unit_of_kernel_[found - manifest_.kernels.begin()]] +=
        "\n# 1 \"<entry>\"\n" + rewrite::entry_definition(instance.symbol, instance.name);
    manifest_.kernels.push_back(std::move(instance));
  }

  void build(const fs::path& output) const {
    Arguments arguments = building_arguments();
    for (size_t i = 0; i < units_.size(); ++i) {
      arguments.push_back(cache_.scratch() / fmt::format("unit{}.ii", i));
      write_file(arguments.back(), units_[i]);
    }
    call_clang(std::move(arguments), output);
  }

  Manifest manifest_;
  Cache cache_;
  std::string root_ = cache_.scratch() / "root";
  std::string user_root_;  // empty while the user's files are read where they are
  SourceTexts edited_;
  std::vector<std::string> units_;
  std::vector<size_t> unit_of_kernel_;
};

// A full disk or a forbidden folder is the user's to mend.
template <class Action>
fs::path reporting_file_errors(const Action& action) {
  try {
    return action();
  } catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("{}: {}", error.path1().string(), error.code().message()));
  } catch (const traces::OutputError& error) {
    throw InputError(error.what());
  }
}

}  // namespace

fs::path compile(std::span<const fs::path> sources, const CompileOptions& options) {
  if (sources.empty()) throw InputError("there is no source to compile");
  return reporting_file_errors([&] {
    std::vector<fs::path> files;
    std::transform(sources.begin(), sources.end(), std::back_inserter(files), absolute_file);
    CompileOptions absolute = options;
    for (fs::path& folder : absolute.includes) folder = fs::weakly_canonical(fs::absolute(folder));
    for (fs::path& file : absolute.forced_includes) file = absolute_file(file);
    // Every plain kernel is an entry anyway, so all of them can share one binary.
    if (absolute.entry.find('<') == std::string::npos) absolute.entry.clear();
    return Compilation(absolute, files).run();
  });
}

void compile_to(const fs::path& output, std::span<const fs::path> sources, const CompileOptions& options) {
  for (const fs::path& source : sources) {
    if (std::error_code missing; fs::equivalent(source, output, missing)) {
      throw InputError(fmt::format("{}: the output would overwrite this source", source.string()));
    }
  }
  reporting_file_errors([&] {
    traces::OutputFile file(output);
    file.stream() << open_input(compile(sources, options)).rdbuf();
    file.commit();
    return output;
  });
}

fs::path compile_edited(const Manifest& manifest, const SourceTexts& edited) {
  return reporting_file_errors([&] {
    Compilation compilation(manifest.options, manifest.sources);
    compilation.use_edited_files(edited);
    return compilation.run();
  });
}

fs::path rebuild(const Manifest& manifest) {
  if (manifest.sources.empty()) throw InputError("the binary names no source to rebuild it from");
  return reporting_file_errors([&] {
    Compilation compilation(manifest.options, manifest.sources);
    compilation.use_carried_files(manifest.files);
    return compilation.run();
  });
}

}  // namespace ascsim::driver
