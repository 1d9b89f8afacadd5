#include "driver/output_guard.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "base/input_error.h"
#include "base/input_file.h"
#include "run/suite/discovery.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

bool is_regular(const fs::path& file) {
  std::error_code unreachable;
  return fs::is_regular_file(file, unreachable);
}

bool is_standard_output(const fs::path& file) { return file == "-" || file == "/dev/stdout"; }

// Devices and pipes, such as /dev/null, take any number of outputs.
bool are_one_file(const fs::path& a, const fs::path& b) {
  if (is_standard_output(a) || is_standard_output(b)) return is_standard_output(a) && is_standard_output(b);
  std::error_code unreachable;
  if (fs::exists(a, unreachable)) return is_regular(a) && fs::equivalent(a, b, unreachable);
  const fs::path resolved = fs::weakly_canonical(fs::absolute(a), unreachable);
  return !resolved.empty() && resolved == fs::weakly_canonical(fs::absolute(b), unreachable);
}

bool starts_with_any_of(const fs::path& file, std::initializer_list<std::string_view> marks) {
  std::string head(4096, '\0');
  head.resize(std::ifstream(file, std::ios::binary).read(head.data(), std::ssize(head)).gcount());
  return std::any_of(marks.begin(), marks.end(),
                     [&](std::string_view mark) { return head.find(mark) != std::string::npos; });
}

bool is_report(const fs::path& file) {
  return starts_with_any_of(file,
                            {R"("verdict":)", R"("name": "ascsim")", R"(<testsuites name="ascsim")", "<title>ascsim"});
}

// Empty if ascsim reads no file of its kind.
std::string_view kind_of_input(const fs::path& file, FileUse use) {
  const std::set<std::string> sources{".asc", ".c",   ".cc",  ".cce", ".cpp", ".cxx",  ".h",
                                      ".hh",  ".hpp", ".inc", ".inl", ".py",  ".cmake"};
  const std::set<std::string> data{".npy", ".bin", ".ask", ".csv"};
  const std::string extension = extension_of(file);
  if (!is_regular(file) || fs::is_empty(file)) return {};
  if (sources.contains(extension) || file.filename() == "CMakeLists.txt") return "a source";
  if (is_case_file_name(file)) return "a case";
  if (use == FileUse::Data) return {};
  if (data.contains(extension)) return "input data";
  if (!extension.starts_with(".json") || is_report(file) || starts_with_any_of(file, {R"("traceEvents")"})) return {};
  if (starts_with_any_of(file, {R"("source")", R"("binary")", R"("operator")"})) return "a case";
  return starts_with_any_of(file, {R"("suppressions")", R"("baseline")"}) ? "a list of known findings or cycles" : "";
}

}  // namespace

void remove_old_reports(std::span<const NamedFile> files) {
  for (const NamedFile& file : files) {
    const auto is_read_too = [&](const NamedFile& other) {
      return other.use == FileUse::Input && are_one_file(file.path, other.path);
    };
    if (file.use != FileUse::Report || file.path.string().starts_with("/dev/") || !is_regular(file.path)) continue;
    if (!is_report(file.path) || !kind_of_input(file.path, file.use).empty()) continue;
    if (std::any_of(files.begin(), files.end(), is_read_too)) continue;
    std::error_code stays;  // writing the new report meets the same obstacle, and names it
    if (fs::is_symlink(file.path)) {
      fs::resize_file(file.path, 0, stays);
    } else {
      fs::remove(file.path, stays);
    }
  }
}

OutputGuard::OutputGuard(std::span<const NamedFile> files) {
  for (const NamedFile& file : files) {
    if (file.use == FileUse::Input) continue;
    for (const NamedFile& earlier : outputs_) {
      if (!are_one_file(earlier.path, file.path)) continue;
      throw InputError(fmt::format("{} and {} would both write {}", earlier.option, file.option, file.path.string()));
    }
    outputs_.push_back(file);
  }
  for (const NamedFile& file : files) {
    if (file.use == FileUse::Input) spare(file.path);
  }
  for (const NamedFile& output : outputs_) {
    const std::string_view kind = kind_of_input(output.path, output.use);
    if (kind.empty()) continue;
    throw InputError(fmt::format("{} {} would overwrite {}; name another file, or remove that one first", output.option,
                                 output.path.string(), kind));
  }
}

bool OutputGuard::replaces_files() const {
  return std::any_of(outputs_.begin(), outputs_.end(),
                     [](const NamedFile& file) { return is_regular(file.path) && !fs::is_empty(file.path); });
}

void OutputGuard::spare(const fs::path& input) const {
  for (const NamedFile& output : outputs_) {
    if (input.empty() || !are_one_file(output.path, input)) continue;
    throw InputError(fmt::format("{} {} would overwrite an input", output.option, output.path.string()));
  }
}

void OutputGuard::spare(const Case& given) const {
  for (const fs::path& file : given.files()) spare(file);
}

void OutputGuard::spare(const SourceTexts& sources) const {
  for (const auto& source : sources) spare(fs::path(source.first));
}

}  // namespace ascsim::tool
