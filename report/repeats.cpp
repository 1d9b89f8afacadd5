#include "report/repeats.h"

#include <algorithm>
#include <utility>

namespace ascsim::tool {
namespace {

bool stand_together(const AccessReport& a, const AccessReport& b) {
  return a.stack == b.stack && a.api == b.api && a.pipe == b.pipe && share_a_buffer(a, b);
}

bool is_repeat(const FindingReport& a, const FindingReport& b) {
  if (a.code != b.code || a.hazard != b.hazard || a.severity != b.severity || a.expected != b.expected) return false;
  if (a.cause && b.cause && (a.cause->text != b.cause->text || a.cause->stack != b.cause->stack)) return false;
  // A fault with one site may have several causes there, which only the message tells apart.
  if (!a.second || !b.second)
    return !a.second && !b.second && a.message == b.message && stand_together(a.first, b.first);
  return !a.culprit().stack.empty() && stand_together(a.first, b.first) && stand_together(*a.second, *b.second);
}

}  // namespace

bool share_a_buffer(const AccessReport& a, const AccessReport& b) {
  if (!a.touched || !b.touched) return true;
  return without_slot(a.touched->buffer) == without_slot(b.touched->buffer) &&
         a.touched->declared == b.touched->declared;
}

void merge_repeats(std::vector<FindingReport>& findings) {
  std::vector<FindingReport> distinct;
  for (FindingReport& finding : findings) {
    const auto earlier = std::find_if(distinct.begin(), distinct.end(),
                                      [&](const FindingReport& other) { return is_repeat(other, finding); });
    if (earlier == distinct.end()) {
      distinct.push_back(std::move(finding));
    } else {
      earlier->count += finding.count;
    }
  }
  findings = std::move(distinct);
}

}  // namespace ascsim::tool
