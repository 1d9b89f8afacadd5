#include "library/compiler/compiler_arguments.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

#include "base/input_error.h"
#include "compile/checkout/reserved_ub.h"
#include "compile/resources.h"
#include "library/compiler/compiler_option_tables.h"
#include "library/compiler/response_files.h"
#include "library/settings.h"
#include "run/cases/case_reader.h"
#include "run/session/prepare.h"

namespace ascsim::tool {
namespace {

namespace tables = compiler_options;
using CompilerGoal = CompilerArguments::Goal;
using CompilerInput = CompilerArguments::Input;

// `-I` and `x` for both `-Ix` and `-I x`. Most options have only a name.
struct CompilerOption {
  std::string name;
  std::string value;
  Arguments words;

  std::string spelled() const { return words.size() == 1 ? words[0] : words[0] + ' ' + words[1]; }
  // What follows `prefix=`.
  std::optional<std::string> after(std::string_view prefix) const {
    const bool has_it = name.starts_with(prefix) && name.substr(prefix.size()).starts_with('=');
    return has_it ? std::optional(name.substr(prefix.size() + 1)) : std::nullopt;
  }
};

bool switch_of(const CompilerOption& option, const std::string& value) {
  if (value == "on" || value == "true") return true;
  if (value == "off" || value == "false") return false;
  throw InputError(fmt::format("{}: expected on, off, true or false", option.spelled()));
}

// Ascend C finds the toolkit's headers by itself, and must not take them for the user's.
bool is_in_toolkit(const std::filesystem::path& folder) {
  const std::string toolkit = toolkit_folder() / "";
  return (std::filesystem::weakly_canonical(std::filesystem::absolute(folder)) / "").string().starts_with(toolkit);
}

class CompilerArgumentReader {
 public:
  explicit CompilerArgumentReader(const std::vector<std::string>& words) : words_(with_response_files_read(words)) {}

  CompilerArguments read() && {
    while (next_ < words_.size()) {
      if (words_[next_].empty()) {
        ++next_;
      } else if (!words_[next_].starts_with('-') || words_[next_] == "-") {
        take_file(words_[next_++]);
      } else {
        take_option(next_option());
      }
    }
    if (is_all_ascend_c_) {
      for (CompilerInput& input : to_.inputs) {
        if (input.kind == CompilerInput::Kind::HostSource) input.kind = CompilerInput::Kind::AscendC;
      }
    }
    return std::move(to_);
  }

 private:
  CompilerOption next_option() {
    const std::string word = words_[next_++];
    if (tables::is_among(word, tables::kWithValue) || tables::is_among(word, tables::kWithNextWord)) {
      if (next_ == words_.size()) throw InputError(fmt::format("{} needs a value", word));
      const std::string value = words_[next_++];
      return word.starts_with("--") && word != "--param" ? CompilerOption{word + '=' + value, "", {word, value}}
                                                         : CompilerOption{word, value, {word, value}};
    }
    for (const std::string_view name : tables::kWithValue) {
      if (word.starts_with(name) && word != "-lib") return {std::string(name), word.substr(name.size()), {word}};
    }
    return {word, "", {word}};
  }

  void take_file(const std::string& file) {
    const std::string extension = std::filesystem::path(file).extension();
    const bool is_named = !language_.empty();
    const bool is_cxx = extension == ".cpp" || extension == ".cc" || extension == ".cxx" || extension == ".C" ||
                        extension == ".c++" || extension == ".ii";
    const bool is_built = extension == ".o" || extension == ".a" || extension == ".so";
    if (extension == ".aicpu" || language_ == "aicpu") throw UnsupportedSource(file + ": the AI CPU is not modelled");
    if (language_ == "asc" || language_ == "cce" ? !is_built
                                                 : !is_named && (extension == ".asc" || extension == ".cce")) {
      to_.inputs.push_back({CompilerInput::Kind::AscendC, file});
    } else if (!is_built && (is_named || is_cxx || extension == ".c")) {
      to_.inputs.push_back({CompilerInput::Kind::HostSource, file, is_named ? language_ : is_cxx ? "c++" : "c"});
    } else {
      to_.inputs.push_back({CompilerInput::Kind::ForLinker, file});
    }
  }

