#include "operators/host/gcc_leniency.h"

#include <fmt/core.h>

#include <fstream>

#include "base/input_file.h"
#include "compile/diagnostics.h"
#include "compile/repairs.h"
#include "source/source.h"
#include "source/source_texts.h"

namespace ascsim::tool {
namespace {

// A member such as `const std::map<K, V> empty_;` needs `{}` before clang 15.
bool initialise_member(rewrite::Source& source, const Diagnostic::Message& note) {
  for (const rewrite::Index at : source.find_all(note.quoted(1))) {
    if (source[at + 1] != ";" || !source.place_of(at).ends_with(fmt::format(":{}", note.line))) continue;
    source.insert_after(at, "{}");
    return true;
  }
  return false;
}

}  // namespace

Arguments options_to_be_like_gcc(const Diagnostic& error) {
  Arguments options;
  for (const Diagnostic::Message& note : error.notes) {
    if (note.is(Topic::ExpandedFromMacro) && note.file.ends_with("/limits.h")) options.emplace_back(kWithoutClimits);
    if (note.is(Topic::BadTemplateArgument)) options.emplace_back(kRelaxedTemplateArguments);
  }
  if (error.message.is(Topic::BadTemplateArgument)) options.emplace_back(kRelaxedTemplateArguments);
  return options;
}

void GccLeniency::learn_from(const std::string& diagnostics) {
  const std::lock_guard lock(lock_);
  for (const Diagnostic& error : read_diagnostics(diagnostics, Diagnostic::Level::Error)) {
    for (const Diagnostic::Message& note : error.notes) {
      const bool is_member = note.is(Topic::UninitialisedConstMember);
      if (!is_member && !note.is(Topic::MatchingSpecialisation)) continue;
      const std::filesystem::path file = std::filesystem::weakly_canonical(note.file);
      const std::string text = read_input(copies_.contains(file) ? copies_[file] : file, kMaxSourceBytes);
      rewrite::Source source(text);
      if (!(is_member ? initialise_member(source, note) : drop_unused_packs(source))) continue;
      copies_[file] = scratch_ / fmt::format("edited-{}", edits_++);
      std::ofstream(copies_[file]) << source.edited();
    }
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
