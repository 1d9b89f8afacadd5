// Counts how many races `--fix` fixes, and rechecks each patch with git, patch and plain runs.
// Usage: fix_census [PATTERN], to take only the cases whose name matches that regular expression.
// It works in the build tree, so run one at a time.
#include <algorithm>
#include <array>
#include <fstream>
#include <iostream>
#include <regex>
#include <set>

#include "tests/mutation/mutants.h"
#include "tests/regression/annotations.h"

namespace ascsim::test {
namespace {

namespace fs = std::filesystem;

// Model-labelled from the kernels' sources: their faults lie in an address or a count, not in a missing sync.
const std::set<std::string> kBeyondAnySync{
    "blocks_race_even_on_one_core",                          // two blocks write the same bytes with one statement
    "grouped_quant_max_ddaf689f44",                          // likewise
    "rms_norm_850838e1c5",                                   // likewise, even in the fixed revision
    "two_threads_store_different_values",                    // two threads do
    "sync_all_is_trusted_to_publish_the_stores_of_threads",  // the sync is there already
    "L101",                                                  // likewise
};

enum class Outcome : uint8_t { Fixed, PartlyFixed, NoPatch, BadPatch };
constexpr std::array kOutcomeNames{"fixed", "partly fixed", "no patch", "BAD PATCH"};

struct Race {
  std::string name;
  fs::path folder;      // holds the sources, and is where everything runs
  std::string command;  // `ascsim run` with the reference outputs
  bool can_be_fixed = true;
};

std::string shell_word(const std::string& word) {
  return '\'' + std::regex_replace(word, std::regex("'"), R"('\'')") + '\'';
}

class Census {
 public:
  void take(const std::string& group, const Race& race) {
    std::string remark;
    const Outcome outcome = outcome_of(race, remark);
    ++counts_[group + (race.can_be_fixed ? "" : ", beyond any sync")].at(static_cast<size_t>(outcome));
    std::cout << race.name << ": " << kOutcomeNames.at(static_cast<size_t>(outcome)) << remark << '\n' << std::flush;
  }

  CommandResult run(const fs::path& folder, const std::string& script) const {
    fs::remove(folder / "report.json");
    CommandResult result = workspace_.shell("cd " + shell_word(folder) + " && " + script);
    if (exists(folder / "report.json")) result.report = nlohmann::json::parse(std::ifstream(folder / "report.json"));
    return result;
  }

  int finish() const {
    int bad = 0;
    for (const auto& [group, counts] : counts_) {
      std::cout << group;
      for (size_t i = 0; i < counts.size(); ++i)
        std::cout << (i == 0 ? ": " : ", ") << counts.at(i) << ' ' << kOutcomeNames.at(i);
      std::cout << '\n';
      bad += counts.back();
    }
    return bad > 0 || counts_.empty() ? 1 : 0;
  }

 private:
  Outcome outcome_of(const Race& race, std::string& remark) const {
    const CommandResult fixing = run(race.folder, race.command + " --json report.json --fix >fix.patch");
    if (fixing.report.is_null()) throw std::runtime_error(race.name + ": " + fixing.err);
    const nlohmann::json& mending = fixing.report.at("mending");
    for (const auto& sync : mending.at("syncs"))
      remark += ", " + sync.at("sync").get<std::string>() + " at " + sync.at("line").dump();
    for (const auto& left : mending.at("unmended")) remark += "; " + left.at("reason").get<std::string>();
    if (fs::is_empty(race.folder / "fix.patch")) return Outcome::NoPatch;

    // Each tool must undo exactly what the other did. The ceiling keeps git from taking the folder for the project's.
    const std::string git = "GIT_CEILING_DIRECTORIES=\"$(dirname \"$PWD\")\" git apply";
    if (run(race.folder, git + " fix.patch && patch -sRf -F0 -p1 <fix.patch && patch -sf -F0 -p1 <fix.patch")
            .exit_code != 0) {
      return Outcome::BadPatch;
    }
    const Outcome outcome = recheck(race, fixing, remark);
    return run(race.folder, git + " -R fix.patch").exit_code == 0 ? outcome : Outcome::BadPatch;
  }

  Outcome recheck(const Race& race, const CommandResult& fixing, std::string& remark) const {
    const CommandResult patched = run(race.folder, race.command + " --json report.json");
    if (patched.report.is_null()) return Outcome::BadPatch;
    if (!patched.codes().empty()) {
      std::multiset<std::string> announced;
      for (const auto& left : fixing.report.at("mending").at("unmended"))
        announced.insert(left.at("code").get<std::string>());
      const std::vector<std::string> codes = patched.codes();
      return std::multiset(codes.begin(), codes.end()) == announced ? Outcome::PartlyFixed : Outcome::BadPatch;
    }
    for (const std::string schedule : {"program", "late", "random:1"}) {
      if ((schedule == "program" ? patched : run(race.folder, race.command + " --schedule " + schedule)).exit_code == 0)
        continue;
      remark += "; it fails under the schedule " + schedule;
      return Outcome::BadPatch;
    }
    return Outcome::Fixed;
  }

