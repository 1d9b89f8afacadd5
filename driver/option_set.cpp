#include "driver/option_set.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <map>
#include <utility>

#include "run/cases/json_node.h"

namespace ascsim::tool {
namespace {

void set_switch(const std::string& option, const std::string& text, std::optional<bool>& to) {
  const bool is_on = text == "on" || text == "true";
  if (!is_on && text != "off" && text != "false") {
    throw InputError(fmt::format("{}: expected on or off, not `{}`", option, text));
  }
  if (to.value_or(is_on) != is_on) throw InputError(fmt::format("{} is given as both on and off", option));
  to = is_on;
}

}  // namespace

Option& Option::only_for(const InputKinds& inputs) {
  inputs_ = inputs;
  return *this;
}

Option& Option::needs(std::vector<std::string> others) {
  needs_ = std::move(others);
  return *this;
}

Option& Option::excludes(std::vector<std::string> others) {
  excludes_ = std::move(others);
  return *this;
}

Option& Option::writes(FileUse use) {
  use_ = use;
  return *this;
}

Option& Option::reads() { return writes(FileUse::Input); }

Option& Option::replayed() {
  is_replayed_ = true;
  return *this;
}

Option& Option::required() {
  parser_->required();
  return *this;
}

OptionSet::OptionSet(CLI::App& app, const std::string& name, const std::string& purpose)
    : command_(*app.add_subcommand(name, purpose)) {
  command_.add_flag_callback(
      "-v,--verbose", [] { spdlog::set_level(spdlog::level::debug); }, "Log what is done to standard error");
}

Option& OptionSet::many(const std::string& name, const std::string& word, const std::string& help, const Take& take) {
  const auto take_all = [take](const CLI::results_t& words) {
    std::for_each(words.begin(), words.end(), take);
    return true;
  };
  return options_.emplace_back(*command_.add_option(name, take_all, help)->type_name(word)->take_all());
}

Option& OptionSet::once(const std::string& name, const std::string& word, const std::string& help, const Take& take) {
  return many(name, word, help, [name, take, first = std::string()](const std::string& given) mutable {
    if (given.empty()) throw InputError(name + ": its value is empty");
    if (!first.empty() && given != first) refuse_repeat(name, first, given);
    take(first = given);
  });
}

Option& OptionSet::flag(const std::string& name, bool& to, const std::string& help) {
  const auto set = [&to] { to = true; };
  return options_.emplace_back(*command_.add_flag_callback(name, set, help));
}

Option& OptionSet::toggle(const std::string& name, std::optional<bool>& to, const std::string& help) {
  const auto set = [&to, name](const std::string& given) { set_switch(name, given, to); };
  return options_.emplace_back(*command_.add_flag(name + "{on}")->description(help)->each(set));
}

Option& OptionSet::on_or_off(const std::string& name, const std::string& word, std::optional<bool>& to,
                             const std::string& help) {
  return many(name, word, help, [&to, name](const std::string& given) { set_switch(name, given, to); });
}

Option& OptionSet::path(const std::string& name, std::filesystem::path& to, const std::string& help) {
  Option& option = text(name, "", to, help).required().reads();
  option.parser_->multi_option_policy(CLI::MultiOptionPolicy::Throw);
  return option;
}

Option& OptionSet::paths(const std::string& name, std::vector<std::filesystem::path>& to, const std::string& help) {
  Option& option = list(name, "", to, help).required().reads();
  option.parser_->expected(1, -1)->allow_extra_args();
  return option;
}

std::vector<NamedFile> OptionSet::files() const {
  std::vector<NamedFile> files;
  for (const Option& option : options_) {
    if (!option.use_) continue;
    for (const std::string& path : option.parser_->results()) {
      const NamedFile file{option.parser_->get_name(), path, *option.use_};
      if (std::find(files.begin(), files.end(), file) == files.end()) files.push_back(file);
    }
  }
  return files;
}

GivenOptions OptionSet::given() const {
  GivenOptions given{.files = files(), .replayed_words = replayed_words()};
  for (const Option& option : options_) {
    if (option.parser_->count() == 0) continue;
    given.values.emplace(option.parser_->get_name(), option.parser_->results());
    if (!option.inputs_.empty()) given.restricted.push_back({option.parser_->get_name(), option.inputs_});
  }
  return given;
}

void OptionSet::check_combinations() const {
  const auto is_given = [&](const std::string& name) { return command_.count(name) > 0; };
  for (const Option& option : options_) {
    if (option.parser_->count() == 0) continue;
    const std::string name = option.parser_->get_name();
    if (!option.needs_.empty() && std::none_of(option.needs_.begin(), option.needs_.end(), is_given)) {
      throw InputError(fmt::format("{} needs {}", name, fmt::join(option.needs_, " or ")));
    }
    const auto clash = std::find_if(option.excludes_.begin(), option.excludes_.end(), is_given);
    if (clash != option.excludes_.end()) throw InputError(fmt::format("{} does not go with {}", name, *clash));
  }
}

uint64_t OptionSet::whole_number(const std::string& option, const std::string& text, uint64_t least, uint64_t most) {
  return JsonNode::of_text(text, option).whole(least, most);
}

double OptionSet::amount_of(const std::string& option, const std::string& text) {
  constexpr double kMost = 1e9;
  const JsonNode node = JsonNode::of_text(text, option);
  const auto amount = static_cast<double>(node.number());
  if (!(amount >= 0 && amount <= kMost))
    node.refuse(fmt::format("expected a number from 0 to {}, not {}", kMost, text));
  return amount;
}

void OptionSet::refuse_repeat(const std::string& option, const std::string& first, const std::string& second) {
  throw InputError(fmt::format("{} is given twice, as `{}` and `{}`; it takes one value",
                               option.substr(0, option.find(',')), first, second));
}

std::vector<std::string> OptionSet::replayed_words() const {
  std::vector<std::string> words;
  std::map<const CLI::Option*, size_t> taken;
  for (const CLI::Option* parser : command_.parse_order()) {
    const auto is_replayed = [&](const Option& option) { return option.parser_ == parser && option.is_replayed_; };
    if (std::none_of(options_.begin(), options_.end(), is_replayed)) continue;
    const std::string name = parser->get_name();
    const std::string& value = parser->results().at(taken[parser]++);
    const bool is_flag = parser->get_expected_min() == 0;
    words.push_back(is_flag && !parser->get_fnames().empty() ? fmt::format("{}={}", name, value) : name);
    if (!is_flag) words.push_back(value);
  }
  return words;
}

}  // namespace ascsim::tool
