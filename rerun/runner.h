// How `--fix` and `--advise` run their trials, and how they tell that one went worse than the source as written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/message.h"
#include "base/process_pool.h"
#include "hazard/finding.h"

namespace ascsim::tool {

// Each job has a process of its own, and no session may exist in this one. A job that throws, dies or is interrupted
// has no result.
template <class Result>
std::vector<std::optional<Result>> run_jobs(size_t count, size_t at_once, const std::function<Result(size_t)>& job) {
  std::vector<std::optional<Result>> results(count);
  const auto encoded = [&](size_t index) {
    try {
      return encode_message(job(index));
    } catch (const std::exception&) {
      return std::string();
    }
  };
  run_in_processes(count, at_once, encoded, [&](size_t index, const ProcessEnd& end) {
    if (!end.interrupted && !end.result.empty()) results[index] = decode_message<Result>(end.result);
  });
  return results;
}

// Of all the findings of a run that have one key. Each search chooses a key that its edits leave alone.
struct Tally {
  Severity severity = Severity::Note;
  uint64_t count = 0;
};

// Whether these findings are new, more severe or more frequent.
template <class Key>
bool is_worse(const std::map<Key, Tally>& before, const Key& key, Tally now) {
  const auto known = before.find(key);
  return known == before.end() || now.severity > known->second.severity || now.count > known->second.count;
}

}  // namespace ascsim::tool
