#include "tests/mutation/mutants.h"

#include <fstream>
#include <sstream>

namespace ascsim::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSwitch = "ASCSIM_DROPPED_SYNC";
constexpr const char* kSwitchHeader = ASCSIM_SOURCES "/tests/mutation/switch.h";
constexpr std::string_view kOutputLine = "ascsim: info: output ";

// The same path in every run, so that the compile cache serves it.
fs::path root_for(const fs::path& operator_folder) { return ASCSIM_MUTANTS / operator_folder.filename(); }

Sources sources_of(const fs::path& operator_folder) {
  Sources sources;
  for (const fs::path& folder : {operator_folder, operator_folder.parent_path() / "common"}) {
    for (const fs::path& file : fs::directory_iterator(folder)) {
      if (file.extension() != ".cpp" && file.extension() != ".h") continue;
      std::ostringstream text;
      text << std::ifstream(file).rdbuf();
      sources[folder.filename() / file.filename()] = text.str();
    }
  }
  return sources;
}

// ascsim looks for its kernels above its library.
void install(const fs::path& root, const fs::path& executable, const Sources& kernels) {
  const fs::path resources = root / "share/ascsim";
  fs::remove_all(root);
  fs::create_directories(resources);
  fs::create_hard_link(executable, root / "ascsim");
  fs::create_directory(root / "lib");
  fs::create_hard_link(executable.parent_path() / "lib/libascsim.so", root / "lib/libascsim.so");
  for (const fs::path& folder : fs::directory_iterator(executable.parent_path() / "share/ascsim")) {
    if (folder.filename() != "kernels") fs::create_symlink(folder, resources / folder.filename());
  }
  // Operators may include each other's headers.
  fs::copy(ASCSIM_SOURCES "/kernels", resources / "kernels", fs::copy_options::recursive);
  for (const auto& [name, text] : kernels) std::ofstream(resources / "kernels" / name) << text;
}

}  // namespace

std::vector<std::string> operator_names() {
  std::set<std::string> names;
  for (const fs::path& folder : fs::directory_iterator(ASCSIM_SOURCES "/kernels")) {
    if (exists(folder / "kernel.cpp")) names.insert(folder.filename());
  }
  return {names.begin(), names.end()};
}

std::set<fs::path> clean_cases_in(const fs::path& folder) {
  std::set<fs::path> cases;
  for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
    if (!file.string().ends_with("case.json")) continue;
    const auto json = nlohmann::json::parse(std::ifstream(file), nullptr, true, /*ignore_comments=*/true);
    if (json.value("findings", nlohmann::json::array()).empty()) cases.insert(file);
  }
  return cases;
}

Mutants::Mutants(const fs::path& operator_folder) : workspace_(root_for(operator_folder) / "ascsim") {
  Sources sources = sources_of(operator_folder);
  sites_ = add_switches(sources);
  install(root_for(operator_folder), Workspace().executable(), sources);
}

CommandResult Mutants::take_case(const fs::path& file) {
  case_ = file;
  outputs_.clear();
  CommandResult result = run(std::nullopt, "program").result;
  std::istringstream log(result.err);
  for (std::string line; std::getline(log, line);) {
    if (line.starts_with(kOutputLine)) outputs_.push_back(line.substr(kOutputLine.size()));
  }
  return result;
}

std::string Mutants::command_without(size_t dropped) const {
  return std::string(kSwitch) + '=' + std::to_string(dropped) + " ./ascsim run '" + case_.string() + "' --include '" +
         kSwitchHeader + '\'';
}

Mutants::Run Mutants::run(std::optional<size_t> dropped, const std::string& schedule, Workspace::Words words) const {
  words.insert(words.end(), {case_, "--verbose", "--schedule", schedule, "--include", kSwitchHeader});
  for (const std::string& output : outputs_) {
    fs::remove(workspace_.path() / output);
    words.insert(words.end(), {"--save", (output + '=').append(output)});
  }
  if (dropped) setenv(kSwitch, std::to_string(*dropped).c_str(), 1);
  Run run{workspace_.run(words), ""};
  unsetenv(kSwitch);
  for (const std::string& output : outputs_) run.outputs += workspace_.read(output);
  return run;
}

}  // namespace ascsim::test
