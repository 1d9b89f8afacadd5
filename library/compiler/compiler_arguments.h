// The command line of `ascsim compiler` and of aclrtc, which is a C++ compiler's, with the vendor's additions.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "compile/clang.h"
#include "compile/options.h"

namespace ascsim::tool {

struct CompilerArguments {
  // From the first to stop to the last.
  enum class Goal : uint8_t { Dependencies, Preprocessed, Syntax, Objects, Archive, Linked };

  struct Input {
    enum class Kind : uint8_t { AscendC, HostSource, ForLinker };

    Kind kind;
    std::string word;        // a file, or an option whose place among the files matters
    std::string language{};  // of a host source, for `-x`
  };

  struct Dependencies {
    bool are_wanted = false;
    bool have_phony_targets = false;
    std::filesystem::path file{};
    std::vector<std::string> targets{};  // as make spells them
  };

  std::vector<std::string> words;  // as given
  Goal goal = Goal::Linked;
  std::vector<Input> inputs;
  std::filesystem::path output;
  // All options that are not the vendor's, for host sources and the link.
  Arguments host_options;
  std::vector<std::string> dropped;  // each with its reason

  // The rest is for Ascend C.
  CompileOptions device{.auto_sync = true};  // the vendor's default
  Arguments warning_options;
  std::string arch;
  std::string soc;
  bool enables_simt = false;
  Dependencies dependencies;
  std::filesystem::path launch_headers;  // a folder
  std::filesystem::path build_folder;    // whose compile_commands.json is to list the command
  std::vector<std::string> refused;      // each with its reason
  std::vector<std::string> warnings;

  bool wants_help = false;
  bool wants_version = false;
  bool wants_editor_options = false;
};

// These throw InputError.
CompilerArguments read_compiler_arguments(const std::vector<std::string>& words);
const Chip& chip_to_compile_for(const CompilerArguments& given);
// It refuses the options that cannot be honoured, and logs the warnings.
CompileOptions options_for_ascend_c(const CompilerArguments& given);

// A file name in a rule of make.
std::string make_word(const std::string& name);

}  // namespace ascsim::tool
