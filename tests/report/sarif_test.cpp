#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "report/ci_reports.h"
#include "tests/report/samples.h"

namespace ascsim::tool {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

json sarif_run(const std::vector<RunReport>& reports, const std::filesystem::path& folder = "/home/a b") {
  std::ostringstream out;
  write_sarif(out, reports, folder);
  return json::parse(out.str()).at("runs").at(0);
}

// A case with one race, between lines 31 and 40 of `file`.
RunReport racing_case(const std::string& name, const std::string& file = "k.cpp") {
  return {.name = name, .chip = "950", .launches = {{"k"}}, .findings = report_with(file).findings};
}

std::vector<std::string> each_of(const json& list, const std::string& pointer) {
  std::vector<std::string> values;
  for (const json& item : list) values.push_back(item.at(json::json_pointer(pointer)));
  return values;
}

TEST(Sarif, HasRulesRelatedLocationsAndFixes) {
  const json run = sarif_run({racing_case("a")}).flatten();
  const json expected = json::parse(R"({
    "/tool/driver/name": "ascsim",
    "/tool/driver/rules/0/id": "pipe-race",
    "/originalUriBaseIds/SRCROOT/uri": "file:///home/a%20b/",
    "/invocations/0/executionSuccessful": true,
    "/results/0/ruleIndex": 0,
    "/results/0/level": "error",
    "/results/0/locations/0/physicalLocation/region/startLine": 40,
    "/results/0/relatedLocations/0/physicalLocation/region/startLine": 31,
    "/results/0/relatedLocations/1/id": 2,
    "/results/0/stacks/0/frames/1/location/physicalLocation/region/startLine": 90,
    "/results/0/fixes/0/properties/verified": false,
    "/results/0/fixes/0/artifactChanges/0/replacements/0/deletedRegion/startLine": 37,
    "/results/0/fixes/0/artifactChanges/0/replacements/0/deletedRegion/endLine": 37,
    "/results/0/fixes/0/artifactChanges/0/replacements/0/deletedRegion/endColumn": 1,
    "/results/0/fixes/0/artifactChanges/0/replacements/0/insertedContent/text": "k.cpp\n"})");
  for (const auto& field : expected.items()) EXPECT_EQ(run.at(field.key()), field.value()) << field.key();
  EXPECT_THAT(run.at("/results/0/fixes/0/description/text"), HasSubstr("unverified"));
  EXPECT_TRUE(run.contains("/tool/driver/rules/0/shortDescription/text"));
  EXPECT_EQ(sarif_run({}).at("results"), json::array());
}

TEST(Sarif, EncodesUrisAndMessages) {
  const auto result = [](const std::string& text) { return sarif_run({racing_case("a", text)})["results"][0]; };
  const auto artifact = [&](const std::string& file) {
    return result(file)["locations"][0]["physicalLocation"]["artifactLocation"];
  };
  EXPECT_EQ(artifact("./核 1/c:#%.cpp"), json({{"uri", "%E6%A0%B8%201/c%3A%23%25.cpp"}, {"uriBaseId", "SRCROOT"}}));
  EXPECT_EQ(artifact("/home/a b/src/k.cpp")["uri"], "src/k.cpp");
  EXPECT_EQ(artifact("../a bc/k.cpp"), json({{"uri", "file:///home/a%20bc/k.cpp"}}));
  EXPECT_THAT(result("x[3] {0}")["message"]["text"], StartsWith("x[3] {{0}}\n"));
  EXPECT_THAT(result("[click](1)")["message"]["text"], StartsWith("\\[click\\](1)\n"));
  EXPECT_THAT(result(kHostile)["message"]["text"], StartsWith(kHostile.substr(0, kHostile.size() - 1) + "\ufffd"));
}

TEST(Sarif, CountsPathsFromTheTopOfTheRepository) {
  const ScratchFolder folder;
  std::filesystem::create_directory(folder.path() / ".git");
  const json run = sarif_run({racing_case("a", "../src/k.cpp")}, folder.path() / "build");
  EXPECT_THAT(each_of(run["results"], "/locations/0/physicalLocation/artifactLocation/uri"), ElementsAre("src/k.cpp"));
}

