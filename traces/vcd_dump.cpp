#include "traces/vcd_dump.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <iterator>
#include <limits>
#include <map>
#include <ostream>

#include "base/output_file.h"

namespace ascsim::tool {
namespace {

constexpr std::string_view kNoText = "\\040";

std::FILE* open_nameless_file() {
  std::error_code error;
  std::string path = std::filesystem::temp_directory_path(error) / "ascsim-vcd-XXXXXX";
  const int descriptor = error ? -1 : mkstemp(path.data());
  if (descriptor < 0) {
    throw OutputError("cannot make a temporary file for the VCD (see TMPDIR): " +
                      (error ? error.message() : std::strerror(errno)));
  }
  unlink(path.c_str());
  return fdopen(descriptor, "w+b");
}

// Letters only, since a code that begins with `$` or `#` misleads simple readers.
std::string code_of(size_t index) {
  constexpr std::string_view kLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  std::string code;
  do {
    code += kLetters[index % kLetters.size()];
    index /= kLetters.size();
  } while (index != 0);
  return code;
}

// A value is one word of ASCII. GTKWave reads a leading `?` as the start of a colour, so a space goes before one.
std::string escaped(std::string_view text) {
  std::string word(text.empty() || text.front() == '?' ? kNoText : "");
  for (const unsigned char byte : text) {
    if (byte <= ' ' || byte >= 0x7f || byte == '\\') {
      fmt::format_to(std::back_inserter(word), "\\{:03o}", byte);
    } else {
      word += static_cast<char>(byte);
    }
  }
  return word;
}

std::vector<std::string> split_path(std::string_view path) {
  std::vector<std::string> names(1);
  for (const char letter : path) {
    if (letter == '.') {
      names.emplace_back();
    } else {
      names.back() += letter;
    }
  }
  return names;
}

std::string_view declared_type(VcdDump::Type type) {
  if (type == VcdDump::Type::Text) return "string 1";
  return type == VcdDump::Type::Bit ? "wire 1" : "integer 32";
}

}  // namespace

VcdDump::VcdDump(Time from, Time to)
    : from_(from), to_(to), now_(from), stamped_(from), spool_(open_nameless_file(), &std::fclose) {
  text("");
}

VcdDump::SignalId VcdDump::declare(std::string path, Type type) {
  signals_.push_back({.path = std::move(path), .type = type, .code = code_of(signals_.size())});
  return static_cast<SignalId>(signals_.size() - 1);
}

VcdDump::Value VcdDump::text(std::string_view utf8) {
  const auto [entry, is_new] = text_values_.try_emplace(std::string(utf8), texts_.size());
  if (is_new) texts_.push_back(escaped(utf8));
  return entry->second;
}

void VcdDump::show(SignalId signal, Time begin, Time end, Value value) {
  if (begin >= end) return;
  const auto order = static_cast<Value>(next_order_);
  set(signal, begin, value);
  push(signal, end, Action::Release, order);
}

void VcdDump::push(SignalId signal, Time time, Action action, Value value) {
  if (time < to_) unsettled_.push({time, next_order_++, signal, action, value});
}

void VcdDump::settle(Time time) {
  for (; !unsettled_.empty() && unsettled_.top().time < time; unsettled_.pop()) {
    const Change& change = unsettled_.top();
    if (change.time > now_) {
      spool_changes();
      now_ = change.time;
    }
    apply(change);
  }
}

void VcdDump::apply(const Change& change) {
  Signal& signal = signals_[change.signal];
  if (!signal.changed_now) changed_now_.push_back(change.signal);
  signal.changed_now = true;
  if (change.action == Action::Set) {
    signal.value = change.value;
    signal.set_by = change.order;
  } else if (change.action == Action::Add) {
    signal.value = std::max<Value>(0, signal.value + change.value);
  } else if (signal.set_by == static_cast<uint64_t>(change.value)) {
    signal.value = kIdle;
  }
}

void VcdDump::spool_changes() {
  lines_.clear();
  for (const SignalId id : changed_now_) {
    Signal& signal = signals_[id];
    signal.changed_now = false;
    const Value value = signal.type == Type::Bit ? std::min<Value>(signal.value, 1) : signal.value;
    if (value == signal.written) continue;
    if (stamped_ != now_) fmt::format_to(std::back_inserter(lines_), "#{}\n", stamped_ = now_);
    append_value(lines_, signal, signal.written = value);
  }
  changed_now_.clear();
  if (std::fwrite(lines_.data(), 1, lines_.size(), spool_.get()) != lines_.size()) spool_error_ = errno;
}

void VcdDump::append_value(std::string& out, const Signal& signal, Value value) const {
  if (signal.type == Type::Bit) {
    out += value != 0 ? '1' : '0';
  } else if (signal.type == Type::Number) {
    fmt::format_to(std::back_inserter(out), "b{:b} ", value);
  } else {
    out.append(1, 's').append(texts_[value]).append(1, ' ');
  }
  out.append(signal.code).append(1, '\n');
}

std::string VcdDump::declarations() const {
  std::multimap<std::vector<std::string>, std::string> by_scope;
  for (const Signal& signal : signals_) {
    std::vector<std::string> scope = split_path(signal.path);
    std::string line = fmt::format("$var {} {} {} $end\n", declared_type(signal.type), signal.code, scope.back());
    scope.pop_back();
    by_scope.emplace(std::move(scope), std::move(line));
  }
  std::string out;
  std::vector<std::string> open;
  const auto enter = [&](const std::vector<std::string>& scope) {
    const auto shared = std::mismatch(open.begin(), open.end(), scope.begin(), scope.end());
    for (auto name = shared.first; name != open.end(); ++name) out += "$upscope $end\n";
    for (auto name = shared.second; name != scope.end(); ++name) out += fmt::format("$scope module {} $end\n", *name);
    open = scope;
  };
  for (const auto& [scope, line] : by_scope) {
    enter(scope);
    out += line;
  }
  enter({});
  return out;
}

void VcdDump::write(std::ostream& out, std::string_view preamble, Time end) {
  settle(std::numeric_limits<Time>::max());
  spool_changes();
  if (std::fseek(spool_.get(), 0, SEEK_SET) != 0) spool_error_ = errno;

  std::string text = fmt::format("{}{}$enddefinitions $end\n#{}\n$dumpvars\n", preamble, declarations(), from_);
  for (const Signal& signal : signals_) append_value(text, signal, kIdle);
  out << text << "$end\n";

  text.resize(size_t{1} << 16);
  while (const size_t size = std::fread(text.data(), 1, text.size(), spool_.get())) {
    out.write(text.data(), static_cast<std::streamsize>(size));
  }
  if (std::ferror(spool_.get()) != 0 && spool_error_ == 0) spool_error_ = EIO;
  if (spool_error_ != 0) {
    throw OutputError(fmt::format("cannot use the VCD's temporary file (see TMPDIR): {}", std::strerror(spool_error_)));
  }
  if (std::min(end, to_) > stamped_) out << '#' << std::min(end, to_) << '\n';
}

}  // namespace ascsim::tool
