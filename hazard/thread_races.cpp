#include "hazard/thread_races.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "hazard/record.h"
#include "hazard/thread_overlaps.h"

namespace ascsim::hazard {
namespace {

constexpr int64_t kWordBytes = 4;

size_t memory_of(const ScalarAccess& access) { return access.space == Space::GM ? access.buffer : 0; }
uint8_t bit_of(AccessKind kind) { return 1U << static_cast<unsigned>(kind); }

// The kinds of access by which threads can signal each other.
bool may_be_flag(const ScalarAccess& access) { return access.traits.is_volatile || access.traits.bypasses_cache; }

uint64_t first_word_of(const ScalarAccess& access) {
  return (uint64_t{memory_of(access)} + 1) << 40 | access.bytes.begin / kWordBytes;
}

void join(std::vector<uint32_t>& into, const std::vector<uint32_t>& from) {
  into.resize(std::max(into.size(), from.size()));
  for (size_t i = 0; i < from.size(); ++i) into[i] = std::max(into[i], from[i]);
}

std::string name_thread(ThreadId thread, const std::array<uint32_t, 3>& shape) {
  if (shape[1] == 1 && shape[2] == 1) return fmt::format("thread {}", thread);
  return fmt::format("thread ({}, {}, {})", thread % shape[0], thread / shape[0] % shape[1],
                     thread / shape[0] / shape[1]);
}

struct Judgement {
  Severity severity;
  const char* reason;
};

// A plain store is a flag too, if its thread has made a fence.
Judgement judge(const ThreadEvent& past, const ThreadEvent& current, bool stores_after_fence) {
  const auto signals = [&](const ScalarAccess& access) {
    return may_be_flag(access) || (access.kind == AccessKind::Write && stores_after_fence);
  };
  if (signals(past.access) && signals(current.access) && past.access.kind != current.access.kind) {
    return {Severity::Warning,
            "this looks like polling; what a fence put before the write is taken to precede what follows the read"};
  }
  const bool plain = past.access.kind != AccessKind::Atomic && current.access.kind != AccessKind::Atomic;
  if (!plain || (current.access.writes() ? current.changed : past.changed)) return {Severity::Error, nullptr};
  if (past.access.site == current.access.site && past.access.kind == current.access.kind) {
    return {Severity::Note, "both store the same bytes from the same line; one thread would do"};
  }
  return {Severity::Warning, "in this run the write stored what the bytes already held; other data may differ"};
}

}  // namespace

// Most memory is only read within a phase, or only updated atomically. Returns how many words the rest may have.
size_t ThreadRaces::choose_contested_memories() {
  words_by_line_.assign(phase_->lines.size(), 0);
  for (const ThreadEntry& entry : entries_) {
    const int64_t last = entry.offset + phase_->lines[entry.line].access.bytes.size() - 1;
    words_by_line_[entry.line] += last / kWordBytes - entry.offset / kWordBytes + 1;
  }
  const auto for_each_line = [&](const auto& visit) {
    for (size_t line = 0; line < words_by_line_.size(); ++line) {
      const ThreadEvent& first = phase_->lines[line];
      if (words_by_line_[line] != 0 && first.kind == ThreadEvent::Kind::Access)
        visit(first.access, words_by_line_[line]);
    }
  };
  kinds_by_memory_.clear();
  for_each_line([&](const ScalarAccess& access, size_t /*count*/) {
    const size_t memory = memory_of(access);
    if (memory >= kinds_by_memory_.size()) kinds_by_memory_.resize(memory + 1);
    kinds_by_memory_[memory] |= bit_of(access.kind);
  });
  size_t words = 0;
  for_each_line([&](const ScalarAccess& access, size_t count) {
    if (is_contested(access)) words += count;
  });
  return words;
}

bool ThreadRaces::is_contested(const ScalarAccess& access) const {
  const uint8_t kinds = kinds_by_memory_[memory_of(access)];
  return kinds != bit_of(AccessKind::Read) && kinds != bit_of(AccessKind::Atomic);
}

ThreadRaces::Word& ThreadRaces::word_at(uint64_t key) {
  // Neighbouring words stay neighbours, for the host's cache.
  for (size_t probe = ((key >> 3) * 0x9E3779B97F4A7C15 >> 32 << 3) + (key & 7);; probe += 9) {
    Word& word = words_[probe & (words_.size() - 1)];
    if (word.key == 0) word.key = key;
    if (word.key == key) return word;
  }
}

void ThreadRaces::on_threads(const ThreadPhase& phase) {
  if (threads_keep_apart(phase)) return;
  phase_ = &phase;
  entries_ = phase.entries.list();
  const size_t words = choose_contested_memories();
  if (words == 0) return;
  words_.assign(std::bit_ceil(words + words / 2 + 1), {});
  links_.assign(1, {});
  known_.clear();
  fenced_.clear();
  released_.clear();
  polled_words_.clear();

  for (EventIndex index = 0; index < entries_.size(); ++index) {
    const ThreadEvent event = phase.event(entries_[index]);
    if (event.kind == ThreadEvent::Kind::Fence) {
      if (fenced_.empty()) find_polled_words();
      Knowledge& fenced = fenced_[event.thread] = known_[event.thread];
      fenced.resize(std::max<size_t>(fenced.size(), event.thread + 1));
      fenced[event.thread] = index;
    }
    if (event.kind != ThreadEvent::Kind::Access) continue;
    const ByteRange bytes = event.access.bytes;
    const uint64_t first = first_word_of(event.access);
    if (!fenced_.empty() && (may_be_flag(event.access) || event.access.writes()) && polled_words_.contains(first)) {
      exchange_knowledge(first, event);
    }
    if (!is_contested(event.access)) continue;
    for (int64_t word = 0; word <= (bytes.end - 1) / kWordBytes - bytes.begin / kWordBytes; ++word) {
      check(word_at(first + word), event, index, bytes.begin / kWordBytes + word);
    }
  }
}

void ThreadRaces::find_polled_words() {
  for (const ThreadEntry& entry : entries_) {
    const ThreadEvent event = phase_->event(entry);
    if (event.kind != ThreadEvent::Kind::Access || event.access.kind == AccessKind::Write) continue;
    if (may_be_flag(event.access)) polled_words_.insert(first_word_of(event.access));
  }
}

void ThreadRaces::exchange_knowledge(uint64_t key, const ThreadEvent& event) {
  if (event.access.kind != AccessKind::Write) {
    if (const auto released = released_.find(key); released != released_.end())
      join(known_[event.thread], released->second);
  }
  if (!event.access.writes()) return;
  if (const auto fenced = fenced_.find(event.thread); fenced != fenced_.end()) join(released_[key], fenced->second);
}

// A word keeps, of each kind of access, the two newest by different threads: any later thread differs from one.
void ThreadRaces::check(Word& word, const ThreadEvent& current, EventIndex index, int64_t word_number) {
  const auto known = known_.empty() ? known_.end() : known_.find(current.thread);
  uint32_t* replaced = nullptr;
  int alike = 0;
  bool repeats_own = false;
  for (uint32_t* at = &word.newest; *at != 0; at = &links_[*at].older) {
    const EventIndex past_index = links_[*at].event;
    const ThreadEvent past = phase_->event(entries_[past_index]);
    const ByteRange shared = past.access.bytes.intersection(current.access.bytes);
    const bool ordered =
        past.thread == current.thread ||
        (known != known_.end() && past.thread < known->second.size() && past_index < known->second[past.thread]);
    if (!ordered && !shared.empty() && shared.begin / kWordBytes == word_number &&
        conflict(past.access.kind, current.access.kind)) {
      report(past, current);
    }
    if (repeats_own || past.access.site != current.access.site || past.access.kind != current.access.kind ||
        past.access.bytes != current.access.bytes || past.changed != current.changed) {
      continue;
    }
    repeats_own = past.thread == current.thread;
    if (++alike == 2 || repeats_own) replaced = at;
  }
  uint32_t link = links_.size();
  if (replaced != nullptr) {
    link = std::exchange(*replaced, links_[*replaced].older);
  } else {
    links_.emplace_back();
  }
  links_[link] = {index, std::exchange(word.newest, link)};
}

void ThreadRaces::report(const ThreadEvent& past, const ThreadEvent& current) {
  const Hazard hazard = !past.access.writes() ? Hazard::WAR : current.access.writes() ? Hazard::WAW : Hazard::RAW;
  const ThreadEvent& store = current.access.kind == AccessKind::Write ? current : past;
  const Judgement judgement = judge(past, current, fenced_.contains(store.thread));
  log_.add({Code::SimtRace, hazard, past.access.site, current.access.site, past.access.buffer, current.access.buffer},
           judgement.severity, [&] {
             const auto access = [&](const ThreadEvent& event) {
               FaultAccess side{phase_->call, event.access};
               side.issue.site = event.access.site;
               side.thread = event.thread;
               return side;
             };
             Finding finding;
             finding.message =
                 fmt::format("{} may {} {} before {} has {} it", name_thread(current.thread, phase_->shape),
                             current.access.writes() ? "write" : "read", name_of(current.access.space),
                             name_thread(past.thread, phase_->shape), past.access.writes() ? "written" : "read");
             finding.first = access(past);
             finding.second = access(current);
             finding.memory = current.access.space;
             finding.conflict = past.access.bytes.intersection(current.access.bytes);
             finding.notes.push_back(
                 {"no barrier lies between the two; threads are unordered even within a warp, and a fence waits for "
                  "nobody"});
             if (judgement.reason != nullptr) finding.notes.push_back({judgement.reason});
             if (past.access.site == current.access.site && past.access.kind == current.access.kind) {
               finding.help = "store from one thread only, or use an atomic";
             } else {
               finding.fix = Sync{Sync::Kind::SyncThreads, Pipe::V, Pipe::V};
             }
             return finding;
           });
}

}  // namespace ascsim::hazard
