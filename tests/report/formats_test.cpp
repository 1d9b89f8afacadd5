#include <gmock/gmock.h>

#include <algorithm>
#include <boost/property_tree/xml_parser.hpp>
#include <nlohmann/json.hpp>

#include "base/stored_text.h"
#include "base/text.h"
#include "report/ci_reports.h"
#include "report/json_report.h"
#include "report/text_report.h"
#include "tests/report/samples.h"

namespace ascsim::tool {
namespace {

using nlohmann::json;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

// kHostile with its last byte replaced.
const std::string kHostileUtf8 = kHostile.substr(0, kHostile.size() - 1) + "\xef\xbf\xbd";

std::string text(const RunReport& report, const TextOptions& options = {}) {
  std::ostringstream out;
  write_text(out, report, options);
  return out.str();
}

std::string json_text(const RunReport& report) {
  std::ostringstream out;
  write_json(out, report);
  return out.str();
}

RunReport read(const std::string& text) {
  std::istringstream in(text);
  return read_json(in);
}

bool has_control_characters(const std::string& text) {
  return std::any_of(text.begin(), text.end(), [](unsigned char c) { return c < ' ' && c != '\n'; });
}

TEST(Encoding, StoredFilesMayBeGbkOrUtf16) {
  EXPECT_EQ(stored_text("// 同步"), "// 同步");
  EXPECT_EQ(stored_text("// \xcd\xac\xb2\xbd"), "// 同步");
  EXPECT_EQ(stored_text("a \xff"), "a \xef\xbf\xbd");
  EXPECT_EQ(stored_table_text("\xff\xfe\x0c\x54\x65\x6b"), "同步");
  EXPECT_EQ(stored_table_text("\xfe\xff\x54\x0c\x6b\x65"), "同步");
}

TEST(Encoding, KeepsUtf8AndReplacesTheRest) {
  EXPECT_EQ(as_utf8("// 同步"), "// 同步");
  EXPECT_EQ(as_utf8("同步 \xcd"), "同步 \xef\xbf\xbd");
  EXPECT_EQ(printable("a\tb\x1b[0m\r\n\xc2\x9b\xe2\x80\xae\xe2\x80\xac"), "a\tb\\x1b[0m\\x0d\\x0a\\x9b\\u202e\\u202c");
}

TEST(Verdict, PutsBadInputBeforeFailureBeforeAStop) {
  RunReport report{.launches = {{"k"}},
                   .findings = {{.severity = Severity::Warning}, {.severity = Severity::Error, .expected = true}}};
  EXPECT_EQ(report.verdict(), Verdict::Passed);
  report.stop.emplace();
  EXPECT_EQ(report.verdict(), Verdict::NoVerdict);
  report.werror = true;
  EXPECT_EQ(report.verdict(), Verdict::Failed);
  report.input_error = "no such file";
  EXPECT_EQ(report.verdict(), Verdict::BadInput);
  EXPECT_EQ(RunReport{.program_exit = 3}.verdict(), Verdict::Failed);
  EXPECT_EQ((RunReport{.outputs = {{.mismatches = 1}}}.verdict()), Verdict::Failed);
}

TEST(Text, OfACleanRunGivesCyclesUtilisationAndTheVerdict) {
  const RunReport report{.chip = "910b", .auto_sync = true, .launches = {{"add", 8, 5210, 2, 96, {{0.2, 1, 1.5, 0}}}}};
  EXPECT_EQ(text(report),
            "add: 8 blocks, 96 instructions, 5,210 cycles, 2.00 us\n"
            "  busy: S 10.0%, V 50.0%, MTE2 75.0%, MTE3 0.0%\n"
            "PASSED: no findings (chip 910b, auto-sync on)\n");
  EXPECT_THAT(text(report, {.colour = true}), HasSubstr("\x1b[1;32mPASSED"));
}

TEST(Text, ShowsEveryPartOfAReport) {
  const std::string shown = text(report_with("x"));
  for (const char* part : {"in x, called from x:90", "auto-sync would fix this", "stopped[timeout]: x",
                           "x:50: note: core 0 was here", "2 of 100 elements wrong", "x[1, 2] is 3, expected nan",
                           "x:5: note: nothing to suppress", "FAILED: 1 error, 3 suppressed, 1 wrong output"}) {
    EXPECT_THAT(shown, HasSubstr(part));
  }
}

TEST(Text, NeutralisesHostileText) {
  const std::string shown = text(report_with(kHostile));
  EXPECT_FALSE(has_control_characters(shown));
  EXPECT_THAT(shown, Not(HasSubstr("\nPASSED")));
  EXPECT_THAT(shown, Not(HasSubstr("\xff")));
  EXPECT_THAT(shown, HasSubstr("\\x1b[2J"));
}

TEST(Text, StaysShortForThousandsOfLaunchesAndFindings) {
  RunReport report{.chip = "950"};
  report.launches.assign(5000, {"add", 2, 10, 1, 3});
  report.findings.assign(3000, {.severity = Severity::Warning, .message = "minor"});
  report.findings.push_back({.message = "the one error"});
  const std::string shown = text(report);
  EXPECT_LT(std::count(shown.begin(), shown.end(), '\n'), 60);
  EXPECT_THAT(shown, StartsWith("error[crash]: the one error"));
  EXPECT_THAT(shown, HasSubstr("2,981 more findings"));
  EXPECT_THAT(shown, HasSubstr("5,000 launches, in all 10,000 blocks, 15,000 instructions, 50,000 cycles"));
  EXPECT_THAT(shown, EndsWith("FAILED: 1 error, 3,000 warnings (chip 950, auto-sync off)\n"));
}

TEST(Json, HasEveryPromisedField) {
  const json promised = json::parse(R"({"format": 1, "chip": "950", "auto_sync": false, "program_exit": 0,
    "launches": [{"kernel": "k", "blocks": 8, "cycles": 5210, "time_us": 3.16, "instructions": 96,
      "pipes": {"S": {"busy_us": 0.4}, "V": {"busy_us": 0.9}, "MTE2": {"busy_us": 1.7}, "MTE3": {"busy_us": 0.8}}}],
    "findings": [{"code": "pipe-race", "severity": "error", "hazard": "RAW", "memory": "UB", "count": 8, "message": "k",
      "first": {"core": 0, "pipe": "V", "api": "k", "file": "k", "line": 31},
      "second": {"core": 0, "pipe": "S", "api": "k", "file": "k", "line": 40},
      "fix": {"sync": "V_S", "file": "k", "line": 37}}]})")
                            .flatten();
  const json written = json::parse(json_text(report_with("k"))).flatten();
  for (const auto& field : promised.items()) EXPECT_EQ(written.at(field.key()), field.value()) << field.key();
}

TEST(Json, LeavesOutWhatAFindingLacks) {
  const json finding = json::parse(json_text({.findings = {{}}})).at("findings").at(0);
  for (const char* key : {"second", "fix", "hazard", "memory"}) EXPECT_FALSE(finding.contains(key)) << key;
}

TEST(Json, IsReadBackWithNothingLost) {
  const RunReport report = report_with(kHostile);
  const RunReport copy = read(json_text(report));
  EXPECT_EQ(copy.name, kHostileUtf8);
  EXPECT_EQ(text(copy), text(report_with(kHostileUtf8)));
  EXPECT_EQ(json_text(copy), json_text(report));
}

TEST(Json, ThatIsNoReportIsRefusedWithTheCause) {
  const auto expect_refusal = [](const std::string& text, const char* cause) {
    EXPECT_THAT([&] { read(text); }, ThrowsMessage<std::runtime_error>(HasSubstr(cause)));
  };
  expect_refusal(json_text(report_with("k")).substr(0, 200), "parse error");
  expect_refusal(R"({"format": 2})", "its format is 2");
  expect_refusal(R"({"format": 1})", "no `findings`");
  expect_refusal(R"({"format": 1, "findings": [{"code": "new-race"}]})", "'new-race'");
}

TEST(Junit, HasACaseForEachReportAndEscapesIt) {
  const std::vector<RunReport> reports{{.name = "clean", .chip = "950", .launches = {{"k"}}, .seconds = 0.25},
                                       report_with(kHostile),
                                       {.name = "slow", .stop = StopReport{}},
                                       {.name = "broken", .input_error = "no such file\nsecond line"}};
  std::stringstream xml;
  write_junit(xml, reports);
  EXPECT_FALSE(has_control_characters(xml.str()));
  EXPECT_THAT(xml.str(), Not(HasSubstr("]]>")));

  boost::property_tree::ptree document;
  boost::property_tree::read_xml(xml, document);
  const auto& suite = document.get_child("testsuites.testsuite");
  EXPECT_EQ(suite.get<int>("<xmlattr>.tests"), 4);
  EXPECT_EQ(suite.get<int>("<xmlattr>.failures"), 1);
  EXPECT_EQ(suite.get<int>("<xmlattr>.errors"), 2);
  EXPECT_EQ(suite.get<double>("<xmlattr>.time"), 1.75);
  ASSERT_EQ(suite.count("testcase"), 4U);
  const auto test_case = [&](int index) { return std::next(suite.begin(), index + 1)->second; };
  EXPECT_EQ(test_case(0).count("failure") + test_case(0).count("error"), 0U);
  EXPECT_EQ(test_case(1).get<std::string>("<xmlattr>.name"), printable(kHostile));
  EXPECT_EQ(test_case(1).get<std::string>("failure"), text(reports[1]));
  EXPECT_EQ(test_case(2).get<std::string>("error.<xmlattr>.type"), "no-verdict");
  EXPECT_EQ(test_case(3).get<std::string>("error.<xmlattr>.message"), "no such file");
}

}  // namespace
}  // namespace ascsim::tool
