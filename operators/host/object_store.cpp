#include "operators/host/object_store.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <fstream>
#include <sstream>

#include "base/input_file.h"
#include "compile/diagnostics.h"
#include "source/source_texts.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

// Enough to go back and forth between a few commits.
constexpr size_t kMostRememberedBytes = 256 << 10;

// `target: a.cpp b\ c.h \`
std::vector<fs::path> prerequisites_in(const std::string& rule) {
  std::vector<fs::path> files;
  std::string name;
  for (size_t at = rule.find(':') + 1; at < rule.size(); ++at) {
    const bool is_escape = (rule[at] == '\\' && (rule[at + 1] == ' ' || rule[at + 1] == '#')) || rule[at] == '$';
    if (is_escape) {
      name += rule[++at];
    } else if (std::isspace(static_cast<unsigned char>(rule[at])) == 0) {
      name += rule[at];
    } else {
      if (name.size() > 1 && !name.ends_with(".piece")) files.emplace_back(name);
      name.clear();
    }
  }
  return files;
}

// As `clang -v` prints it, with what CPATH and its kin add.
std::vector<fs::path> search_path_in(const std::string& verbose) {
  std::vector<fs::path> folders;
  std::istringstream lines(verbose.substr(std::min(verbose.find("search starts here"), verbose.size())));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(' ')) folders.emplace_back(line.substr(1));
  }
  return folders;
}

bool was_changed_since(const fs::path& file, fs::file_time_type start) {
  std::error_code gone;
  const fs::file_time_type changed = fs::last_write_time(file, gone);
  return gone || (changed >= start && changed <= fs::file_time_type::clock::now());
}

}  // namespace

ObjectStore::ObjectStore(const Cache& cache, Aliases aliases)
    : cache_(cache),
      aliases_(std::move(aliases)),
      compiler_(run_clang({"-v", "-fsyntax-only", "-ffile-compilation-dir=.", "-xc++", "/dev/null"}).diagnostics),
      compiler_folders_(search_path_in(compiler_)) {}

std::string ObjectStore::aliased(const std::string& path) const {
  for (const auto& [folder, alias] : aliases_) {
    if ((path + '/').starts_with((folder / "").native()))
      return '<' + alias + '>' + path.substr(folder.native().size());
  }
  return path;
}

fs::path ObjectStore::real_path(const std::string& aliased_path) const {
  for (const auto& [folder, alias] : aliases_) {
    if (aliased_path.starts_with('<' + alias + '>')) return folder.native() + aliased_path.substr(alias.size() + 2);
  }
  return aliased_path;
}

std::string ObjectStore::hash_of(const std::vector<fs::path>& files) {
  const std::lock_guard lock(hashes_lock_);
  std::vector<std::string> parts;
  for (const fs::path& file : files) {
    const auto [known, is_new] = hashes_.try_emplace(file);
    if (std::error_code gone; is_new && fs::is_regular_file(file, gone)) {
      known->second = content_hash(std::array{read_input(file, kMaxSourceBytes)});
    }
    parts.push_back(known->second);
  }
  return content_hash(parts);
}

std::string ObjectStore::hash_of_inputs(const std::vector<fs::path>& files_read, const Arguments& options) {
  std::vector<fs::path> folders = compiler_folders_;
  for (size_t i = 1; i < options.size(); ++i) {
    if (options[i - 1] == "-I") folders.emplace_back(options[i]);
  }
  std::vector<std::string> parts = {hash_of(files_read)};
  const std::lock_guard lock(hashes_lock_);
  for (const std::string& file : lookups_.candidates(files_read, folders)) parts.push_back(aliased(file));
  std::sort(parts.begin() + 1, parts.end());
  return content_hash(parts);
}

fs::path ObjectStore::new_scratch_file() { return cache_.scratch() / fmt::format("object-{}", scratch_files_++); }

ObjectStore::Object ObjectStore::build(const fs::path& source, Arguments arguments) {
  const fs::path output = new_scratch_file();
  const fs::path rule = new_scratch_file();
  for (const auto& [folder, alias] : aliases_) {
    arguments.push_back(
        fmt::format("-ffile-prefix-map={}={}", (folder / "").string(), (fs::path(alias) / "").string()));
  }
  arguments.insert(arguments.end(), {"-c", source, "-o", output, "-MD", "-MT", "object", "-MF", rule, "-Wdate-time"});
  const ClangResult result = run_clang(std::move(arguments));
  if (!result.succeeded) return {.errors = result.diagnostics};
  return {.file = output,
          .files_read = prerequisites_in(read_input(rule, kMaxSourceBytes)),
          .reads_clock = tells_of(result.diagnostics, Topic::ReadsClock)};
}

ObjectStore::Object ObjectStore::compile(const fs::path& source, const Arguments& options, const std::string& salt,
                                         const Arguments& unkeyed) {
  std::vector<std::string> parts = {compiler_, salt, aliased(source), hash_of({source})};
  for (const std::string& option : options) parts.push_back(aliased(option));
  const std::string source_key = content_hash(parts);
  const auto key_of = [&](const Object& object) { return content_hash(std::array{source_key, object.contents_hash}); };

  // A line for each set of files that a compile has read, with a tab after each name.
  const std::optional<fs::path> memory = cache_.find(source_key);
  const std::string remembered = memory ? read_input(*memory, kMaxSourceBytes) : "";
  std::istringstream lines(remembered);
  for (std::string line; std::getline(lines, line);) {
    Object object;
    std::istringstream names(line);
    for (std::string name; std::getline(names, name, '\t');) object.files_read.push_back(real_path(name));
    object.contents_hash = hash_of_inputs(object.files_read, options);
    object.file = cache_.find(key_of(object)).value_or("");
    if (!object.file.empty()) return object;
  }

  Arguments arguments = unkeyed;
  arguments.insert(arguments.end(), options.begin(), options.end());
  Object object = build(source, std::move(arguments));
  if (object.file.empty()) return object;
  object.contents_hash = hash_of_inputs(object.files_read, options);
  // The hash may then be of other text than was compiled.
  const auto is_new = [&](const fs::path& file) { return was_changed_since(file, opened_); };
  if (object.reads_clock || std::any_of(object.files_read.begin(), object.files_read.end(), is_new)) return object;
  object.file = cache_.keep(key_of(object), object.file);

  std::string line;
  for (const fs::path& file : object.files_read) line += aliased(file) + '\t';
  line += '\n';
  if (remembered.find(line) == std::string::npos) {
    const fs::path longer = new_scratch_file();
    std::ofstream(longer) << line << remembered.substr(0, remembered.rfind('\n', kMostRememberedBytes) + 1);
    cache_.keep(source_key, longer);
  }
  return object;
}

}  // namespace ascsim::tool
