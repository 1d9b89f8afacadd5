#include "report/causes.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "report/repeats.h"

namespace ascsim::tool {
namespace {

using Group = std::vector<FindingReport>;

bool is_same_step(const AccessReport& a, const AccessReport& b) {
  return a.block == b.block && a.sequence == b.sequence && a.stack == b.stack;
}

bool shows_harm(const FindingReport& finding) { return finding.witness && finding.witness->shows_harm(); }

bool one_sync_orders(const FindingReport& earlier, const FindingReport& later) {
  if (earlier.code != later.code || !earlier.fix || !later.fix || !earlier.second || !later.second) return false;
  if (earlier.fix->sync != later.fix->sync || earlier.fix->file.empty() ||
      !share_a_buffer(earlier.first, later.first) || !share_a_buffer(*earlier.second, *later.second) ||
      (shows_harm(later) && !shows_harm(earlier))) {
    return false;
  }
  // The name of any other sync does not say what it orders.
  if (earlier.code != Code::PipeRace && earlier.code != Code::SamePipeRace) return false;
  const bool in_one_place = earlier.fix->file == later.fix->file && earlier.fix->line == later.fix->line;
  if (in_one_place && earlier.fix->exact && later.fix->exact && earlier.second->stack == later.second->stack)
    return true;
  // A pipe that has waited for a step before one access has done so before all its later ones.
  return is_same_step(earlier.first, later.first) && earlier.second->sequence <= later.second->sequence &&
         later.count <= earlier.count;
}

// A race has a cause only if it follows from another that the same access completes.
bool completes_both(const FindingReport& earlier, const FindingReport& later) {
  return earlier.hazard && earlier.second && later.second && earlier.code != Code::StaleCache &&
         earlier.second->stack == later.second->stack && share_a_buffer(*earlier.second, *later.second);
}

void list_under(FindingReport& head, const FindingReport& member) {
  const AccessReport& culprit = member.culprit();
  if (member.second) {
    const AccessReport& other = &culprit == &member.first ? *member.second : member.first;
    const auto is_there = [&](const NoteReport& note) { return note.stack == other.stack; };
    const bool is_shown = other.stack.empty() || other.stack == head.first.stack ||
                          (head.second && other.stack == head.second->stack) ||
                          std::any_of(head.notes.begin(), head.notes.end(), is_there);
    if (!is_shown) head.notes.push_back({fmt::format("the same cause also involves this {}", other.api), other.stack});
    // Its other line is all that is new.
    if (!is_shown && culprit.stack == head.culprit().stack) return;
  }
  head.notes.push_back({"from the same cause: " + member.message, culprit.stack});
}

FindingReport merged(Group group) {
  const auto worst = std::max_element(group.begin(), group.end(),
                                      [](const auto& a, const auto& b) { return a.severity < b.severity; });
  FindingReport head = *worst;
  if (group.size() == 1) return head;
  if (may_be_filed_at_declaration(head)) {
    const FindingReport& overrun = group.front();
    head.message = fmt::format("{}: {}", head.cause->text, overrun.message);
    head.help = overrun.help;
    head.memory = overrun.memory;
    head.buffer = overrun.buffer;
    head.bytes = overrun.bytes;
    head.first = {.core = overrun.first.core,
                  .block = overrun.first.block,
                  .role = "declares the buffer",
                  .stack = head.cause->stack,
                  .core_name = overrun.first.core_name,
                  .block_index = overrun.first.block_index};
    head.second.reset();
    head.notes = overrun.notes;
    std::erase_if(head.notes, [&](const NoteReport& note) { return note.stack == head.first.stack; });
  } else {
    group.erase(worst);
  }
  for (const FindingReport& member : group) list_under(head, member);
  return head;
}

}  // namespace

bool may_be_filed_at_declaration(const FindingReport& finding) {
  return finding.code == Code::OutOfBounds && finding.cause && !finding.cause->stack.empty() &&
         finding.cause->text.ends_with(Cause::kTooSmall);
}

bool share_a_cause(const FindingReport& earlier, const FindingReport& later) {
  if (earlier.launch != later.launch) return false;
  if (later.hazard && later.cause) return earlier.severity >= later.severity && completes_both(earlier, later);
  if (!earlier.cause || !later.cause) return earlier.severity >= later.severity && one_sync_orders(earlier, later);
  return earlier.cause->text == later.cause->text && earlier.cause->stack == later.cause->stack;
}

void group_by_cause(std::vector<FindingReport>& findings) {
  std::vector<Group> groups;
  for (FindingReport& finding : findings) {
    auto group = std::find_if(groups.begin(), groups.end(), [&](const Group& known) {
      return std::any_of(known.begin(), known.end(), [&](const FindingReport& member) {
        return member.expected == finding.expected && share_a_cause(member, finding);
      });
    });
    if (group == groups.end()) group = groups.emplace(groups.end());
    group->push_back(std::move(finding));
  }
  findings.clear();
  for (Group& group : groups) findings.push_back(merged(std::move(group)));
}

}  // namespace ascsim::tool
