#include "tests/regression/annotations.h"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace ascsim::test {
namespace {

Words words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

bool contains(const Words& words, const std::string& word) { return std::count(words.begin(), words.end(), word) > 0; }

std::string trimmed(const std::string& text) {
  const size_t begin = text.find_first_not_of(' ');
  return begin == std::string::npos ? "" : text.substr(begin, text.find_last_not_of(' ') + 1 - begin);
}

// Empty unless the text has `open`.
std::string between(const std::string& text, char open, char close) {
  const size_t begin = text.find(open);
  return begin == std::string::npos ? "" : text.substr(begin + 1, text.find(close, begin + 1) - begin - 1);
}

struct Line {
  explicit Line(const std::string& text) : code(trimmed(text.substr(0, text.find("//")))) {
    if (const size_t slashes = text.find("//"); slashes != std::string::npos)
      comment = trimmed(text.substr(slashes + 2));
  }

  bool ends_statement() const { return code.ends_with(';') || code.ends_with('{') || code.ends_with('}'); }

  std::string code;
  std::string comment;
};

class Reader {
 public:
  explicit Reader(const std::filesystem::path& file) {
    std::ifstream in(file);
    for (std::string text; std::getline(in, text);) lines_.emplace_back(text);
    kernel_.file = file;
  }

  std::vector<AnnotatedKernel> read() {
    for (number_ = 1; number_ <= std::ssize(lines_); ++number_) {
      read_comment(line(number_).comment);
      read_code(line(number_).code);
    }
    if (kernels_.empty() || !kernel_.expectations.empty()) fail("the file ends without a KERNEL");
    return kernels_;
  }

 private:
  const Line& line(int number) const { return lines_.at(number - 1); }

  [[noreturn]] void fail(const std::string& why) const {
    throw std::runtime_error(kernel_.file.string() + ":" + std::to_string(number_) + ": " + why);
  }

  void read_code(const std::string& code) {
    if (code.starts_with("#include")) defaults_ = kernel_;
    if (code.find("fixed()") != std::string::npos) kernel_.has_fixed_revision = true;
    if (code.starts_with("KERNEL(")) {
      kernel_.name = between(code, '(', ')');
      kernel_.line = number_;
    }
    if (kernel_.name.empty()) return;
    depth_ += std::count(code.begin(), code.end(), '{') - std::count(code.begin(), code.end(), '}');
    if (depth_ == 0) kernels_.push_back(std::exchange(kernel_, defaults_));
  }

  void read_comment(const std::string& comment) {
    const std::string key = comment.substr(0, comment.find(':'));
    const std::string value = trimmed(comment.substr(std::min(key.size() + 1, comment.size())));
    if (comment == "first") {
      kernel_.first_accesses.push_back(statement());
    } else if (key == "chips") {
      kernel_.chips = words_of(value);
    } else if (key == "options") {
      for (const std::string& word : words_of(value)) kernel_.options.push_back(word);
    } else if (key == "arguments") {
      for (const std::string& word : words_of(value)) kernel_.arguments.at(word.substr(0, 1)) = word.substr(2);
    } else if (key == "expect" || key.starts_with("expect[")) {
      kernel_.expectations.push_back(expectation(words_of(between(key, '[', ']')), value));
    }
  }

  Expectation expectation(const Words& conditions, const std::string& text) const {
    Expectation expected{statement(), {}, {}, trimmed(text.substr(0, text.find('"'))), between(text, '"', '"')};
    for (const std::string& word : conditions) {
      const bool is_revision = word == "faulty" || word == "fixed";
      if (!is_revision && !contains(kernel_.chips, word)) fail("`" + word + "` is no revision or chip of this kernel");
      (is_revision ? expected.revisions : expected.chips).push_back(word);
    }
    if (expected.revisions.empty()) expected.revisions = {"faulty"};
    return expected;
  }

  // The one that the current line is part of or, for a line with no code, the next.
  Statement statement() const {
    Statement found{number_, number_};
    while (!line(found.last_line).ends_statement()) ++found.last_line;
    while (found.first_line > 1 && !line(found.first_line - 1).ends_statement()) --found.first_line;
    return found;
  }

  std::vector<Line> lines_;
  int number_ = 0;
  int64_t depth_ = 0;
  AnnotatedKernel defaults_;
  AnnotatedKernel kernel_;
  std::vector<AnnotatedKernel> kernels_;
};

}  // namespace

std::vector<Expectation> AnnotatedKernel::expected(const std::string& revision, const std::string& chip) const {
  std::vector<Expectation> chosen;
  std::copy_if(expectations.begin(), expectations.end(), std::back_inserter(chosen), [&](const Expectation& one) {
    return contains(one.revisions, revision) && (one.chips.empty() || contains(one.chips, chip));
  });
  return chosen;
}

Words AnnotatedKernel::flags(const std::string& revision) const {
  Words words{"--entry", name, "--tiling-key", revision == "fixed" ? "1" : "0"};
  for (const auto& [parameter, data] : arguments) words.insert(words.end(), {"--arg", (parameter + '=').append(data)});
  words.insert(words.end(), options.begin(), options.end());
  return words;
}

std::vector<AnnotatedKernel> read_kernels(const std::filesystem::path& file) { return Reader(file).read(); }

}  // namespace ascsim::test