  void take_option(const CompilerOption& option) {
    if (take_mode(option) || take_vendors(option) || drop_with_warning(option)) return;
    if (option.name == "-static" || option.name == "-static-pie" || option.name == "-r") {
      throw InputError(fmt::format("{} cannot be honoured: the simulator is a shared library", option.name));
    }
    if (tables::is_among(option.name, tables::kAmongInputs)) {
      for (const std::string& word : option.words) to_.inputs.push_back({CompilerInput::Kind::ForLinker, word});
      return;
    }
    to_.host_options.insert(to_.host_options.end(), option.words.begin(), option.words.end());
    if (take_dependency_option(option) || take_preprocessor_option(option)) return;
    if (const auto standard = option.after("-std"); standard || option.after("--std")) {
      take_standard(option, standard ? *standard : *option.after("--std"));
    } else if (tables::is_among(option.name, tables::kOfLanguage)) {
      to_.device.clang_options.push_back(option.name);
    } else if (tables::is_among(option.name, tables::kOfHostProcessor)) {
      to_.device.clang_options.push_back(option.name);
      to_.device.names_host_processor = true;
    } else if (!tables::is_among(option.name, tables::kWithoutEffect) &&
               !tables::is_among(option.name, tables::kOfLinker)) {
      take_other(option);
    }
  }

  void take_other(const CompilerOption& option) {
    const std::string& name = option.name;
    const auto file_prefixes = option.after("-ffile-prefix-map");
    if (name.starts_with("-Wp,")) {
      refuse(option, "give the preprocessor's options directly");
    } else if (tables::is_among(name, tables::kOfWarnings) && !name.starts_with("-Wa,")) {
      to_.warning_options.push_back(name);
    } else if (tables::is_among(name, tables::kLowOptimisation)) {
      to_.warnings.push_back(name + ": the cycles of a run will be those of optimised code");
    } else if (file_prefixes || option.after("-fdebug-prefix-map")) {
      if (file_prefixes) to_.device.clang_options.push_back("-fmacro-prefix-map=" + *file_prefixes);
      to_.warnings.push_back(name + ": the debug information keeps the true paths, which findings need");
    } else {
      refuse(option, "ascsim cannot honour it for Ascend C");
    }
  }

  bool drop_with_warning(const CompilerOption& option) {
    const bool strips = option.name == "-s";
    if (!strips && !tables::is_among(option.name, tables::kOfLinkTimeOptimisation)) return false;
    to_.dropped.push_back(option.name + (strips ? ": nothing is stripped, since findings need the symbols"
                                                : ": objects are machine code, and the link optimises nothing"));
    return true;
  }

  void refuse(const CompilerOption& option, std::string_view reason) {
    to_.refused.push_back(fmt::format("{}: {}", option.spelled(), reason));
  }

  bool take_mode(const CompilerOption& option) {
    const std::string& name = option.name;
    const auto stop_at = [&](CompilerGoal goal) { to_.goal = std::min(to_.goal, goal); };
    if (name == "-o") {
      to_.output = option.value;
    } else if (name == "-x") {
      language_ = option.value == "none" ? "" : option.value;
    } else if (name == "-c" || name == "-dc") {
      stop_at(CompilerGoal::Objects);
      to_.device.shares_device_code |= name == "-dc";
    } else if (name == "-lib" || name == "--cce-build-static-lib") {
      stop_at(CompilerGoal::Archive);
    } else if (name == "-fsyntax-only") {
      stop_at(CompilerGoal::Syntax);
    } else if (name == "-E") {
      stop_at(CompilerGoal::Preprocessed);
    } else if (name == "-M" || name == "-MM") {
      stop_at(CompilerGoal::Dependencies);
      to_.host_options.push_back(name);
    } else if (name == "--help" || name == "-help" || name == "-h") {
      to_.wants_help = true;
    } else if (name == "--version") {
      to_.wants_version = true;
    } else if (name == "--print-editor-options") {
      to_.wants_editor_options = true;
    } else if (const auto folder = option.after("--launch-headers")) {
      to_.launch_headers = *folder;
      to_.device.has_launch_stubs = true;
    } else if (const auto build = option.after("--compile-commands")) {
      to_.build_folder = *build;
    } else if (name == "-S") {
      throw InputError("-S cannot be honoured: there is no assembly code for the device");
    } else {
      return false;
    }
    return true;
  }

