#include "run/suite/expectations.h"

#include <fmt/format.h>

#include <algorithm>

#include "report/causes.h"

namespace ascsim::tool {
namespace {

bool passes_through(const AccessReport& access, int line) {
  return std::any_of(access.stack.begin(), access.stack.end(),
                     [&](const CodeLine& frame) { return frame.line == line; });
}

bool fits(const ExpectedFinding& expected, const FindingReport& finding) {
  const auto is_named = [&](int line) {
    return passes_through(finding.first, line) || (finding.second && passes_through(*finding.second, line)) ||
           (may_be_filed_at_declaration(finding) && finding.cause->stack.front().line == line);
  };
  return expected.code == finding.code && (!expected.severity || expected.severity == finding.severity) &&
         (!expected.hazard || expected.hazard == finding.hazard) &&
         (expected.fix.empty() || (finding.fix && finding.fix->sync == expected.fix)) &&
         std::all_of(expected.lines.begin(), expected.lines.end(), is_named);
}

std::string text_of(const ExpectedFinding& expected) {
  std::string text(hazard::name_of(expected.code));
  if (expected.severity) text += fmt::format(", {}", hazard::name_of(*expected.severity));
  if (expected.hazard) text += fmt::format(", {}", hazard::name_of(*expected.hazard));
  if (!expected.fix.empty()) text += ", fix " + expected.fix;
  if (!expected.lines.empty()) text += fmt::format(", at line {}", fmt::join(expected.lines, " and "));
  return text;
}

// A maximum matching, since a loose expectation may take the only finding that a narrower one fits.
class Pairing {
 public:
  Pairing(std::span<const ExpectedFinding> expected, std::span<const FindingReport> findings)
      : findings_(findings), partners_(findings.size(), nullptr) {
    for (const ExpectedFinding& expectation : expected) {
      std::vector<bool> tried(findings.size(), false);
      if (!place(expectation, tried)) unmet_.push_back(&expectation);
    }
  }

  bool is_paired(size_t finding) const { return partners_[finding] != nullptr; }
  const std::vector<const ExpectedFinding*>& unmet() const { return unmet_; }

 private:
  bool place(const ExpectedFinding& expectation, std::vector<bool>& tried) {
    for (size_t i = 0; i < findings_.size(); ++i) {
      if (tried[i] || !fits(expectation, findings_[i])) continue;
      tried[i] = true;
      if (partners_[i] != nullptr && !place(*partners_[i], tried)) continue;
      partners_[i] = &expectation;
      return true;
    }
    return false;
  }

  std::span<const FindingReport> findings_;
  std::vector<const ExpectedFinding*> partners_;
  std::vector<const ExpectedFinding*> unmet_;
};

}  // namespace

void expect_exactly(RunReport& report, std::span<const ExpectedFinding> expected) {
  const Pairing pairing(expected, report.findings);
  for (size_t i = 0; i < report.findings.size(); ++i) {
    FindingReport& finding = report.findings[i];
    // The report shows findings with one cause as one, so one expectation does for them.
    for (size_t other = 0; other < report.findings.size() && !finding.expected; ++other) {
      const FindingReport& earlier = report.findings[other];
      finding.expected = other == i ? pairing.is_paired(i)
                                    : (earlier.expected || pairing.is_paired(other)) && share_a_cause(earlier, finding);
    }
    if (finding.expected || report.fails_on(finding)) continue;
    report.failures.push_back(fmt::format("the case does not expect this {}: {}: {}", hazard::name_of(finding.severity),
                                          hazard::name_of(finding.code), finding.message));
  }
  // A run that was stopped may not have got that far.
  if (report.stop) return;
  for (const ExpectedFinding* unmet : pairing.unmet()) {
    report.failures.push_back("an expected finding did not come: " + text_of(*unmet));
  }
}

}  // namespace ascsim::tool
