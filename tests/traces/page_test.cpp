// The HTML report in a real browser.
#include <gmock/gmock.h>
#include <unistd.h>

#include "report/resolve.h"
#include "tests/report/samples.h"
#include "traces/html_report.h"

namespace ascsim::tool {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

// For the probes. `answer` passes a value back; any error in the page's scripts becomes an answer too.
constexpr std::string_view kProbeTools = R"(<script>
const answers = [];
const answer = (value) => answers.push(String(value).replace(/\n/g, ' '));
const text = (selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent).join('|');
const isWithin = (inner, outer) => inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1;
const isInView = (element, pane) => [pane.getBoundingClientRect(), {top: 0, bottom: innerHeight}].every(
  (outer) => isWithin(element.getBoundingClientRect(), outer));
// How many pixels of the timeline have a colour, as 0xAABBGGRR.
const pixelsOf = (colour) => new Uint32Array(byId('canvas').getContext('2d').getImageData(
  0, 0, byId('canvas').width, byId('canvas').height).data.buffer).filter((pixel) => pixel === colour).length;
const [FIRST, SECOND] = [0xff0677d9, 0xff6e24d6];
window.onerror = (message) => answer(message);
</script>)";

class Page : public ::testing::Test {
 protected:
  void SetUp() override {
    if (folder.run("command -v chromium >/dev/null") != 0) GTEST_SKIP() << "chromium is not on the PATH";
  }

  // Each turn lasts 100 cycles: V waits 40 for MTE2, works 50 and has nothing to do for 10.
  void record(RunRecorder& recorder, uint64_t turns, CoreId cores = 1) {
    const SiteId site = source.site({{"f", "Add"}});
    const CoreKind kind{.memories = memories_of({{Space::UB, {1024}}})};
    recorder.on_timeline_begin({.kernel = "k", .cores = cores, .vector_kind = kind, .buffers = &buffers}, 1e9);
    for (Cycle at = 0; at < turns * 100; at += 100) {
      for (CoreId core = 0; core < cores; ++core) {
        const auto step = [&](Pipe pipe, const char* api, Cycle start, Cycle end) {
          const Issue issue{.core = core, .pipe = pipe, .sequence = at + end + start, .site = site, .api = api};
          return Span{issue, pipe, SpanKind::Work, 0, at, at + start, at + start, at + end, at + end, end - start};
        };
        Span wait = step(Pipe::V, "WaitFlag", 40, 40);
        wait.kind = SpanKind::Sync;
        wait.reached = at;
        wait.waited_for = WaitReason::Token;
        wait.sync = {SyncKind::Flag, Pipe::MTE2, Pipe::V, 0, true, false};
        wait.awaited = Signal{.core = core, .pipe = Pipe::MTE2, .raised_at = at + 40};
        for (const Span& span : {step(Pipe::MTE2, "DataCopy", 0, 40), wait, step(Pipe::V, "Add", 40, 90),
                                 step(Pipe::S, "GetValue", 90, 100)}) {
          recorder.on_span(span);
        }
      }
    }
    recorder.on_timeline_end({.cycles = turns * 100});
    report.launches = {{"k", cores, turns * 100}};
  }

  void add_race(CoreId core, Cycle at) {
    const hazard::Finding race = race_between(source.site({{"f", "Add"}}), source.site({{"f", "GetValue"}}), 1);
    FindingReport& finding = report.findings.emplace_back(resolve(race, source, buffers));
    finding.first.core = finding.second->core = core;
    finding.first.cycles = {at + 40, at + 90};
    finding.second->cycles = {at + 90, at + 100};
  }

  // Loads the page, runs `script` in it, and returns its answers.
  std::vector<std::string> probe(const RunRecorder& recorder, const std::string& script, int width = 1280) {
    std::ostringstream html;
    write_html(html, report, timeline_of(report, recorder, source, buffers));
    return probe(html.str(), script, width);
  }

  std::vector<std::string> probe(std::string page, const std::string& script, int width = 1280) {
    page.insert(page.find("<script"), kProbeTools);
    folder.write("page.html", page + "<script>" + script + R"(</script><script>
      document.documentElement.textContent = answers.map((each) => `\nanswer ${each}\n`).join('');</script>)");
    const std::string sandbox = geteuid() == 0 ? " --no-sandbox" : "";
    EXPECT_EQ(folder.run("chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync "
                         "--disable-background-networking --disable-component-update --user-data-dir=profile "
                         "--dump-dom page.html >dom 2>log --window-size=" +
                         std::to_string(width) + ",900" + sandbox),
              0)
        << folder.read("log");
    std::vector<std::string> answers;
    std::istringstream dom(folder.read("dom"));
    for (std::string line; std::getline(dom, line);) {
      if (line.starts_with("answer ")) answers.push_back(line.substr(7));
    }
    return answers;
  }

