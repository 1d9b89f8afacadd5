// The unverified help must not offer code that hangs or does not compile.
#include <gmock/gmock.h>

#include "report/fix.h"
#include "report/wording.h"
#include "tests/report/samples.h"

namespace ascsim::tool {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// One core's put() races with another's get(). `// fix` marks the line to insert before, if there is a safe one.
struct Meeting {
  const char* name;
  const char* body;
  const char* caller = "f();";
};

constexpr Meeting kMeetings[] = {
    {"TwoArms", "if (id == 0) {\n  put();\n} else {\n  get();\n}"},
    {"TwoBareArms", "if (id == 0) put();\nelse get();"},
    {"OneArm", "if (id < 2) {\n  put();\n  get();\n}"},
    {"CasesOfASwitch", "switch (id) {\n case 0:\n  put();\n  break;\n default:\n  get();\n}"},
    {"AfterSomeHaveLeft", "if (id >= used) return;\nput();\nget();"},
    {"BeforeSomeLeave", "put();\nif (id != 0) return;  // fix\nget();"},
    {"BeforeSomeSkipARound", "for (;;) {\n  put();\n  if (id != 0) continue;  // fix\n  get();\n}"},
    {"AfterALoopThatSomeBreak", "put();\nfor (;;) {\n  if (id) break;\n}\nget();  // fix"},
    {"LoopOverOwnTiles", "for (int i = GetBlockIdx(); i < n; i += 8) {\n  put();\n  get();\n}"},
    {"CalledBySome", "put();\nget();", "if (id < 2) {\n  f();\n}"},
    {"CalledForATilingKey", "put();\nget();  // fix", "if (TILING_KEY_IS(1)) {\n  f();\n}"},
    {"UnderAConstant", "if constexpr (kShares) {\n  put();\n  get();  // fix\n}"},
};

class SyncAllHelp : public ::testing::TestWithParam<Meeting> {};

TEST_P(SyncAllHelp, GoesWhereEveryCoreComesOrNowhere) {
  TextSources source(std::string("void f(int id) {\n") + GetParam().body + "\n}\nvoid k() {\n" + GetParam().caller +
                     "\n}");
  hazard::Finding race =
      race_between(source.site({{"f", "put"}, {"k", "f();"}}), source.site({{"f", "get"}, {"k", "f();"}}));
  race.fix = hazard::Sync{hazard::Sync::Kind::SyncAll};
  const FixReport fix = fix_for(race, source).value();
  EXPECT_EQ(fix.sync, "SyncAll");
  EXPECT_EQ(fix.line, source.line_of("// fix"));
  if (fix.line != 0) return;
  EXPECT_THAT(fix.code, IsEmpty());
  EXPECT_THAT(fix.edits, IsEmpty());
  EXPECT_THAT(advice_of({.fix = fix}), HasSubstr("that every core reaches"));
}

INSTANTIATE_TEST_SUITE_P(Shapes, SyncAllHelp, ::testing::ValuesIn(kMeetings),
                         [](const auto& info) { return info.param.name; });

FindingReport help_for(const std::string& body) {
  TextSources source("using namespace AscendC;\nvoid f() {\n" + body + "\n}");
  return {.first = {.stack = {{.file = "k.cpp"}}},
          .fix = fix_for(race_between(source.site({{"f", "Add"}}), source.site({{"f", "GetValue"}})), source)};
}

TEST(Help, BringsTheBracesThatABodyLacks) {
  const FindingReport finding = help_for("  for (;;)\n    if (a) Add();\n    else GetValue();");
  EXPECT_FALSE(finding.fix->exact);
  EXPECT_THAT(advice_of(finding), HasSubstr("unverified"));
  EXPECT_THAT(lines_of_fix(finding),
              ElementsAre("in place of line 5:", "+    else {", "+      SetFlag<HardEvent::V_S>(EVENT_ID0);",
                          "+      WaitFlag<HardEvent::V_S>(EVENT_ID0);", "+      GetValue();", "+    }"));
}

TEST(Help, EditsNothingWhereOneStatementMakesBothAccesses) {
  EXPECT_THAT(help_for("  Add(), GetValue();").fix->edits, IsEmpty());
}

TEST(Help, TakesAnIdThatTheKernelDoesNotHold) {
  EXPECT_THAT(help_for("SetFlag<HardEvent::V_S>(EVENT_ID0);\nAdd();\nGetValue();").fix->code,
              ElementsAre(HasSubstr("EVENT_ID1"), HasSubstr("EVENT_ID1")));
}

TEST(Help, GoesBeforeABranchWhoseBodyThePreprocessorChooses) {
  EXPECT_EQ(help_for("Add();\nif (a)\n#ifdef A\n  x();\n#else\n  GetValue();\n#endif").fix->line, 4);
}

TEST(Help, NamesNoLineWhereLinesAreRenumbered) { EXPECT_EQ(help_for("Add();\n#line 2\nGetValue();").fix->line, 0); }

}  // namespace
}  // namespace ascsim::tool