TEST(Sarif, HasOneResultForAPlaceAndHidesNoFindingThere) {
  std::vector<RunReport> suite{racing_case("a"), racing_case("b"), racing_case("expects it")};
  suite[1].findings[0].message = "the same race on other elements";
  FindingReport other = suite[1].findings[0];
  other.first.stack[0].line = 20;
  other.message = "a race with another line";
  suite[1].findings.push_back(other);
  suite[2].findings[0].expected = true;
  const json results = sarif_run(suite)["results"];
  ASSERT_EQ(results.size(), 1U);
  EXPECT_EQ(results[0]["properties"]["cases"], json({"a", "b"}));
  EXPECT_EQ(results[0]["occurrenceCount"], 3 * 8);
  EXPECT_THAT(results[0]["message"]["text"], AllOf(StartsWith("k.cpp"), HasSubstr("a race with another line")));
  EXPECT_THAT(sarif_run({suite[2]})["results"], IsEmpty());
}

TEST(Sarif, FingerprintsSurviveMovedLinesAndTellLikeLinesApart) {
  const auto fingerprints = [](int moved_by, const std::string& code, const std::string& folder) {
    RunReport report = racing_case("a");
    report.findings.push_back(report.findings[0]);
    for (const int i : {0, 1})
      report.findings[i].second->stack[0] = {"f", folder + "/k.cpp", 40 + i + moved_by, 1, code};
    return each_of(sarif_run({report}, folder)["results"], "/partialFingerprints/ascsimPlace~1v1");
  };
  const std::vector<std::string> before = fingerprints(0, "Add(z, x, y);", "/one");
  ASSERT_EQ(before.size(), 2U);
  EXPECT_NE(before[0], before[1]);
  EXPECT_EQ(fingerprints(70, "    Add(z,x,y);  // sums", "/another"), before);
  EXPECT_NE(fingerprints(0, "Mul(z, x, y);", "/one")[0], before[0]);
}

TEST(Sarif, MakesAResultOfEveryOtherFailure) {
  RunReport report{.name = "a", .program_exit = 7, .failures = {"too many cycles"}, .file = "a/case.json"};
  report.outputs = {{.name = "right"}, report_with("y").outputs[0]};
  report.findings = {{.code = Code::BadArgument, .message = "a refused copy"}};
  const json results = sarif_run({report})["results"];
  EXPECT_THAT(each_of(results, "/ruleId"),
              ElementsAre("bad-argument", "wrong-output", "unmet-expectation", "program-exit"));
  EXPECT_THAT(each_of(results, "/level"), ::testing::Each("error"));
  EXPECT_THAT(each_of(results, "/locations/0/physicalLocation/artifactLocation/uri"), ::testing::Each("a/case.json"));
  EXPECT_THAT(results[1]["message"]["text"], AllOf(HasSubstr("2 of 100"), HasSubstr("y[1, 2] is 3, expected nan")));
}

TEST(Sarif, NamesEachCauseOfNoVerdict) {
  const RunReport skipped{.name = "a", .skipped = "the cause"};
  for (const RunReport& report : {RunReport{.name = "a", .stop = StopReport{.message = "the cause"}},
                                  RunReport{.name = "a", .unchecked = {"the cause"}},
                                  RunReport{.name = "a", .input_error = "the cause"}, skipped}) {
    const json invocation = sarif_run({report})["invocations"][0];
    EXPECT_EQ(invocation["executionSuccessful"], false);
    EXPECT_THAT(each_of(invocation["toolExecutionNotifications"], "/message/text"),
                ElementsAre(HasSubstr("the cause")));
  }
  EXPECT_THAT(sarif_run({{.name = "idle"}})["invocations"][0].dump(),
              AllOf(HasSubstr("no launch"), HasSubstr("false")));
  EXPECT_EQ(sarif_run({skipped, racing_case("b")})["invocations"][0]["executionSuccessful"], true);
}

}  // namespace
}  // namespace ascsim::tool
