// docs/commands.md lists, for each command, exactly the options that its --help does, in every spelling.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <map>
#include <regex>
#include <set>
#include <sstream>
#include <string>

#include "tests/support/command_line.h"

namespace ascsim::test {
namespace {

using SpellingsByCommand = std::map<std::string, std::set<std::string>>;

std::set<std::string> captures_of(const std::string& pattern, const std::string& text) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), std::sregex_token_iterator()};
}

SpellingsByCommand spellings_in_help() {
  const Workspace workspace;
  SpellingsByCommand spellings;
  for (const std::string& command : captures_of(R"(\n  ([a-z][\w-]*) )", workspace.ascsim({"--help"}).out)) {
    for (const std::string& names : captures_of(R"(\n  (-[\w,-]+))", workspace.ascsim({command, "--help"}).out)) {
      spellings[command].merge(captures_of("([^,]+)", names));
    }
  }
  return spellings;
}

// From the tables whose columns are Option, Commands and Meaning.
SpellingsByCommand spellings_in_reference() {
  const std::regex row(R"(\| (`-.*?) \| ([a-z, -]+) \| .*)");
  std::ifstream page(ASCSIM_DOCS "/commands.md");
  SpellingsByCommand spellings;
  for (std::string line; std::getline(page, line);) {
    std::smatch cells;
    if (!std::regex_match(line, cells, row)) continue;
    for (const std::string& command : captures_of("([^, ]+)", cells[2])) {
      spellings[command].merge(captures_of(R"(`(-[\w-]+))", cells[1]));
    }
  }
  return spellings;
}

TEST(TheOptionsReference, AgreesWithTheHelpOfEveryCommand) {
  const SpellingsByCommand in_help = spellings_in_help();
  SpellingsByCommand in_reference = spellings_in_reference();
  ASSERT_THAT(in_help, testing::Contains(testing::Pair("run", testing::Contains("--npu-soc"))));
  for (const auto& [command, spellings] : in_help) {
    EXPECT_THAT(in_reference[command], testing::ContainerEq(spellings)) << "docs/commands.md, for " << command;
  }
  EXPECT_EQ(in_reference.size(), in_help.size()) << "docs/commands.md names a command that does not exist";
}

TEST(TheOptionsReference, NamesEveryChipAndSoDoesTheHelp) {
  const Workspace workspace;
  // The refusal lists the simulator's own table.
  const std::string refusal = workspace.ascsim({"keys", "k.cpp", "--chip", "none"}).err;
  const std::set<std::string> lists = captures_of("the chips are (.*)", refusal);
  ASSERT_EQ(lists.size(), 1U) << refusal;
  const std::set<std::string> chips = captures_of(R"((\w+))", *lists.begin());

  std::stringstream page;
  page << std::ifstream(ASCSIM_DOCS "/commands.md").rdbuf();
  EXPECT_EQ(captures_of(R"(\n\| `(\d\w*)` \| \d+ \|)", page.str()), chips);
  const std::string help = workspace.ascsim({"keys", "--help"}).out;
  EXPECT_THAT(captures_of(R"(\b(\d\w*))", help), testing::IsSupersetOf(chips));
}

}  // namespace
}  // namespace ascsim::test
