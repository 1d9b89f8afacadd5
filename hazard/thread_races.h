#pragma once

#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "hazard/finding_log.h"
#include "sim/events/threads.h"

namespace ascsim::hazard {

// Races between the threads of one SIMT call (O47). A barrier orders everything, so each phase is checked alone.
class ThreadRaces {
 public:
  explicit ThreadRaces(FindingLog& log) : log_(log) {}

  void on_threads(const ThreadPhase& phase);

 private:
  using EventIndex = uint32_t;
  // For each thread, how many events of the phase are known to be past its own.
  using Knowledge = std::vector<EventIndex>;

  struct Word {
    uint64_t key = 0;  // 0: empty
    uint32_t newest = 0;
  };

  struct Link {
    EventIndex event;
    uint32_t older;
  };

  size_t choose_contested_memories();
  bool is_contested(const ScalarAccess& access) const;
  Word& word_at(uint64_t key);
  void check(Word& word, const ThreadEvent& current, EventIndex index, int64_t word_number);
  void find_polled_words();
  void exchange_knowledge(uint64_t key, const ThreadEvent& event);
  void report(const ThreadEvent& past, const ThreadEvent& current);

  FindingLog& log_;
  const ThreadPhase* phase_ = nullptr;
  std::span<const ThreadEntry> entries_;
  std::vector<size_t> words_by_line_;
  std::vector<uint8_t> kinds_by_memory_;  // UB, then GM by allocation
  std::vector<Word> words_;
  std::vector<Link> links_;

  // All empty unless a thread has made a fence.
  std::unordered_map<ThreadId, Knowledge> known_;
  std::unordered_map<ThreadId, Knowledge> fenced_;
  std::unordered_map<uint64_t, Knowledge> released_;  // by word
  std::unordered_set<uint64_t> polled_words_;
};

}  // namespace ascsim::hazard