  bool take_vendors(const CompilerOption& option) {
    const std::string& name = option.name;
    if (const auto arch = option.after("--npu-arch") ? option.after("--npu-arch") : option.after("--cce-aicore-arch")) {
      to_.arch = arch->ends_with("-cube") ? arch->substr(0, arch->rfind('-')) : *arch;
    } else if (const auto soc =
                   option.after("--npu-soc") ? option.after("--npu-soc") : option.after("--cce-soc-version")) {
      to_.soc = *soc;
    } else if (name == "--enable-simt") {
      to_.enables_simt = true;
    } else if (name == "--asc-aicore-lang" || name == "--cce-aicore-lang") {
      is_all_ascend_c_ = true;
    } else if (const ReservedUb* freed = ub_freed_by(name)) {
      to_.device.defines.emplace_back(freed->macro);
    } else if (name == "-Xhost-start" || name == "-Xhost-end") {
      is_for_host_only_ = name == "-Xhost-start";
    } else if (tables::is_among(name, tables::kVendorsReports)) {
      to_.warnings.push_back(
          fmt::format("{}: nothing is reported, since there is no machine code for the device", name));
    } else if (!take_vendors_switch(option) && !tables::is_among(name, tables::kVendorsWithoutEffect)) {
      if (!name.starts_with("--cce-") && !name.starts_with("--asc-") && name != "--aicore-only") return false;
      refuse(option, "this option of the vendor's compiler is not modelled");
    }
    return true;
  }

  bool take_vendors_switch(const CompilerOption& option) {
    const auto read = [&](std::string_view name, auto& into) {
      const std::optional<std::string> value = option.name == name ? "on" : option.after(name);
      if (value) into = switch_of(option, *value);
      return value.has_value();
    };
    if (option.name != "-mllvm") {
      return read("--cce-auto-sync", to_.device.auto_sync) || read("--cce-simd-vf-fusion", to_.device.vf_fusion) ||
             read("--cce-no-dcache-flush", to_.device.no_dcache_flush);
    }
    if (const auto flushes = CompilerOption{option.value, "", {}}.after("-cce-aicore-dcci-before-kernel-end")) {
      to_.device.no_dcache_flush = !switch_of(option, *flushes);
    } else if (!tables::is_among(option.value, tables::kVendorsTuning)) {
      refuse(option, "this option of the vendor's compiler is not modelled");
    }
    return true;
  }

  bool take_dependency_option(const CompilerOption& option) {
    CompilerArguments::Dependencies& to = to_.dependencies;
    if (option.name == "-MD" || option.name == "-MMD") {
      to.are_wanted = true;
    } else if (option.name == "-MP") {
      to.have_phony_targets = true;
    } else if (option.name == "-MF") {
      to.file = option.value;
    } else if (option.name == "-MT" || option.name == "-MQ") {
      to.targets.push_back(option.name == "-MQ" ? make_word(option.value) : option.value);
    } else {
      return false;
    }
    return true;
  }

  bool take_preprocessor_option(const CompilerOption& option) {
    const std::string& name = option.name;
    CompileOptions& to = to_.device;
    if (name == "-D" || name == "-U") {
      take_macro(option);
    } else if (name == "-include") {
      take_forced_include(option.value);
    } else if (name == "-I") {
      if (!is_in_toolkit(option.value)) to.includes.emplace_back(option.value);
    } else if (name == "-isystem" || name == "-iquote" || name == "-idirafter" || name == "-imacros") {
      const std::string path = std::filesystem::weakly_canonical(std::filesystem::absolute(option.value));
      if (!is_in_toolkit(path)) to.clang_options.push_back(name + path);
    } else {
      return false;
    }
    return true;
  }

