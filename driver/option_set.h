// How the options of one command are declared and checked. The options themselves are in command_line.cpp.
#pragma once

#include <CLI/CLI.hpp>
#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "driver/given_options.h"

namespace ascsim::tool {

// Everything that is known of one option. The setters return it, so that a declaration is one statement.
class Option {
 public:
  explicit Option(CLI::Option& parser) : parser_(&parser) {}

  // For any other input it is refused.
  Option& only_for(const InputKinds& inputs);
  // It is refused unless one of these is given too.
  Option& needs(std::vector<std::string> others);
  Option& excludes(std::vector<std::string> others);
  // Its values name files that the command writes.
  Option& writes(FileUse use = FileUse::Output);
  // Its values name files that the command reads.
  Option& reads();
  // It changes what is simulated, so the command that replays a witness repeats it.
  Option& replayed();
  Option& required();

 private:
  friend class OptionSet;

  CLI::Option* parser_;
  InputKinds inputs_;  // empty for all
  std::vector<std::string> needs_;
  std::vector<std::string> excludes_;
  std::optional<FileUse> use_;
  bool is_replayed_ = false;
};

// Values are stored as they are parsed, so each `to` must outlive this. Bad values throw InputError.
class OptionSet {
 public:
  using Take = std::function<void(const std::string&)>;

  OptionSet(CLI::App& app, const std::string& name, const std::string& purpose);

  CLI::App& command() { return command_; }
  void heading(const std::string& title) { command_.option_defaults()->group(title); }

  // `take` hears of every occurrence.
  Option& many(const std::string& name, const std::string& word, const std::string& help, const Take& take);
  // A second occurrence must say the same as the first, since one of the two would be ignored.
  Option& once(const std::string& name, const std::string& word, const std::string& help, const Take& take);
  // The same, where two spellings may give one value.
  template <class Value, class Read>
  Option& one(const std::string& name, const std::string& word, Value& to, const std::string& help, const Read& read) {
    return many(name, word, help, [&to, name, read, first = std::string()](const std::string& given) mutable {
      const Value value = read(given);
      if (!first.empty() && value != to) refuse_repeat(name, first, given);
      first = given;
      to = value;
    });
  }

  template <class Text>
  Option& text(const std::string& name, const std::string& word, Text& to, const std::string& help) {
    return once(name, word, help, [&to](const std::string& given) { to = given; });
  }
  template <class Text>
  Option& list(const std::string& name, const std::string& word, std::vector<Text>& to, const std::string& help) {
    return many(name, word, help, [&to](const std::string& given) { to.emplace_back(given); });
  }
  template <class Whole>
  Option& whole(const std::string& name, Whole& to, uint64_t least, uint64_t most, const std::string& help) {
    return one(name, "N", to, help, [=](const std::string& given) { return whole_number(name, given, least, most); });
  }
  template <class Amount>
  Option& amount(const std::string& name, const std::string& word, Amount& to, const std::string& help) {
    return one(name, word, to, help, [name](const std::string& given) { return amount_of(name, given); });
  }
  Option& flag(const std::string& name, bool& to, const std::string& help);
  // NAME=on or NAME=off; NAME alone is on. Several options may share `to`, and must then agree.
  Option& toggle(const std::string& name, std::optional<bool>& to, const std::string& help);
  // The same, with the value as a word of its own.
  Option& on_or_off(const std::string& name, const std::string& word, std::optional<bool>& to, const std::string& help);
  // The positional arguments.
  Option& path(const std::string& name, std::filesystem::path& to, const std::string& help);
  Option& paths(const std::string& name, std::vector<std::filesystem::path>& to, const std::string& help);

  // These two also serve after parsing has failed half way.
  std::vector<NamedFile> files() const;
  GivenOptions given() const;
  // Throws InputError for an option that lacks one that it needs, or comes with one that it excludes.
  void check_combinations() const;

  // Numbers are spelt, and refused, as in a case.
  static uint64_t whole_number(const std::string& option, const std::string& text, uint64_t least, uint64_t most);

 private:
  static double amount_of(const std::string& option, const std::string& text);
  [[noreturn]] static void refuse_repeat(const std::string& option, const std::string& first,
                                         const std::string& second);
  std::vector<std::string> replayed_words() const;

  CLI::App& command_;
  std::deque<Option> options_;
};

}  // namespace ascsim::tool