  ScratchFolder folder;
  TextSources source{"void f() {\n  pipe.InitBuffer(sum, 256);\n  Add(sum, x, x, 64);\n  sum.GetValue(3);\n}"};
  std::deque<BufferInfo> buffers{{}, {.bytes = {0x100, 0x200}, .site = source.site({{"f", "InitBuffer"}})}};
  RunReport report{.name = "k", .chip = "950"};
};

TEST_F(Page, ShowsACubeCoreAboveItsVectorCoresWithAnArrowBetweenThem) {
  const CoreKind cube{
      .is_cube = true, .pipes = set_of({Pipe::S, Pipe::M, Pipe::FIX}), .memories = memories_of({{Space::L0C, {4096}}})};
  buffers.push_back({.space = Space::L0C, .bytes = {0, 1024}});
  RunRecorder recorder;
  recorder.on_timeline_begin(
      {.kernel = "k", .blocks = 3, .cores = 3, .buffers = &buffers, .mix = kOneToTwo, .cube_kind = cube}, 1e9);
  recorder.on_span({{.core = 2, .pipe = Pipe::FIX, .block = 2, .api = "Fixpipe"},
                    Pipe::FIX,
                    SpanKind::Work,
                    0,
                    0,
                    0,
                    0,
                    50,
                    50,
                    50});
  Span wait{{.core = 1, .block = 1, .api = "CrossCoreWaitFlag"}, Pipe::S, SpanKind::Sync, 0, 0, 0, 80, 81, 81};
  wait.waited_for = WaitReason::Token;
  wait.sync = {.kind = SyncKind::CrossCore, .waits = true, .mode = 2};
  wait.awaited = Signal{.core = 2, .pipe = Pipe::FIX, .raised_at = 80};
  recorder.on_span(wait);
  recorder.on_timeline_end({.cycles = 100});
  report.launches = {{"k", 1, 100}};
  EXPECT_THAT(probe(recorder, R"(
    answer(data.launches[0].cores.map((core) => `${core.name}: ${core.rows.map((row) => row.pipe)}`).join('|'));
    answer(text('#breakdown .pipe-time:nth-child(3) b'));
    answer(text('#breakdown td'));
    answer(text('#layout .memory b'));
    const column = byId('canvas').getContext('2d').getImageData(0, rowTop(4, 1), byId('canvas').width, 1).data;
    answer(column.some((red, at) => at % 4 === 0 && red > column[at + 2] + 40));)"),
              ElementsAre("AIC 0: S,M,FIX|AIV 0: S,V,MTE2,MTE3|AIV 1: S,V,MTE2,MTE3", "AIC FIX|50.0%|50.0%",
                          "40.0%|AIV S|cross-core flag|CrossCoreWaitFlag", "UB|L0C", "true"));
}