  // The last word on a macro holds.
  void take_macro(const CompilerOption& option) {
    const std::string macro = option.value.substr(0, option.value.find_first_of("=("));
    if (is_for_host_only_ && !macro.starts_with('_')) {
      refuse(option, "host and device code are compiled together, so a macro cannot be for the host alone");
    }
    CompileOptions& to = to_.device;
    std::erase_if(to.defines,
                  [&](const std::string& given) { return given.substr(0, given.find_first_of("=(")) == macro; });
    std::erase(to.clang_options, "-U" + macro);
    if (option.name == "-D") {
      to.defines.push_back(option.value);
    } else {
      to.clang_options.push_back("-U" + macro);
    }
  }

  // One that is not in the working folder is looked for like any other header.
  void take_forced_include(const std::string& file) {
    if (std::filesystem::exists(file) && !is_in_toolkit(file)) {
      to_.device.forced_includes.emplace_back(file);
    } else if (!is_in_toolkit(file)) {
      to_.device.prelude += fmt::format("#include \"{}\"\n", file);
    }
  }

  void take_standard(const CompilerOption& option, const std::string& standard) {
    std::erase_if(to_.device.clang_options, [](const std::string& given) { return given.starts_with("-std="); });
    const size_t plus = standard.find("++");
    const std::string year = plus == std::string::npos ? "" : standard.substr(plus + 2);
    if (year == "17" || year == "1z" || year.starts_with('2')) {
      to_.device.clang_options.push_back("-std=" + standard);
    } else {
      to_.warnings.push_back(option.spelled() + ": Ascend C needs C++17, and is compiled as that");
    }
  }

  std::vector<std::string> words_;
  size_t next_ = 0;
  std::string language_;
  bool is_all_ascend_c_ = false;
  bool is_for_host_only_ = false;
  CompilerArguments to_;
};

}  // namespace

CompilerArguments read_compiler_arguments(const std::vector<std::string>& words) {
  CompilerArguments given = CompilerArgumentReader(words).read();
  given.words = words;
  return given;
}

// The architecture wins, and a part counts if it is of that.
const Chip& chip_to_compile_for(const CompilerArguments& given) {
  const Chip* usual = chip_of_environment();
  const Chip* chip = given.arch.empty() ? nullptr : &chip_named(given.arch);
  if (const Chip* part = given.soc.empty() ? nullptr : &chip_named(given.soc);
      part != nullptr && (chip == nullptr || chip->arch == part->arch)) {
    chip = part;
  }
  if (chip == nullptr) return usual != nullptr ? *usual : default_chip();
  if (usual != nullptr && usual->arch != chip->arch && !given.wants_editor_options) {
    spdlog::warn("compiling for {} as the build asks, and not for the {} of `ascsim env`", chip->name, usual->name);
  }
  return *chip;
}

CompileOptions options_for_ascend_c(const CompilerArguments& given) {
  if (!given.refused.empty()) throw InputError(fmt::format("{}", fmt::join(given.refused, "; ")));
  for (const std::string& warning : given.warnings) spdlog::warn("{}", warning);
  CompileOptions options = given.device;
  options.chip = &chip_to_compile_for(given);
  if (given.enables_simt && !options.chip->features.simt) {
    throw InputError(fmt::format("--enable-simt: {} has no SIMT", options.chip->name));
  }
  if (given.enables_simt) options.prelude.insert(0, kSimtPrelude);
  return options;
}

std::string make_word(const std::string& name) {
  std::string word = boost::replace_all_copy(name, "$", "$$");
  boost::replace_all(word, " ", "\\ ");
  return boost::replace_all_copy(word, "#", "\\#");
}

}  // namespace ascsim::tool
