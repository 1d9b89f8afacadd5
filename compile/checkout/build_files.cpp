#include "compile/checkout/build_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cctype>
#include <map>
#include <optional>

#include "base/input_error.h"
#include "base/input_file.h"
#include "compile/checkout/host_file.h"
#include "source/source_texts.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

bool is_name_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

class BuildFileReader {
 public:
  explicit BuildFileReader(const fs::path& file) : file_(file), text_(read_input(file, kMaxSourceBytes)) {
    variables_["CMAKE_CURRENT_SOURCE_DIR"] = variables_["CMAKE_CURRENT_LIST_DIR"] = file.parent_path();
  }

  std::vector<BuildCall> calls() {
    std::vector<BuildCall> found;
    while (skip_blanks()) {
      std::string command;
      while (at_ < text_.size() && is_name_character(text_[at_])) command += text_[at_++];
      if (command.empty()) ++at_;
      if (command.empty() || !skip_blanks() || text_[at_] != '(') continue;
      const auto line =
          static_cast<int>(1 + std::count(text_.begin(), text_.begin() + static_cast<ptrdiff_t>(at_), '\n'));
      found.push_back({boost::algorithm::to_lower_copy(command), arguments(command, line), file_, line});
      remember(found.back());
    }
    return found;
  }

 private:
  // Comments too. False at the end of the text.
  bool skip_blanks() {
    while (at_ < text_.size()) {
      if (text_[at_] == '#') {
        const bool is_block = text_.compare(at_, 3, "#[[") == 0;
        at_ = std::min(text_.find(is_block ? "]]" : "\n", at_), text_.size());
      } else if (std::isspace(static_cast<unsigned char>(text_[at_])) != 0) {
        ++at_;
      } else {
        return true;
      }
    }
    return false;
  }

  std::vector<std::string> arguments(const std::string& command, int line) {
    std::vector<std::string> words;
    for (int depth = 0; skip_blanks();) {
      if (text_[at_] == '(' || text_[at_] == ')') {
        depth += text_[at_++] == '(' ? 1 : -1;
        if (depth == 0) return words;
      } else {
        add_split(expanded(word()), words);
      }
    }
    throw InputError(fmt::format("{}:{}: `{}(` is never closed", file_.string(), line, command));
  }

  std::string word() {
    std::string result;
    for (bool quoted = false; at_ < text_.size(); ++at_) {
      const char c = text_[at_];
      if (!quoted && (std::isspace(static_cast<unsigned char>(c)) != 0 || c == '(' || c == ')' || c == '#')) break;
      if (c == '"') {
        quoted = !quoted;
      } else {
        result += c == '\\' && at_ + 1 < text_.size() ? text_[++at_] : c;
      }
    }
    return result;
  }

  std::string expanded(std::string word) const {
    for (size_t open = word.find("${"); open != std::string::npos; open = word.find("${", open)) {
      const size_t close = word.find('}', open);
      if (close == std::string::npos) break;
      const auto known = variables_.find(word.substr(open + 2, close - open - 2));
      if (known != variables_.end()) word.replace(open, close + 1 - open, known->second);
      open = known != variables_.end() ? open + known->second.size() : close;
    }
    return word;
  }

  // Empty words stay, since parallel lists hold them as placeholders.
  static void add_split(const std::string& list, std::vector<std::string>& words) {
    for (size_t begin = 0; begin <= list.size();) {
      const size_t end = std::min(list.find(';', begin), list.size());
      words.push_back(list.substr(begin, end - begin));
      begin = end + 1;
    }
  }

  void remember(const BuildCall& call) {
    const auto& words = call.arguments;
    if (call.command == "set" && !words.empty()) {
      variables_[words[0]] = fmt::to_string(fmt::join(words.begin() + 1, words.end(), ";"));
    } else if (call.command == "list" && words.size() > 2 && words[0] == "APPEND") {
      std::string& list = variables_[words[1]];
      list += fmt::format("{}{}", list.empty() ? "" : ";", fmt::join(words.begin() + 2, words.end(), ";"));
    }
  }

  fs::path file_;
  std::string text_;
  size_t at_ = 0;
  std::map<std::string, std::string> variables_;
};

bool is_keyword(const std::string& word) {
  return word.size() > 2 && word != "TRUE" && word != "FALSE" && word != "OFF" &&
         std::all_of(word.begin(), word.end(), [](char c) { return (c >= 'A' && c <= 'Z') || c == '_'; });
}

