#include "report/resolve.h"

#include <gmock/gmock.h>

#include "report/buffer_names.h"
#include "report/finding_times.h"
#include "report/fix.h"
#include "report/text_report.h"
#include "tests/report/samples.h"

namespace ascsim::tool {
namespace {

using ::testing::ElementsAre;

// In each body, FIRST() and SECOND() race. `// fix` marks the line to insert before, or `// inexact` the line that
// has to be rearranged.
struct Placing {
  const char* name;
  const char* body;
};

constexpr Placing kPlacings[] = {
    {"Straight", "FIRST();\nother();\nSECOND();  // fix"},
    {"StatementOnSeveralLines", "FIRST();\nfloat sum = a +  // fix\n  b +\n  SECOND();"},
    {"Initialiser", "FIRST();\nParams p{  // fix\n  1,\n  SECOND()};"},
    {"NestedInitialiser", "FIRST();\nParams p = {  // fix\n  {1, 2},\n  {3,\n SECOND()}};"},
    {"AfterInitialiser", "FIRST();\nParams p{1,\n 2};\nSECOND();  // fix"},
    {"InsideItsBranch", "FIRST();\nif constexpr (kCast) {\n  SECOND();  // fix\n}"},
    {"BranchWithoutParentheses", "FIRST();\nif ASCEND_IS_AIV {\n  SECOND();  // fix\n}"},
    {"UnbracedIf", "FIRST();\nif (a)  // fix\n  SECOND();"},
    {"UnbracedElse", "FIRST();\nif (a) {  // fix\n  x();\n} else if (b)\n  y();\nelse\n  SECOND();"},
    {"ConditionOfElseIf", "FIRST();\nif (a) {  // fix\n  x();\n} else if (SECOND()) {\n  y();\n}"},
    {"Loop", "FIRST();\nfor (int i = 0; i < n; ++i) {  // fix\n  SECOND();\n}"},
    {"UnbracedLoops", "FIRST();\nwhile (a)  // fix\n  for (;;)\n    if (b) SECOND();"},
    {"DoLoop", "FIRST();\ndo {  // fix\n  SECOND();\n} while (a);"},
    {"AfterDoLoop", "FIRST();\ndo {\n  x();\n} while (a);\nSECOND();  // fix"},
    {"OutermostLoopWithoutFirst",
     "for (;;) {\n  FIRST();\n  for (;;) {  // fix\n    for (;;) {\n      if (a) {\n SECOND();\n}}}}"},
    {"NextTurnOfTheLoop", "for (;;) {\n  SECOND();  // fix\n  FIRST();\n}"},
    {"BeforeThePragma", "FIRST();\n#pragma unroll  // fix\nfor (;;) {\n  SECOND();\n}"},
    {"AfterALabel", "FIRST();\nswitch (a) {\n case Kind::A:\n  SECOND();  // fix\n}"},
    {"OnALabelsLine", "FIRST();\nswitch (a) {  // fix\n case 0: x();\n case 1: SECOND();\n}"},
    {"BracesInTextAndComments",
     "FIRST();\nputs(\"for (;;) { \\\" {\");\nc = '{'; n = 1'000;\n// for (;;) {\n/* while (a) {\n*/\n"
     "#define OPEN \\\n for (;;) {\ns = R\"x(for (;;) {\n)\")x\";\nSECOND();  // fix"},
    {"AfterALambda", "FIRST();\nauto f = [&] {\n  for (;;) {}\n};\nSECOND();  // fix"},
    {"BothOnOneLine", "FIRST(); SECOND();  // inexact"},
    {"UnbracedInALoopWithFirst", "for (;;)\n  if (a) FIRST();\n  else SECOND();  // inexact"},
};

class FixPlacement : public ::testing::TestWithParam<Placing> {};

TEST_P(FixPlacement, GoesBeforeTheMarkedLine) {
  TextSources source(
      std::string("namespace n {\ntemplate <class T>\nclass K {\n public:\nK() : a{1} {}\nvoid f() {\n") +
      GetParam().body + "\n}\n};\n}");
  const auto fix = fix_for(race_between(source.site({{"f", "FIRST"}}), source.site({{"f", "SECOND"}})), source);
  ASSERT_TRUE(fix);
  EXPECT_EQ(fix->line, source.line_of("// fix") + source.line_of("// inexact"));
  EXPECT_EQ(fix->exact, source.line_of("// inexact") == 0);
}

INSTANTIATE_TEST_SUITE_P(Shapes, FixPlacement, ::testing::ValuesIn(kPlacings),
                         [](const auto& info) { return info.param.name; });

constexpr const char* kHelpers = R"(using namespace AscendC;
void Fill() {
  Duplicate(sum, 0, 64);
}
void Peek() {
  sum.GetValue(3);
}
void Compute() {
	Fill();  // in Compute
	Peek();  // in Compute
  Both(Fill, Peek);
}
void kernel() {
  TPipe pipe;
  for (;;) {
    Compute();  // in kernel
  }
})";

TEST(Fix, LandsInTheInnermostSharedCaller) {
  TextSources source(kHelpers);
  const SiteId fill = source.site({{"Fill", "Duplicate"}, {"Compute", "Fill();"}, {"kernel", "Compute();"}});
  const SiteId peek = source.site({{"Peek", "GetValue"}, {"Compute", "Peek();"}, {"kernel", "Compute();"}});
  const FixReport fix = fix_for(race_between(fill, peek), source).value();
  EXPECT_EQ(fix.sync, "V_S");
  EXPECT_EQ(fix.line, 10);
  EXPECT_THAT(fix.code,
              ElementsAre("\t{", "\t  const auto eventId = GetTPipePtr()->FetchEventID(HardEvent::V_S);",
                          "\t  SetFlag<HardEvent::V_S>(eventId);", "\t  WaitFlag<HardEvent::V_S>(eventId);", "\t}"));
}

TEST(Fix, GoesFurtherInWhereOneStatementLeadsToBoth) {
  TextSources source(kHelpers);
  const SiteId fill = source.site({{"Fill", "Duplicate"}, {"Compute", "Fill, "}});
  const SiteId peek = source.site({{"Peek", "GetValue"}, {"Compute", "Peek);"}});
  const FixReport fix = fix_for(race_between(fill, peek), source).value();
  EXPECT_EQ(fix.line, 6);
  EXPECT_TRUE(fix.exact);
}

TEST(Fix, OfACallWithItselfStaysInTheLoop) {
  TextSources source("void f() {\n  for (;;) {\n    Add(x);\n  }\n  for (;;) Mul(x);\n}");
  const auto barrier_at = [&](const char* call) {
    hazard::Finding race = race_between(source.site({{"f", call}}), source.site({{"f", call}}));
    race.fix = hazard::Sync{hazard::Sync::Kind::Barrier, Pipe::V, Pipe::V};
    return fix_for(race, source).value();
  };
  EXPECT_EQ(barrier_at("Add").line, 3);
  EXPECT_TRUE(barrier_at("Add").exact);
  EXPECT_THAT(barrier_at("Add").code, ElementsAre("    AscendC::PipeBarrier<PIPE_V>();"));
  EXPECT_FALSE(barrier_at("Mul").exact);
}

TEST(Fix, PutsSyncAllWhereEveryCoreReachesIt) {
  TextSources source("void f() {\n  if (block == 1) {\n    put();\n  }\n  if (block == 0) {\n    get();\n  }\n}");
  hazard::Finding race = race_between(source.site({{"f", "get"}}), source.site({{"f", "put"}}));
  race.fix = hazard::Sync{hazard::Sync::Kind::SyncAll};
  EXPECT_EQ(fix_for(race, source)->line, 5);
}

TEST(BufferName, IsTheVariableThatTheSourceDeclares) {
  TextSources source(R"(pipe.InitBuffer(inQueue, 2, n);
pipe_->InitBuffer(  // the sums, per row
    this->sums[Row(1, 2)], n);
p.InitBuffer(a, 1); q.InitBuffer(b, 2);
LocalTensor<float> tile = ub.Alloc<float>(64);
LocalTensor<half> fixed(TPosition::VECIN, 0, 64);
Use(ub.Alloc<int>(8));)");
  const auto name_at = [&](const char* text, uint32_t slot = 0, uint32_t slots = 1) {
    return buffer_name({.bytes = {0, 32}, .site = source.site({{"f", text}}), .slot = slot, .slots = slots}, source);
  };
  EXPECT_EQ(name_at("InitBuffer(inQueue", 1, 2), "inQueue#1");
  EXPECT_EQ(name_at("InitBuffer(  //"), "sums[Row(1,2)]");
  EXPECT_EQ(name_at("InitBuffer(a"), "a");
  EXPECT_EQ(name_at("InitBuffer(b"), "b");
  EXPECT_EQ(name_at("Alloc<float>"), "tile");
  EXPECT_EQ(name_at("fixed"), "fixed");
  EXPECT_EQ(name_at("Alloc<int>"), "");
}

TEST(ElementNames, AreGivenOnlyForWholeElementsOfTheBuffer) {
  const BufferInfo buffer{.bytes = {64, 128}};
  EXPECT_EQ(element_names("x", buffer, {72, 76}, 4), "x[2]");
  EXPECT_EQ(element_names("x", buffer, {64, 128}, 2), "x[0..31]");
  EXPECT_EQ(element_names("x", buffer, {66, 70}, 4), "");
  EXPECT_EQ(element_names("x", buffer, {124, 132}, 4), "");
}

Span span_of(const Issue& issue, Cycle start, Cycle done) {
  return {
      .issue = issue, .pipe = issue.pipe, .last_sequence = issue.sequence, .start = start, .end = done, .done = done};
}

TEST(Resolve, GivesTheWholeDiagnostic) {
  TextSources source("void f() {\n  pipe.InitBuffer(sum, 256);\n  Add(sum, x, x, 64);\n  got = sum.GetValue(3);\n}");
  const std::deque<BufferInfo> buffers{{}, {.bytes = {0x100, 0x200}, .site = source.site({{"f", "InitBuffer"}})}};
  hazard::Finding race = race_between(source.site({{"f", "Add"}}), source.site({{"f", "GetValue"}}), 1);
  race.count = 8;
  FindingTimes times;
  times.on_timeline_begin({}, 1e9);
  times.on_span(span_of(race.first.issue, 2, 21));
  times.on_finding(race);
  times.on_span(span_of(race.second->issue, 4, 5));

  EXPECT_EQ(text_of(resolve(race, source, buffers, &times)),
            R"(k.cpp:4: error[pipe-race]: pipe S may read `sum[3]` before pipe V has written it
    4 |   got = sum.GetValue(3);
      |   S reads UB [0x10c, 0x110) of `sum` on core 0 at cycle 4 (GetValue)
k.cpp:3: note: V writes `sum[0..63]` here
    3 |   Add(sum, x, x, 64);
      |   V writes UB [0x100, 0x200) of `sum` on core 0 during cycles 2 to 21 (Add)
note: the read came 17 cycles early in this run; lucky timing would be reported too
note: this happened 8 times
help: make S wait for V by inserting this before line 4 (unverified; `--fix` finds and verifies a patch)
    + |   AscendC::SetFlag<AscendC::HardEvent::V_S>(EVENT_ID0);
    + |   AscendC::WaitFlag<AscendC::HardEvent::V_S>(EVENT_ID0);
help: `ascsim explain pipe-race` shows a faulty and a repaired kernel
)");
}

TEST(FindingTimes, ForgetsOldStepsAndKeepsLaunchesApart) {
  hazard::Finding race = race_between(kNoSite, kNoSite);
  FindingTimes times;
  times.on_timeline_begin({}, 1e9);
  for (uint64_t step = 1; step <= FindingTimes::kRecentSpans + 1; ++step) {
    times.on_span(span_of({.pipe = Pipe::V, .sequence = step}, step, step + 1));
  }
  times.on_finding(race);
  times.on_timeline_begin({}, 1e9);
  times.on_span(span_of(race.first.issue, 7, 9));
  EXPECT_FALSE(times.cycles_of(0, race.first.issue));

  race.launch = 1;
  times.on_finding(race);
  Span scalar_run = span_of({.sequence = 1}, 100, 140);
  scalar_run.last_sequence = 4;
  times.on_span(scalar_run);
  EXPECT_EQ(times.cycles_of(1, race.first.issue).value().end, 9U);
  EXPECT_EQ(times.cycles_of(1, race.second->issue).value().begin, 110U);
}

}  // namespace
}  // namespace ascsim::tool
