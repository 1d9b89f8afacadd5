#include "operators/host/gcc_leniency.h"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "base/input_file.h"
#include "compile/resources.h"

namespace ascsim::tool {

// A member such as `const std::map<K, V> empty_;` needs `{}` before clang 15.
void GccLeniency::learn_from(const std::string& diagnostics) {
  constexpr std::string_view kBeforeName = "is implicitly deleted because field '";
  const std::lock_guard lock(lock_);
  std::istringstream lines(diagnostics);
  for (std::string note; std::getline(lines, note);) {
    const size_t cause = note.find(kBeforeName);
    const size_t name_end = note.find("' of const-qualified type 'const std::");
    if (cause == std::string::npos || name_end == std::string::npos) continue;
    const std::string name = note.substr(cause + kBeforeName.size(), name_end - cause - kBeforeName.size());
    const size_t file_end = note.rfind(':', note.rfind(':', note.find(": note: ") - 1) - 1);
    const std::filesystem::path file = std::filesystem::weakly_canonical(note.substr(0, file_end));

    std::string text = read_input(copies_.contains(file) ? copies_[file] : file, kMaxSourceBytes);
    size_t line_start = 0;
    for (int line = std::atoi(&note[file_end + 1]); line > 1; --line) line_start = text.find('\n', line_start) + 1;
    const size_t member = text.find(name + ';', line_start);
    if (member >= text.find('\n', line_start)) continue;
    copies_[file] = scratch_ / fmt::format("edited-{}", edits_++);
    std::ofstream(copies_[file]) << text.insert(member + name.size(), "{}");
  }
}

Arguments GccLeniency::arguments() {
  const std::lock_guard lock(lock_);
  Arguments arguments;
  for (const auto& [file, copy] : copies_) {
    arguments.insert(arguments.end(), {"-Xclang", "-remap-file", "-Xclang", file.string() + ';' + copy.string()});
  }
  return arguments;
}

}  // namespace ascsim::tool