TEST_F(Page, ShowsAChosenFindingAmongAHundredThousandSteps) {
  RunRecorder recorder;
  record(recorder, 1000, 25);
  add_race(0, 0);
  add_race(24, 50'000);
  const auto answers = probe(recorder, R"(
    answer(text('#verdict'));
    answer(text('#source .first.marked'));
    answer(text('#source .inserted .gutter'));
    answer(text('#layout tr.marked td'));
    answer(text('#breakdown .pipe-time:nth-child(2) .shares > span'));
    answer(byId('cut').hidden);

    document.querySelectorAll('.finding > button')[1].click();
    const canvas = byId('canvas');
    answer(canvas.ariaLabel);
    answer(text('#window'));
    answer([FIRST, SECOND].map((colour) => pixelsOf(colour) > 0));

    const box = canvas.getBoundingClientRect();
    canvas.dispatchEvent(new PointerEvent('pointermove', {clientX: box.left + (GUTTER + box.width) / 2,
      clientY: box.top + rowTop(24 * 4 + 1, 24) - byId('scroller').scrollTop + 5}));
    answer(text('#tooltip p'));
    byId('zoom-in').click();
    answer(text('#window'));
    byId('zoom-fit').click();
    answer(text('#window'));)");
  EXPECT_THAT(answers, ElementsAre("failed", HasSubstr("Add(sum, x, x, 64);"), "+|+", "sum|[0x100, 0x200)|256|k.cpp:2",
                                   "busy 50.0%|waiting: flag MTE2_V 40.0%|starved 10.0%", "true",
                                   AllOf(HasSubstr("Add, line 3 (core 24, cycles 50,040 to 50,090)"),
                                         HasSubstr("GetValue, line 4 (core 24, cycles 50,090 to 50,100)")),
                                   HasSubstr("49,980 to 50,160"), "true,true",
                                   HasSubstr("Add|block 0, cycles 50,040 to 50,090|k.cpp:3"),
                                   HasSubstr("50,025 to 50,115"), HasSubstr("0 to 100,000")));
}

TEST_F(Page, SaysWhereItCutALongRunAndStillTotalsAllOfIt) {
  RunRecorder recorder(40);
  record(recorder, 100);
  EXPECT_THAT(probe(recorder,
                    "answer(text('#verdict')); answer(byId('cut').hidden || text('#cut'));"
                    "answer(text('#breakdown .pipe-time:nth-child(2) b'))"),
              ElementsAre("passed", HasSubstr("from cycle 1,000 on, 360 steps"), "V|50.0%|40.0%|10.0%"));
}

TEST_F(Page, ShowsBothInstructionsAndTheHeadlineOfAnyFindingInANarrowWindow) {
  RunRecorder recorder;
  record(recorder, 100, 16);
  for (int i = 0; i < 12; ++i) add_race(0, 0);
  report.findings[1].second->core = 15;
  report.findings[2].second->cycles = {9990, 10'000};
  report.findings[2].first.cycles.reset();
  report.findings[2].first.sequence = 90 + 40;  // the first Add
  report.findings[3].first.cycles.reset();
  for (FindingReport& finding : report.findings) finding.notes.assign(8, {"a note that makes its entry long"});
  report.name = report.findings[4].message = std::string(200, 'x');
  report.outputs = report_with("y").outputs;
  report.mending = FixOutcome{.patch = '+' + report.name + '\n'};
  EXPECT_THAT(probe(recorder, R"(
    const entries = [...document.querySelectorAll('.finding > button')];
    for (const entry of [11, 0, 1, 2, 3, 4].map((i) => entries[i])) {
      entry.click();
      const lines = [...document.querySelectorAll('#source .marked:is(.first, .second)')];
      answer([isInView(entry, document.querySelector('.finding-pane')), isInView(byId('scroller'), document.body),
        lines.filter((line) => isInView(line, byId('source'))).length,
        // More than the edges of the band that crosses every core.
        [FIRST, SECOND].filter((colour) => pixelsOf(colour) > 500).length, text('#chosen .notice').slice(0, 34)]);
    }
    const isCut = (each) => each.clientWidth > 0 && each.scrollWidth > each.clientWidth + 1 && !each.closest('.ub');
    answer([...document.querySelectorAll('html, body *')].filter(isCut).map((each) => each.id || each.className));
    answer(document.querySelector('main').firstElementChild.id);)",
                    600),
              ElementsAre("true,true,2,2,", "true,true,2,2,", "true,true,2,2,", "true,true,2,2,",
                          "true,true,2,1,Add, line 3 is not on the timeline", "true,true,2,2,", "", "outputs"));
}

TEST_F(Page, PaintsWorkOverWaitsAndInProportion) {
  // Each step of V is in flight for `busy` cycles of 100, and the next waits for all but one.
  const auto painted_share = [&](Cycle busy, Cycle turns) {
    RunRecorder recorder;
    recorder.on_timeline_begin({.kernel = "k", .cores = 1}, 1e9);
    for (Cycle at = 100; at <= turns * 100; at += 100) {
      recorder.on_span({{.pipe = Pipe::V, .api = "A"},
                        Pipe::V,
                        SpanKind::Work,
                        0,
                        0,
                        at - 99,
                        at,
                        at + 1,
                        at + busy,
                        busy,
                        WaitReason::Drain});
    }
    recorder.on_timeline_end({.cycles = turns * 100 + 100});
    report.launches = {{"k", 1, turns * 100 + 100}};
    const auto answers = probe(recorder, R"(
      const canvas = byId('canvas');
      const row = canvas.getContext('2d').getImageData(GUTTER, rowTop(1, 0) + 2, canvas.width - GUTTER, WORK_HEIGHT).data;
      const isBlue = (red, i) => i % 4 === 0 && row[i + 2] > red + 60;
      answer(row.filter(isBlue).length / (row.length / 4));)");
    return std::stod(answers.at(0));
  };
  EXPECT_NEAR(painted_share(93, 5000), 0.93, 0.05);
  EXPECT_NEAR(painted_share(10, 5000), 0.10, 0.05);
  EXPECT_NEAR(painted_share(93, 40), 0.93, 0.05);
}

TEST_F(Page, NamesTheCallerOfAFunctionThatOnlyWaits) {
  source = TextSources("void Sync() { WaitFlag(); }\nvoid Step() {\n  Sync();\n  Add();\n}\nvoid k() { Step(); }");
  buffers.resize(1);
  const auto site = [&](std::vector<std::pair<std::string, std::string>> calls) {
    calls.emplace_back("k", "Step(); }");
    return source.site(calls);
  };
  RunRecorder recorder;
  recorder.on_timeline_begin({.kernel = "k", .cores = 1}, 1e9);
  const Issue wait{.pipe = Pipe::V, .site = site({{"Sync", "WaitFlag"}, {"Step", "Sync();"}}), .api = "WaitFlag"};
  recorder.on_span({wait, Pipe::V, SpanKind::Sync, 0, 0, 0, 40, 40, 40, 0, WaitReason::Token});
  const Issue add{.pipe = Pipe::V, .site = site({{"Step", "Add"}}), .api = "Add"};
  recorder.on_span({add, Pipe::V, SpanKind::Work, 0, 0, 40, 40, 90, 90, 50});
  recorder.on_timeline_end({.cycles = 100});
  report.launches = {{"k", 1, 100}};
  EXPECT_THAT(probe(recorder, "answer(text('#breakdown td:last-child')); answer(data.operations[1].place.line)"),
              ElementsAre("WaitFlag, k.cpp:3", "4"));
}

TEST_F(Page, ShowsThePatchAndItsCostOrWhyThereIsNone) {
  RunRecorder recorder;
  record(recorder, 1);
  add_race(0, 0);
  const std::string script = R"(answer(text('#patch-title')); answer(text('#patch-account'));
    answer(JSON.stringify(text('#patch-text'))); answer(byId('patch-copy').hidden);
    answer(text('#source .inserted:not(.unverified) .text, #source .removed .gutter'));)";
  EXPECT_THAT(probe(recorder, script), ElementsAre("No patch", HasSubstr("unverified"), R"("")", "true", ""));

  report.findings[0].fix = {.sync = "V_S", .exact = false, .edits = {{"k.cpp", 4, 4, {"{ new }"}}}, .verified = true};
  report.mending = {.patch = "-old\r\n+{ new }\r\n", .syncs = {{"V_S"}}, .cycles_before = 100, .cycles_after = 125};
  EXPECT_THAT(probe(recorder, script), ElementsAre("Verified patch", HasSubstr("+25 cycles (+25.0%)"),
                                                   R"("-old\r\n+{ new }\r\n")", "false", "4|{ new }"));

  report.findings[0].fix.reset();
  report.mending = {.unmended = {{Code::CoreRace, "k.cpp", 4, "no sync can order these"}}};
  report.unchecked = {"the golden script cannot run"};
  EXPECT_THAT(probe(recorder, script + "answer(text('#problems'))"),
              ElementsAre("No patch", HasSubstr("no sync can order these"), R"("")", "true", "",
                          "Not checked: the golden script cannot run"));
}

