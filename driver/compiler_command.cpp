// `ascsim compiler`, which the toolkit calls `bisheng`. Ascend C goes through compile/, and the rest goes to clang.
#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <system_error>
#include <utility>

#include "base/input_error.h"
#include "base/input_file.h"
#include "base/output_file.h"
#include "base/process.h"
#include "base/stop_signals.h"
#include "compile/cache.h"
#include "compile/compiler.h"
#include "compile/entry_point.h"
#include "compile/plain_reading.h"
#include "compile/preprocessor.h"
#include "compile/resources.h"
#include "driver/commands.h"
#include "driver/compile_commands.h"
#include "library/compiler/compiler_arguments.h"
#include "report/report.h"

namespace ascsim::tool {
namespace {

constexpr std::string_view kCompilerHelp =
    R"(Compile and link Ascend C as the vendor's compiler does; also called `bisheng`
Usage: ascsim compiler [OPTION | FILE | @RESPONSE_FILE]...

.asc and .cce files are Ascend C, as is any source after `-x asc`. Other sources are plain host code.

    -o FILE                     The output (default: a.out, or SOURCE.o)
    -c, -dc                     Make objects; with -dc, others may call their device functions
    -shared, -lib               Make a shared or a static library
    --npu-arch=dav-2201         The chip, or with --npu-soc a part (default: $ASCSIM_CHIP, or 950)
    --enable-simt               Give every source the SIMT built-ins
    --cce-auto-sync=off         The device compiler will not insert its syncs (default: on)

It also takes clang's usual options, such as -D, -I, -isystem, -std, -O, -g, -W, -MD, -L, -l and -Wl.
One that it cannot honour is refused by name.
)";

void copy_output(const std::filesystem::path& from, const std::filesystem::path& to) {
  OutputFile file(to);
  file.stream() << open_input(from).rdbuf();
  file.commit();
}

void write_output(const std::filesystem::path& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

// clang has said what is wrong.
struct ClangFailed {};

void run_clang_aloud(const Arguments& arguments) {
  const ClangResult result = run_clang(arguments);
  std::cerr << result.diagnostics;
  if (!result.succeeded) throw ClangFailed{};
}

class CompilerRun {
  using Goal = CompilerArguments::Goal;
  using Input = CompilerArguments::Input;

 public:
  explicit CompilerRun(CompilerArguments given) : given_(std::move(given)) {}

  void run() {
    check_request();
    Arguments for_linker;
    for (const Input& input : given_.inputs) {
      if (input.kind == Input::Kind::ForLinker) {
        for_linker.push_back(input.word);
        continue;
      }
      for_linker.push_back(output_of(input, for_linker.size()));
      if (input.kind == Input::Kind::AscendC) {
        compile_device_source(input.word, for_linker.back());
      } else {
        compile_host_source(input, for_linker.back());
      }
    }
    if (given_.goal == Goal::Archive) archive(for_linker);
    if (given_.goal == Goal::Linked) link(for_linker);
  }

 private:
  size_t count_of(Input::Kind kind) const {
    return std::count_if(given_.inputs.begin(), given_.inputs.end(), [&](const Input& in) { return in.kind == kind; });
  }

  void check_request() {
    const size_t sources = count_of(Input::Kind::AscendC) + count_of(Input::Kind::HostSource);
    if (given_.goal < Goal::Archive && sources == 0) throw InputError("there is no source to compile");
    if (given_.goal < Goal::Archive && sources > 1 && !given_.output.empty()) {
      throw InputError("-o names one output, and each of the sources has its own");
    }
    for (const Input& input : given_.inputs) {
      if (std::error_code missing; std::filesystem::equivalent(input.word, given_.output, missing)) {
        throw InputError(fmt::format("{}: the output would overwrite this input", input.word));
      }
    }
    for (const std::string& dropped : given_.dropped) spdlog::warn("{}", dropped);
    if (count_of(Input::Kind::AscendC) != 0) given_.device = options_for_ascend_c(given_);
  }

  static std::filesystem::path object_named_after(const std::filesystem::path& source) {
    return source.filename().replace_extension(".o");
  }

  std::string output_of(const Input& source, size_t number) const {
    if (given_.goal < Goal::Syntax) return given_.output.empty() ? "-" : given_.output;
    if (given_.goal == Goal::Objects) return given_.output.empty() ? object_named_after(source.word) : given_.output;
    // An archive keeps the names of its members.
    const std::filesystem::path folder = cache_.scratch() / std::to_string(number);
    std::filesystem::create_directories(folder);
    return folder / object_named_after(source.word);
  }

  void compile_host_source(const Input& source, const std::string& output) const {
    Arguments arguments = given_.host_options;
    arguments.insert(arguments.end(), {"-Qunused-arguments", "-idirafter", toolkit_folder() / "include", "-x",
                                       source.language, source.word});
    if (source.language == "c++") arguments.insert(arguments.begin(), "-std=c++17");
    if (given_.goal >= Goal::Archive) arguments.emplace_back("-fPIC");
    arguments.insert(arguments.end(), {given_.goal < Goal::Syntax ? "-E" : "-c", "-o", output});
    run_clang_aloud(arguments);
  }

  void compile_device_source(const std::filesystem::path& source, const std::string& output) const {
    const CompileOptions& options = given_.device;
    if (given_.goal == Goal::Preprocessed) {
      Arguments arguments = preprocessing_arguments(options);
      arguments.insert(arguments.end(), {source, "-o", output});
      run_clang_aloud(arguments);
      return;
    }
    if (!given_.build_folder.empty()) record_compile_command(given_.build_folder, source, given_.words);
    const CompiledObject object = compile_object(source, options);
    if (object.dependencies.contains(std::filesystem::weakly_canonical(std::filesystem::absolute(output)))) {
      throw InputError(fmt::format("{}: the output would overwrite this header", output));
    }
    if (given_.goal == Goal::Dependencies || given_.dependencies.are_wanted) write_dependencies(source, object, output);
    if (given_.goal == Goal::Dependencies) return;
    const SourceWarnings warnings = warnings_of(source, options, given_.warning_options, cache_.scratch());
    std::cerr << warnings.text;
    if (warnings.has_errors) throw ClangFailed{};
    for (const LaunchStub& stub : object.stubs) write_launch_header(stub);
    copy_output(object.path, output);
  }

  // An unchanged header is left alone, so that what includes it is not compiled again.
  void write_launch_header(const LaunchStub& stub) const {
    const std::filesystem::path path = given_.launch_headers / (stub.name + ".h");
    if (std::filesystem::exists(path) && read_input(path, kMaxSourceBytes) == stub.header) return;
    write_scratch_file(path, stub.header);
  }

  // A new ascsim makes each object stale too.
  void write_dependencies(const std::filesystem::path& source, const CompiledObject& object,
                          const std::string& output) const {
    const CompilerArguments::Dependencies& wanted = given_.dependencies;
    const bool is_the_goal = given_.goal == Goal::Dependencies;
    std::filesystem::path target = is_the_goal || given_.output.empty() ? object_named_after(source) : given_.output;
    std::vector<std::string> files{make_word(library_path())};
    // CMake writes this file whenever it replaces compile_commands.json.
    if (!given_.build_folder.empty()) files.push_back(make_word(given_.build_folder / "CMakeFiles/ascsim-editor.rsp"));
    for (const std::string& file : object.dependencies) files.push_back(make_word(file));
    std::string rule =
        fmt::format("{}: {} \\\n  {}\n",
                    wanted.targets.empty() ? make_word(target) : fmt::to_string(fmt::join(wanted.targets, " ")),
                    make_word(source), fmt::join(files, " \\\n  "));
    if (wanted.have_phony_targets) rule += fmt::format("{}:\n", fmt::join(files, ":\n"));
    write_output(!wanted.file.empty() ? wanted.file
                 : is_the_goal        ? std::filesystem::path(output)
                                      : target.replace_extension(".d"),
                 rule);
  }

  void archive(const Arguments& inputs) const {
    const std::filesystem::path built = cache_.scratch() / "library.a";
    Arguments arguments{"qcs", built};
    std::copy_if(inputs.begin(), inputs.end(), std::back_inserter(arguments),
                 [](const std::string& word) { return !word.starts_with('-'); });
    try {
      if (wait_for(start_program({"ar", arguments})) != 0) throw ClangFailed{};
    } catch (const std::system_error& error) {
      throw InputError(fmt::format("cannot run ar: {}; install binutils", error.code().message()));
    }
    copy_output(built, given_.output.empty() ? "a.out" : given_.output);
  }

  // As with the vendor's compiler, the runtime is linked without being named.
  void link(const Arguments& inputs) const {
    Arguments arguments = given_.host_options;
    if (!inputs.empty()) {
      arguments.insert(arguments.end(), inputs.begin(), inputs.end());
      arguments.insert(arguments.end(), {"-Qunused-arguments", "-L", toolkit_folder() / "lib64"});
      for (std::string& argument : simulator_link_arguments()) arguments.push_back(std::move(argument));
    }
    if (!given_.output.empty()) arguments.insert(arguments.end(), {"-o", given_.output});
    run_clang_aloud(arguments);
  }

  CompilerArguments given_;
  Cache cache_;
};

// clangd takes the words after `--` for file names and drops them, and with them the options that only this compiler
// knows.
void print_editor_options(const Chip& chip) {
  for (const std::string& option : plain_reading_arguments(chip)) std::cout << std::quoted(option) << '\n';
  std::cout << "\"--\"\n";
}

}  // namespace

int run_compiler(const std::vector<std::string>& words) {
  catch_interrupts();
  CompilerArguments given = read_compiler_arguments(words);
  try {
    if (given.wants_help) {
      std::cout << kCompilerHelp;
    } else if (given.wants_version) {
      std::cout << "ascsim " ASCSIM_VERSION ", standing in for bisheng\n" << std::flush;
      run_clang_aloud({"--version"});
    } else if (given.wants_editor_options) {
      print_editor_options(chip_to_compile_for(given));
    } else {
      CompilerRun(std::move(given)).run();
    }
  } catch (const ClangFailed&) {
    return static_cast<int>(Verdict::BadInput);
  }
  return 0;
}

}  // namespace ascsim::tool
