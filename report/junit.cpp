#include <fmt/core.h>

#include <ostream>
#include <sstream>

#include "base/text.h"
#include "report/ci_reports.h"
#include "report/text_report.h"

namespace ascsim::tool {
namespace {

// `text` must be printable() already, line by line: XML has no way to write most control characters.
std::string xml_escaped(std::string_view text) {
  std::string xml;
  for (const char c : text) {
    switch (c) {
      case '&': xml += "&amp;"; break;
      case '<': xml += "&lt;"; break;
      case '>': xml += "&gt;"; break;
      case '"': xml += "&quot;"; break;
      default: xml += c;
    }
  }
  return xml;
}

std::string attribute(std::string_view name, std::string_view value) {
  return fmt::format(" {}=\"{}\"", name, xml_escaped(printable(value)));
}

std::string test_case(const RunReport& report) {
  const Verdict verdict = report.verdict();
  std::string element = "system-out";
  std::string attributes;
  if (!report.skipped.empty()) {
    element = "skipped";
    attributes = attribute("message", report.skipped);
  } else if (verdict != Verdict::Passed) {
    element = verdict == Verdict::Failed ? "failure" : "error";
    attributes = attribute("type", name_of(verdict)) + attribute("message", summary_of(report));
  }
  std::ostringstream text;
  write_text(text, report);
  return fmt::format("    <testcase{0}{1} time=\"{2:.3f}\">\n      <{3}{4}>{5}</{3}>\n    </testcase>\n",
                     attribute("name", report.name),
                     attribute("classname", report.chip.empty() ? "ascsim" : "ascsim." + report.chip_or_part()),
                     report.seconds.value_or(0), element, attributes, xml_escaped(text.str()));
}

}  // namespace

void write_junit(std::ostream& out, std::span<const RunReport> reports) {
  size_t failures = 0;
  size_t errors = 0;
  double seconds = 0;
  for (const RunReport& report : reports) {
    const Verdict verdict = report.verdict();
    if (verdict != Verdict::Passed && report.skipped.empty()) ++(verdict == Verdict::Failed ? failures : errors);
    seconds += report.seconds.value_or(0);
  }
  const std::string totals = fmt::format(R"(name="ascsim" tests="{}" failures="{}" errors="{}" time="{:.3f}")",
                                         reports.size(), failures, errors, seconds);
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites " << totals << ">\n  <testsuite " << totals << ">\n";
  for (const RunReport& report : reports) out << test_case(report);
  out << "  </testsuite>\n</testsuites>\n";
}

}  // namespace ascsim::tool