TEST_F(Page, ShowsASuiteWithEachFindingOnce) {
  const std::string text = "void f() {\n  Add(sum, x, x, 64);\n  sum.GetValue(3);\n}  // of the file\n";
  folder.write("k.cpp", text);
  source = TextSources(text, folder.path() / "k.cpp");
  buffers.resize(1);
  add_race(0, 0);
  const std::vector<RunReport> suite{{.name = "clean", .launches = {{"k"}}, .outputs = {{.name = "right"}}},
                                     {.name = "left out", .skipped = "no such dtype"},
                                     {.name = "one", .findings = report.findings},
                                     {.name = "slow", .stop = StopReport{Stop::Reason::Timeout, "took too long"}},
                                     {.name = "two", .findings = report.findings, .outputs = report_with("y").outputs}};
  std::ostringstream html;
  write_html(html, SuiteReport{suite});
  EXPECT_THAT(probe(html.str(), R"(
    for (const part of ['#verdict', '#figures div', '.case .name', '#cases', '.finding .in-cases p', '#source',
      '#output-list']) answer(text(part));
    answer(document.querySelectorAll('.finding').length);)"),
              ElementsAre("failed", "failed2|bad input0|no verdict1|skipped1|passed1", "one|two|slow|left out|clean",
                          AllOf(HasSubstr("no such dtype"), HasSubstr("took too long")), "one|two",
                          HasSubstr("of the file"), AllOf(HasSubstr("two: output y"), Not(HasSubstr("right"))), "1"));
}

TEST_F(Page, KeepsHostileTextAsText) {
  source = TextSources("InitBuffer(<img>, 1) // " + kHostile + "\nAdd <img src=x>", kHostile);
  buffers[1].site = source.site({{kHostile, "InitBuffer"}});
  RunRecorder recorder;
  record(recorder, 1);
  report = report_with(kHostile);
  report.mending = FixOutcome{.patch = kHostile};
  EXPECT_THAT(probe(recorder, R"(
    answer(document.images.length);
    answer(document.title.startsWith('failed'));
    answer(['#name', '.headline', '#source', '#problems', '#output-list', '#layout', '#patch-text'].every(
      (part) => text(part).includes('<img')));)"),
              ElementsAre("0", "true", "true"));
}

}  // namespace
}  // namespace ascsim::tool
