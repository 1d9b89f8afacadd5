#include "compile/preprocessor.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <sstream>

#include "base/input_error.h"
#include "base/input_file.h"
#include "base/output_file.h"
#include "base/stored_text.h"
#include "compile/clang.h"
#include "compile/diagnosis.h"
#include "compile/diagnostics.h"
#include "compile/googletest.h"
#include "compile/resources.h"
#include "source/lexer.h"
#include "source/source.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPreludePath = "/<generated>";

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
    is_continued = comment != std::string::npos && line.ends_with('\\') && !stored_text(line).ends_with('\\');
  }
}

// Most units only have strings that end in an R, and are spared the lexer.
bool may_have_raw_string(std::string_view text) {
  for (size_t at = text.find("R\""); at != std::string_view::npos; at = text.find("R\"", at + 1)) {
    const size_t end = text.find_first_of("() \\\n", at);
    if (end != std::string_view::npos && text[end] == '(') return true;
  }
  return false;
}

// `clang -E` counts a raw string as one line however many it spans, so the code after one gets wrong line numbers.
// This respells each on one line, with the same value.
std::string with_raw_strings_on_one_line(std::string preprocessed) {
  if (!may_have_raw_string(preprocessed)) return preprocessed;
  std::string text;
  size_t copied = 0;
  for (Lexer lexer(preprocessed); const std::optional<SourceToken> token = lexer.next();) {
    if (!token->is_word() || token->text.find('\n') == std::string_view::npos) continue;
    const size_t quote = token->text.find('"');
    const std::string_view delimiter = token->text.substr(quote + 1, token->text.find('(') - quote - 1);
    std::string pieces = boost::replace_all_copy(std::string(token->text), "\r\n", "\n");
    boost::replace_all(pieces, "\n", fmt::format(R"text(){0}" "\n" R"{0}()text", delimiter));
    text.append(preprocessed, copied, token->offset - copied).append(pieces);
    copied = token->end();
  }
  return text.append(preprocessed, copied);
}

// A remapping goes by the inode, and so holds however an include spells the file. But its name cannot have a `;`.
Arguments arguments_to_replace(const std::string& file, const std::string& copy) {
  if (file.find(';') == std::string::npos) return {"-Xclang", "-remap-file", "-Xclang", file + ';' + copy};
  const auto quoted = [](const std::string& name) { return "'" + boost::replace_all_copy(name, "'", "''") + "'"; };
  const std::string overlay = copy + ".overlay";
  write_scratch_file(overlay, fmt::format("{{version: 0, use-external-names: false, "
                                          "roots: [{{type: file, name: {}, external-contents: {}}}]}}",
                                          quoted(file), quoted(copy)));
  return {"-ivfsoverlay", overlay};
}

}  // namespace

void write_scratch_file(const fs::path& path, std::string_view text) {
  fs::create_directories(path.parent_path());
  OutputFile file(path);
  file.write(text);
  file.commit();
}

Preprocessor::Preprocessor(const CompileOptions& options, const fs::path& scratch, Substitutes substitutes)
    : options_(options),
      scratch_(scratch),
      edited_(substitutes.edited),
      root_(scratch / "root"),
      user_root_(substitutes.carried != nullptr ? root_ : ""),
      stage_(scratch, options.staged, user_root_) {
  CompileOptions placed = options;
  for (fs::path& folder : placed.includes) folder = on_disk(folder);
  for (fs::path& file : placed.forced_includes) file = on_disk(file);
  if (substitutes.carried != nullptr) {
    for (const auto& [path, text] : *substitutes.carried) write_scratch_file(on_disk(path), text);
    for (const fs::path& folder : placed.includes) fs::create_directories(folder);
    for (const auto& staged : options.staged) {
      if (!fs::exists(on_disk(staged.second))) fs::create_directories(on_disk(staged.second));
    }
  }
  placed.includes.insert(placed.includes.end(), stage_.include_folders().begin(), stage_.include_folders().end());
  if (!options.prelude.empty()) {
    const fs::path prelude = root_ + std::string(kPreludePath);
    write_scratch_file(prelude, options.prelude);
    placed.forced_includes.insert(placed.forced_includes.begin(), prelude);
  }
  arguments_ = preprocessing_arguments(placed);
  if (edited_ == nullptr) return;
  for (const auto& [path, text] : *edited_) {
    write_scratch_file(root_ + path, text);
    const Arguments more = arguments_to_replace(path, root_ + path);
    arguments_.insert(arguments_.end(), more.begin(), more.end());
  }
}

std::optional<std::string> Preprocessor::run(const fs::path& source, std::optional<uint64_t> key) {
  const fs::path output = scratch_ / "preprocessed";
  Arguments arguments = arguments_;
  if (options_.is_unit_suite) {
    const Arguments prefix = googletest_prefix_arguments(text_of(source));
    arguments.insert(arguments.begin(), prefix.begin(), prefix.end());
  }
  if (key) arguments.push_back(fmt::format("-DTILING_KEY_VAR={}ULL", *key));
  for (std::string& more : built_in_arguments(source, *options_.chip)) arguments.push_back(std::move(more));
  arguments.insert(arguments.end(), {on_disk(source), "-o", output});
  const ClangResult result = run_clang(std::move(arguments));
  const std::string diagnostics = with_original_names(result.diagnostics);
  if (!result.succeeded && !key && tells_of(diagnostics, Topic::KeyIsNoConstant)) return std::nullopt;
  require_tested_macros(diagnostics, options_);
  if (!result.succeeded) reject_source(without_warnings(diagnostics), options_, {});
  return with_raw_strings_on_one_line(with_original_names(read_input(output, kMaxSourceBytes)));
}

std::string Preprocessor::run_on_host_code(const fs::path& source) {
  const fs::path output = scratch_ / "preprocessed";
  const ClangResult result = run_clang({"-E", "-std=c++17", "-w", "-fPIC", on_disk(source), "-o", output});
  if (!result.succeeded) reject_source(with_original_names(result.diagnostics), options_, {});
  return with_original_names(read_input(output, kMaxSourceBytes));
}

bool Preprocessor::is_user_file(const std::string& file) {
  const auto holds_it = [&](const fs::path& folder) { return file.starts_with(folder.string() + '/'); };
  return file.starts_with('/') && file != kPreludePath &&
         std::none_of(header_folders().begin(), header_folders().end(), holds_it);
}

std::string Preprocessor::text_of(const fs::path& file) const {
  const bool is_edited = edited_ != nullptr && edited_->contains(file.lexically_normal());
  std::string text = is_edited ? edited_->at(file.lexically_normal()) : read_input(on_disk(file), kMaxSourceBytes);
  require_no_hidden_continuation(file, text);
  return text;
}

std::string Preprocessor::with_original_names(std::string text) {
  text = stage_.with_real_paths(std::move(text));
  for (const std::string& root : {rewrite::escape(root_), root_}) {
    if (text.find(root) != std::string::npos) boost::algorithm::erase_all(text, root);
  }
  return text;
}

}  // namespace ascsim::tool
