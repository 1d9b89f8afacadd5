#pragma once

#include <cstdint>
#include <cstdio>
#include <iosfwd>
#include <memory>
#include <queue>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

namespace ascsim::tool {

// The Value Change Dump format, for a caller that learns of signals as it goes and of changes a little out of order.
// A VCD declares its signals first, so the changes stream to a temporary file until write().
class VcdDump {
 public:
  using Time = uint64_t;
  using SignalId = uint32_t;
  using Value = int64_t;
  enum class Type : uint8_t { Bit, Number, Text };

  // Every signal starts as this: low, zero or no text.
  static constexpr Value kIdle = 0;

  // Shows the times [from, to) only. Throws OutputError if there is no temporary file to be had.
  VcdDump(Time from, Time to);

  // `path` is identifiers joined by dots.
  SignalId declare(std::string path, Type type);
  const std::string& path_of(SignalId signal) const { return signals_[signal].path; }
  Value text(std::string_view utf8);

  // Changes at one time take effect in the order of these calls.
  void set(SignalId signal, Time time, Value value) { push(signal, time, Action::Set, value); }
  // Never goes below zero. A bit is high while its sum is above.
  void add(SignalId signal, Time time, Value amount) { push(signal, time, Action::Add, amount); }
  // Holds `value` from `begin`, and goes idle at `end` unless something else has been shown since.
  void show(SignalId signal, Time begin, Time end, Value value);

  // No more changes will come for times before this.
  void settle(Time time);
  // Throws OutputError if the temporary file failed.
  void write(std::ostream& out, std::string_view preamble, Time end);

 private:
  enum class Action : uint8_t { Set, Add, Release };

  struct Change {
    Time time;
    uint64_t order;
    SignalId signal;
    Action action;
    Value value;  // for Release, the order of the Set that it ends

    bool operator>(const Change& other) const { return std::tie(time, order) > std::tie(other.time, other.order); }
  };

  struct Signal {
    std::string path;
    Type type = Type::Bit;
    std::string code{};
    Value value = kIdle;
    Value written = kIdle;
    uint64_t set_by = 0;
    bool changed_now = false;
  };

  void push(SignalId signal, Time time, Action action, Value value);
  void apply(const Change& change);
  void spool_changes();
  void append_value(std::string& out, const Signal& signal, Value value) const;
  std::string declarations() const;

  const Time from_;
  const Time to_;
  std::vector<Signal> signals_;
  std::vector<std::string> texts_;  // escaped
  std::unordered_map<std::string, Value> text_values_;

  std::priority_queue<Change, std::vector<Change>, std::greater<>> unsettled_;
  uint64_t next_order_ = 0;
  Time now_;
  Time stamped_;
  std::vector<SignalId> changed_now_;
  std::string lines_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> spool_;
  int spool_error_ = 0;
};

}  // namespace ascsim::tool
