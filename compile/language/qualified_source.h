// What the qualifiers of a rewritten unit say, which clang takes for comments: where each of the user's functions runs.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "compile/language/ir.h"
#include "source/source.h"

namespace ascsim::tool {

struct FunctionQualifiers {
  bool kernel = false;  // `__global__`
  bool core = false;    // `__aicore__`, or a kernel's type
  bool vector = false;  // a function of registers or of SIMT threads, or one that they call
  bool either = false;  // for the host too: `__host_aicore__`, `constexpr` or `= default`

  bool is_device_only() const { return !either && (kernel || core || vector); }
  bool allows_device() const { return either || is_device_only(); }
  // Of a chip with SIMT, this is a pure SIMT kernel.
  bool is_bare_kernel() const { return kernel && !core; }
};

class QualifiedSource {
 public:
  struct Function {
    FunctionQualifiers qualifiers;
    rewrite::Range head;
    rewrite::Index end;  // of the body, if it has one
  };

  // Files in `libraries`, and system headers, are not the user's.
  QualifiedSource(const std::string& unit, std::span<const std::filesystem::path> libraries);
  QualifiedSource(const QualifiedSource&) = delete;
  QualifiedSource& operator=(const QualifiedSource&) = delete;

  // In which the qualifiers are words again.
  const rewrite::Source& source() const { return source_; }
  // Only those with some qualifier, in order.
  const std::vector<Function>& functions() const { return functions_; }

  bool is_users(const std::string& file) const { return user_lines_.contains(file); }
  bool is_users(rewrite::Index token) const;
  bool is_library(const std::string& file) const;
  // Of the function whose name stands there.
  FunctionQualifiers qualifiers_of(const ir::Place& place, std::string_view name) const;
  // Whether the variable that is declared there is `__gm__`.
  bool is_in_gm(const ir::Place& place) const { return gm_lines_.contains({place.file, place.line}); }
  bool is_in_device_function(const ir::Place& place) const;
  // The token that starts there.
  std::optional<rewrite::Index> token_at(const ir::Place& place) const;
  ir::Place place_of(rewrite::Index token) const;
  std::string_view line_at(const ir::Place& place) const;

 private:
  struct Line {
    const std::string* file;
    int number;
  };

  void read_lines();
  void read_function(rewrite::Index qualifier);
  size_t offset_of(rewrite::Index token) const { return source_[token].data() - text_.data(); }
  std::optional<size_t> offset_of(const ir::Place& place) const;

  std::span<const std::filesystem::path> libraries_;
  std::string text_;
  rewrite::Source source_;
  std::map<size_t, Line> lines_;  // by offset; with no file where another's code begins
  std::map<std::string, std::map<int, size_t>> user_lines_;
  std::vector<Function> functions_;
  std::map<std::tuple<std::string, int, std::string_view>, FunctionQualifiers> names_;
  std::set<std::pair<std::string, int>> gm_lines_;
};

}  // namespace ascsim::tool
