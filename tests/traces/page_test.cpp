// The HTML report in a real browser.
#include <gmock/gmock.h>
#include <unistd.h>

#include "tests/traces/samples.h"
#include "traces/html_report.h"
#include "traces/resolve.h"

namespace ascsim::traces {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

// For the probes. `answer` passes a value back; any error in the page's scripts becomes an answer too.
constexpr std::string_view kProbeTools = R"(<script>
const answers = [];
const answer = (value) => answers.push(String(value).replace(/\n/g, ' '));
const text = (selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent).join('|');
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
    recorder.on_timeline_begin({.kernel = "k", .cores = cores, .ub_bytes = 1024, .buffers = &buffers}, 1e9);
    for (Cycle at = 0; at < turns * 100; at += 100) {
      for (CoreId core = 0; core < cores; ++core) {
        const auto step = [&](Pipe pipe, const char* api, Cycle start, Cycle end) {
          const Issue issue{.core = core, .pipe = pipe, .site = site, .api = api};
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
  std::vector<std::string> probe(const RunRecorder& recorder, const std::string& script) {
    std::ostringstream html;
    write_html(html, report, recorder, source, buffers);
    std::string page = html.str();
    page.insert(page.find("<script"), kProbeTools);
    folder.write("page.html", page + "<script>" + script + R"(</script><script>
      document.documentElement.textContent = answers.map((each) => `\nanswer ${each}\n`).join('');</script>)");
    const std::string sandbox = geteuid() == 0 ? " --no-sandbox" : "";
    EXPECT_EQ(folder.run("chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync "
                         "--disable-background-networking --disable-component-update --user-data-dir=profile "
                         "--window-size=1280,900 --dump-dom page.html >dom 2>log" +
                         sandbox),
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
    const pixels = new Uint32Array(canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.buffer);
    answer([0xff0677d9, 0xff6e24d6].map((abgr) => pixels.includes(abgr)));  // the parties' colours

    const box = canvas.getBoundingClientRect();
    canvas.dispatchEvent(new PointerEvent('pointermove', {clientX: box.left + (GUTTER + box.width) / 2,
      clientY: box.top + laneTop(24 * 4 + 1) - byId('scroller').scrollTop + 5}));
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

TEST_F(Page, KeepsHostileTextAsText) {
  source = TextSources("InitBuffer(<img>, 1) // " + kHostile + "\nAdd <img src=x>", kHostile);
  buffers[1].site = source.site({{kHostile, "InitBuffer"}});
  RunRecorder recorder;
  record(recorder, 1);
  report = report_with(kHostile);
  EXPECT_THAT(probe(recorder, R"(
    answer(document.images.length);
    answer(document.title.startsWith('failed'));
    answer(['#name', '.headline', '#source', '#problems', '#output-list', '#layout'].every(
      (part) => text(part).includes('<img')));)"),
              ElementsAre("0", "true", "true"));
}

}  // namespace
}  // namespace ascsim::traces