  Workspace workspace_;
  std::map<std::string, std::array<int, kOutcomeNames.size()>> counts_;
};

bool expects_race(const AnnotatedKernel& kernel, const std::string& chip) {
  const std::vector<Expectation> expected = kernel.expected("faulty", chip);
  return std::any_of(expected.begin(), expected.end(), [](const Expectation& one) {
    return one.verdict.find("-race") != std::string::npos || one.verdict.ends_with("DataCacheCleanAndInvalid");
  });
}

std::string command_of(const AnnotatedKernel& kernel, const std::string& revision, const std::string& chip) {
  std::string command = "\"$ascsim\" run " + shell_word(kernel.file.filename()) + " --chip " + chip;
  for (const std::string& word : kernel.flags(revision)) command += ' ' + shell_word(word);
  return command;
}

// The other kernels of the file are blanked, which halves the time of each compile.
std::string source_of(const AnnotatedKernel& kernel) {
  std::ifstream file(kernel.file);
  std::string text;
  bool is_blanked = false;
  for (std::string line; std::getline(file, line);) {
    const bool starts_other = line.starts_with("KERNEL(") && !line.starts_with("KERNEL(" + kernel.name + ')');
    text += is_blanked || starts_other ? "\n" : line + '\n';
    is_blanked = starts_other ? line.find('}') == std::string::npos : is_blanked && !line.starts_with('}');
  }
  return text;
}

// The reference is what the kernel's own fixed revision leaves in its three arguments.
void count_regression_kernel(Census& census, const AnnotatedKernel& kernel, const std::string& chip) {
  Race race{kernel.name + " on " + chip, fs::path(ASCSIM_MUTANTS) / (kernel.file.stem().string() + chip),
            command_of(kernel, "faulty", chip), !kBeyondAnySync.contains(kernel.name)};
  fs::create_directories(race.folder);
  fs::copy(kernel.file.parent_path() / "bench.h", race.folder, fs::copy_options::overwrite_existing);
  std::ofstream(race.folder / kernel.file.filename()) << source_of(kernel);
  if (race.can_be_fixed) {
    const CommandResult reference =
        census.run(race.folder, command_of(kernel, "fixed", chip) + " --save x=x.npy --save y=y.npy --save z=z.npy");
    if (reference.exit_code != 0) throw std::runtime_error(race.name + ": " + reference.out + reference.err);
    race.command += " --expect x=x.npy --expect y=y.npy --expect z=z.npy";
  }
  census.take("regression kernels", race);
}

void count_regression_kernels(Census& census, const std::regex& wanted) {
  for (const fs::path& file :
       std::set<fs::path>(fs::directory_iterator(ASCSIM_SOURCES "/tests/regression/kernels"), {})) {
    if (file.extension() != ".cpp") continue;
    for (const AnnotatedKernel& kernel : read_kernels(file)) {
      for (const std::string& chip : kernel.chips) {
        const bool is_wanted = std::regex_search(file.stem().string() + '/' + kernel.name + " on " + chip, wanted);
        if (is_wanted && expects_race(kernel, chip)) count_regression_kernel(census, kernel, chip);
      }
    }
  }
}

// Each mutant is taken on the first case that reports it. The reference is the case's expected output.
void count_mutants(Census& census, const fs::path& folder, const std::regex& wanted) {
  Mutants mutants(folder);
  std::map<size_t, std::string> due;
  for (size_t site = 0; site < mutants.sites().size(); ++site) {
    const std::string name = "mutant of " + folder.filename().string() + " without " + mutants.sites()[site].name();
    if (std::regex_search(name, wanted)) due[site] = name;
  }
  for (const fs::path& file : clean_cases_in(folder)) {
    if (due.empty()) return;
    const CommandResult intact = mutants.take_case(file);
    for (auto mutant = due.begin(); mutant != due.end();) {
      const bool is_reported = intact.err.find(announcement_of(mutant->first)) != std::string::npos &&
                               !mutants.run(mutant->first, "program").result.codes().empty();
      if (is_reported) census.take("mutants", {mutant->second, mutants.root(), mutants.command_without(mutant->first)});
      mutant = is_reported ? due.erase(mutant) : std::next(mutant);
    }
  }
}

}  // namespace
}  // namespace ascsim::test

int main(int argc, char** argv) try {
  using namespace ascsim::test;
  const std::regex wanted(argc > 1 ? argv[1] : "");
  Census census;
  count_regression_kernels(census, wanted);
  for (const std::string& name : operator_names()) count_mutants(census, ASCSIM_SOURCES "/kernels/" + name, wanted);
  return census.finish();
} catch (const std::exception& error) {
  std::cerr << "fix_census: " << error.what() << '\n';
  return 2;
}