std::vector<std::string> compute_units_named_by(const fs::path& operator_path) {
  std::vector<std::string> units;
  for (const BuildCall& call : build_calls_of(operator_path)) {
    for (const char* keyword : {"COMPUTE_UNIT", "COMPUTE_UNITS"}) {
      for (std::string& unit : call.after(keyword)) units.push_back(std::move(unit));
    }
  }
  for (const fs::path& path : sources_under(operator_path / "op_host")) {
    const HostFile file(path);
    if (file.tokens().find_all("OP_ADD").empty()) continue;
    for (const rewrite::Index at : file.tokens().find_all("AddConfig")) {
      const std::string_view literal = file.tokens()[at + 2];
      if (literal.size() > 2 && literal.starts_with('"')) units.emplace_back(literal.substr(1, literal.size() - 2));
    }
  }
  return units;
}

// Of `[NOT] UNIT STREQUAL name`, `name IN_LIST UNIT` and several of those with OR. Nothing for any other condition.
std::optional<bool> holds_for_chip(std::vector<std::string> words, const Chip& chip) {
  const bool is_negated = words.size() == 4 && words[0] == "NOT";
  if (is_negated) words.erase(words.begin());
  if (words.size() % 4 != 3) return std::nullopt;
  bool holds = false;
  for (size_t at = 0; at < words.size(); at += 4) {
    const bool is_unit_first = words[at].find("COMPUTE_UNIT") != std::string::npos;
    const bool tests_unit = is_unit_first || words[at + 2].find("COMPUTE_UNIT") != std::string::npos;
    const bool is_equality = words[at + 1] == "STREQUAL" || words[at + 1] == "IN_LIST";
    if (!tests_unit || !is_equality || (at > 0 && words[at - 1] != "OR")) return std::nullopt;
    holds = holds || is_compute_unit_of(chip, words[is_unit_first ? at + 2 : at]);
  }
  return holds != is_negated;
}

}  // namespace

std::vector<std::string> BuildCall::after(std::string_view keyword) const {
  const auto found = std::find(arguments.begin(), arguments.end(), keyword);
  if (found == arguments.end()) return {};
  return {found + 1, std::find_if(found + 1, arguments.end(), is_keyword)};
}

std::vector<BuildCall> read_build_file(const fs::path& file) {
  if (std::error_code unreadable; !fs::is_regular_file(file, unreadable)) return {};
  return BuildFileReader(file).calls();
}

std::vector<BuildCall> build_calls_of(const fs::path& operator_path) {
  std::vector<BuildCall> calls;
  for (const char* file : {"CMakeLists.txt", "op_host/CMakeLists.txt", "op_kernel/CMakeLists.txt"}) {
    for (BuildCall& call : read_build_file(operator_path / file)) calls.push_back(std::move(call));
  }
  return calls;
}

std::vector<BuildCall> calls_for_chip(std::vector<BuildCall> calls, const Chip& chip) {
  struct Choice {
    bool is_in_dead_branch = false;
    bool is_settled = false;  // an earlier branch is known to be taken
    bool is_unsure = false;
  };
  std::vector<Choice> open;
  std::vector<BuildCall> kept;
  for (BuildCall& call : calls) {
    if (call.command == "if") open.emplace_back();
    if (!open.empty() && (call.command == "if" || call.command == "elseif" || call.command == "else")) {
      const std::optional<bool> holds =
          holds_for_chip(call.command == "else" ? std::vector<std::string>() : call.arguments, chip);
      const Choice before = open.back();
      open.back() = {before.is_settled || !holds.value_or(true), before.is_settled || holds.value_or(false),
                     before.is_unsure || (!holds && call.command != "else")};
    }
    if (!open.empty() && call.command == "endif") open.pop_back();
    if (std::none_of(open.begin(), open.end(), [](const Choice& choice) { return choice.is_in_dead_branch; })) {
      call.may_not_run = std::any_of(open.begin(), open.end(), [](const Choice& choice) { return choice.is_unsure; });
      kept.push_back(std::move(call));
    }
  }
  return kept;
}

bool is_compute_unit_of(const Chip& chip, std::string_view unit) { return find_chip(unit) == &chip_of(chip.arch); }

std::vector<const Chip*> chips_of(const fs::path& operator_path) {
  const std::vector<std::string> units = compute_units_named_by(operator_path);
  std::vector<const Chip*> chips;
  for (const Chip& chip : all_chips()) {
    const auto names_it = [&](const std::string& unit) { return is_compute_unit_of(chip, unit); };
    if (std::any_of(units.begin(), units.end(), names_it)) chips.insert(chips.begin(), &chip);
  }
  return chips;
}

std::string tiling_folder_of(const fs::path& operator_path, const Chip& chip) {
  for (const BuildCall& call : build_calls_of(operator_path)) {
    const std::vector<std::string> units = call.after("COMPUTE_UNIT");
    const std::vector<std::string> folders = call.after("TILING_DIR");
    for (size_t i = 0; i < std::min(units.size(), folders.size()); ++i) {
      if (is_compute_unit_of(chip, units[i])) return folders[i];
    }
  }
  return {};
}

}  // namespace ascsim::tool
