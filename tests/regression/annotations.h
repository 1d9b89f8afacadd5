// Reads what the kernels of a source file say about themselves. README.md gives the notation.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace ascsim::test {

using Words = std::vector<std::string>;

// The lines of one statement, however it is wrapped.
struct Statement {
  int first_line = 0;
  int last_line = 0;

  bool holds(int line) const { return first_line <= line && line <= last_line; }
};

struct Expectation {
  Statement place;
  Words revisions;
  Words chips;           // empty for all
  std::string verdict;   // severity and code, then hazard and fix if the finding has them
  std::string fragment;  // of its message, notes or help

  bool has_severity(const std::string& severity) const { return verdict.starts_with(severity + ' '); }
};

struct AnnotatedKernel {
  std::filesystem::path file;
  std::string name;
  int line = 0;
  bool has_fixed_revision = false;
  Words chips{"910b", "950"};
  Words options;
  std::map<std::string, std::string> arguments{
      {"x", "float[1024]:ramp:100,1"}, {"y", "float[1024]:fill:-7"}, {"z", "int32[1024]:fill:0"}};
  std::vector<Expectation> expectations;
  std::vector<Statement> first_accesses;

  std::vector<Expectation> expected(const std::string& revision, const std::string& chip) const;
  // What follows `ascsim run BINARY`.
  Words flags(const std::string& revision) const;
};

// Throws std::runtime_error, with the file and line, for an annotation that it cannot read.
std::vector<AnnotatedKernel> read_kernels(const std::filesystem::path& file);

}  // namespace ascsim::test
