// `ascsim aclnn`
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "base/input_error.h"
#include "base/stop_signals.h"
#include "base/text.h"
#include "compile/cache.h"
#include "compile/checkout/build_files.h"
#include "driver/commands.h"
#include "operators/aclnn/aclnn_library.h"
#include "operators/aclnn/examples.h"
#include "operators/cases/operator_rows.h"
#include "run/session/prepare.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

fs::path existing_path(const fs::path& path) {
  if (std::error_code missing; !fs::exists(path, missing)) throw InputError(path.string() + ": no such file or folder");
  return fs::canonical(path);
}

OperatorFolder folder_with_aclnn(const fs::path& path) {
  if (!fs::is_directory(path / "op_host") && !fs::is_directory(path / "op_api")) {
    throw InputError(path.string() + " is no operator's folder: it has neither op_host nor op_api");
  }
  return operator_folder_at(path);
}

OperatorFolder folder_of_example(const fs::path& example) {
  fs::path examples = example;
  while (examples.has_relative_path() && examples.filename() != "examples") examples = examples.parent_path();
  if (!examples.has_relative_path()) throw InputError(example.string() + " is not in an operator's `examples`");
  return folder_with_aclnn(examples.parent_path());
}

const Chip& chip_of_examples(const OperatorFolder& folder, const Chip* chosen) {
  const std::vector<const Chip*> chips = chips_of(folder.path);
  return chosen != nullptr || chips.empty() ? chip_for(folder, chosen) : *chips.front();
}

// An example that cannot be built does not keep the others from running.
Verdict check_example(const AclnnCommand& command, const fs::path& source, const OperatorFolder& folder,
                      const Chip& chip) {
  const auto stop = [](Verdict verdict, const char* message) {
    fmt::print(stderr, "ascsim: error: {}\n", with_relative_paths(message));
    return verdict;
  };
  const Cache scratch;
  try {
    const fs::path output = command.output.empty() ? scratch.scratch() : command.output / source.stem();
    ExecCommand exec;
    exec.words = {build_example(source, folder, chip, command.host, output)};
    exec.settings.device.chip = &chip;
    return static_cast<Verdict>(execute(exec));
  } catch (const UnsupportedSource& error) {
    return stop(Verdict::NoVerdict, error.what());
  } catch (const InputError& error) {
    return stop(Verdict::BadInput, error.what());
  }
}

int check_examples(const AclnnCommand& command, const Chip* chosen) {
  Verdict worst = Verdict::Passed;
  for (const fs::path& given : command.paths) {
    const fs::path path = existing_path(given);
    const bool is_folder = fs::is_directory(path);
    const OperatorFolder folder = is_folder ? folder_with_aclnn(path) : folder_of_example(path);
    const Chip& chip = chip_of_examples(folder, chosen);
    const std::vector<fs::path> examples = is_folder ? examples_of(folder, chip) : std::vector{path};
    if (examples.empty()) throw InputError(fmt::format("{} has no examples/test_aclnn_*.cpp", given.string()));
    for (const fs::path& example : examples) {
      if (was_interrupted()) throw InputError("interrupted");
      fmt::print("{}, on {}\n", with_relative_paths(example.string()), chip.name);
      std::fflush(stdout);
      worst = worse_of(worst, check_example(command, example, folder, chip));
    }
  }
  return static_cast<int>(worst);
}

}  // namespace

int execute(const AclnnCommand& command) {
  catch_interrupts();
  const Chip* chosen = command.chip != nullptr ? command.chip : chip_of_environment();
  if (command.runs_examples) return check_examples(command, chosen);
  if (command.output.empty()) throw InputError("expected -o FOLDER or --examples; see `ascsim aclnn --help`");
  const Chip& chip = chosen != nullptr ? *chosen : default_chip();
  std::vector<fs::path> paths;
  for (const fs::path& given : command.paths) add_once(paths, {existing_path(given)});
  if (command.writes_sources) {
    write_aclnn_sources(project_of(paths), chip, command.host, command.output);
    return 0;
  }
  std::vector<OperatorFolder> folders(paths.size());
  std::transform(paths.begin(), paths.end(), folders.begin(), folder_with_aclnn);
  build_aclnn_library(folders, chip, command.host, command.output);
  return 0;
}

}  // namespace ascsim::tool
