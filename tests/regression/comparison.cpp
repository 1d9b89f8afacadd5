#include "tests/regression/comparison.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace ascsim::test {
namespace {

using nlohmann::json;

std::string verdict_of(const json& finding) {
  std::string verdict = finding.at("severity").get<std::string>() + ' ' + finding.at("code").get<std::string>();
  if (finding.contains("hazard")) verdict += ' ' + finding.at("hazard").get<std::string>();
  if (finding.contains("fix")) verdict += ' ' + finding.at("fix").at("sync").get<std::string>();
  return verdict;
}

std::string wording_of(const json& finding) {
  std::string text = finding.at("message").get<std::string>() + '\n' + finding.at("help").get<std::string>();
  for (const json& note : finding.at("notes")) text += '\n' + note.at("text").get<std::string>();
  return text;
}

bool has_two_places(const json& finding) {
  return finding.contains("second") && !finding.at("second").at("stack").empty();
}

bool is_at(const json& access, const AnnotatedKernel& kernel, Statement place) {
  const json& stack = access.at("stack");
  return std::any_of(stack.begin(), stack.end(), [&](const json& frame) {
    return frame.at("file").get<std::string>().ends_with(kernel.file.filename().string()) &&
           place.holds(frame.at("line"));
  });
}

bool meets(const json& finding, const AnnotatedKernel& kernel, const Expectation& expected) {
  const auto holds_first_access = [&](Statement place) { return is_at(finding.at("first"), kernel, place); };
  const std::vector<Statement>& firsts = kernel.first_accesses;
  return verdict_of(finding) == expected.verdict && wording_of(finding).find(expected.fragment) != std::string::npos &&
         is_at(finding.at(has_two_places(finding) ? "second" : "first"), kernel, expected.place) &&
         (!has_two_places(finding) || firsts.empty() || std::any_of(firsts.begin(), firsts.end(), holds_first_access));
}

}  // namespace

Words differences(const AnnotatedKernel& kernel, std::vector<Expectation> expected, const json& findings) {
  Words lines;
  for (const json& finding : findings) {
    const auto met = std::find_if(expected.begin(), expected.end(),
                                  [&](const Expectation& one) { return meets(finding, kernel, one); });
    if (met == expected.end()) {
      lines.push_back("unexpected: " + verdict_of(finding) + ": " + finding.at("message").get<std::string>());
    } else {
      expected.erase(met);
    }
  }
  for (const Expectation& missing : expected) {
    lines.push_back("missing at line " + std::to_string(missing.place.last_line) + ": " + missing.verdict);
  }
  return lines;
}

json without_times(json findings) {
  for (json& finding : findings) {
    for (const char* site : {"first", "second"}) {
      if (finding.contains(site)) finding.at(site).erase("cycles");
    }
    json& notes = finding.at("notes");
    const auto tells_of_time = [](const json& note) {
      const std::string text = note.at("text");
      return text.find(" early in this run") != std::string::npos ||
             text.find(" in time in this run") != std::string::npos;
    };
    notes.erase(std::remove_if(notes.begin(), notes.end(), tells_of_time), notes.end());
  }
  return findings;
}

}  // namespace ascsim::test
