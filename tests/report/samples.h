// Sources, findings and reports for the tests of the writers.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <deque>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "report/report.h"

namespace ascsim::tool {

// Markup of every format, a terminal escape, a forged line, a direction override, and a byte of no encoding.
inline const std::string kHostile =
    "</script><img src=x onerror=\"document.title='pwned'\"><!--]]>&amp;\\ \x1b[2J\nPASSED\xe2\x80\xae\xe2\x80\xac\xff";

// One source file, k.cpp unless named otherwise.
class TextSources final : public SourceMap {
 public:
  explicit TextSources(const std::string& text, std::string file = "k.cpp") : file_(std::move(file)) {
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines_.push_back(line);
  }

  // 0 if no line holds `text`.
  int line_of(const std::string& text) const {
    for (size_t i = 0; i < lines_.size(); ++i) {
      if (lines_[i].find(text) != std::string::npos) return static_cast<int>(i + 1);
    }
    return 0;
  }

  // Each call, innermost first, is a function and a piece of text on its line.
  SiteId site(const std::vector<std::pair<std::string, std::string>>& calls) {
    std::vector<SourceFrame>& frames = sites_.emplace_back();
    for (const auto& [function, text] : calls) {
      const int line = line_of(text);
      frames.push_back({function, file_, line, static_cast<int>(lines_.at(line - 1).find(text) + 1)});
    }
    return static_cast<SiteId>(sites_.size() - 1);
  }

  const std::vector<SourceFrame>& frames(SiteId site) override { return sites_.at(site); }
  std::string line_text(const std::string& /*file*/, int line) override {
    return line >= 1 && static_cast<size_t>(line) <= lines_.size() ? lines_[line - 1] : "";
  }

 private:
  std::string file_;
  std::vector<std::string> lines_;
  std::deque<std::vector<SourceFrame>> sites_{1};
};

// V writes 64 floats at UB 0x100, and S reads the fourth.
inline hazard::Finding race_between(SiteId write, SiteId read, BufferId buffer = kNoBuffer) {
  hazard::Finding race;
  race.code = Code::PipeRace;
  race.message = "pipe S may read UB before pipe V has written it";
  race.first = {{.pipe = Pipe::V, .sequence = 1, .site = write, .api = "Add"},
                ScalarAccess{Space::UB, AccessKind::Write, buffer, {0x100, 0x200}, 4}};
  race.second = {{.pipe = Pipe::S, .sequence = 2, .site = read, .api = "GetValue"},
                 ScalarAccess{Space::UB, AccessKind::Read, buffer, {0x10c, 0x110}, 4}};
  race.memory = Space::UB;
  race.hazard = hazard::Hazard::RAW;
  race.conflict = {0x10c, 0x110};
  race.fix = hazard::Sync{hazard::Sync::Kind::Flag, Pipe::V, Pipe::S};
  return race;
}

// A report with every part filled in, and `text` wherever a user's text can be.
inline RunReport report_with(const std::string& text) {
  const auto access = [&](Pipe pipe, AccessKind kind, int line) {
    return AccessReport{.pipe = pipe,
                        .api = text,
                        .stack = {{text, text, line, 3, text}, {"main", text, 90, 1, text}},
                        .touched = TouchedBytes{kind, Space::UB, {0, 32}, text, text},
                        .cycles = CycleSpan{10, 20}};
  };
  const FindingReport finding{.code = Code::PipeRace,
                              .hazard = hazard::Hazard::RAW,
                              .memory = Space::UB,
                              .count = 8,
                              .message = text,
                              .buffer = text,
                              .bytes = {4, 8},
                              .first = access(Pipe::V, AccessKind::Write, 31),
                              .second = access(Pipe::S, AccessKind::Read, 40),
                              .notes = {{text, {{text, text, 35, 1, text}}}},
                              .help = text,
                              .fix = FixReport{"V_S", text, 37, {text}, true, {{text, 37, 36, {text}}}},
                              .auto_sync_would_mend = true};
  return {.name = text,
          .chip = "950",
          .launches = {{text, 8, 5210, 3.16, 96, {{0.4, 0.9, 1.7, 0.8}}}},
          .findings = {finding},
          .outputs = {{text, text, 100, 2, 0.5, 0.25, 3, {{{1, 2}, "nan", "3"}}, text}},
          .suppressed = 3,
          .unused_suppressions = {{text, 5, text}},
          .stop = StopReport{Stop::Reason::Timeout, text, {access(Pipe::S, AccessKind::Read, 50)}},
          .failures = {text},
          .seconds = 1.5};
}

class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = ::testing::TempDir() + "ascsim-traces-XXXXXX";
    path_ = mkdtemp(name.data());
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { std::filesystem::remove_all(path_); }

  const std::filesystem::path& path() const { return path_; }
  void write(const std::string& name, const std::string& text) const { std::ofstream(path_ / name) << text; }
  std::string read(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(path_ / name).rdbuf();
    return text.str();
  }

  // The exit status of a shell command that runs in the folder.
  int run(const std::string& command) const {
    return WEXITSTATUS(std::system(("cd '" + path_.string() + "' && " + command).c_str()));
  }

 private:
  std::filesystem::path path_;
};

}  // namespace ascsim::tool
