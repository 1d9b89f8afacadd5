// What the text of the user's files says about a sync: whether its function is only a name for it, and how to edit it.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "report/report.h"
#include "sim/events/sync_editor.h"
#include "source/outline.h"

namespace ascsim::tool::advisor {

// The calls of one line that are to go.
struct LineCalls {
  CodeLine place{};
  std::set<std::string> callees{};
  std::set<int> columns{};
};

class SyncSources {
 public:
  // By absolute path. The texts must outlive this.
  void add(const std::map<std::string, std::string>& texts);

  // Whether the function of `frame`, which calls `callee` there, does nothing but one sync.
  bool only_syncs(const CodeLine& frame, const std::string& callee);

  // Empty unless each of the calls is a statement that does nothing else.
  std::optional<LineEdit> edit_of(const LineCalls& calls, std::span<const SyncCall> replacement);

  // Null if the file is not at hand.
  const Outline* outline_of(const std::string& file);
  // The key of its text; empty if there is none.
  std::string path_of(const std::string& file) const;

 private:
  std::vector<const Statement*> calls_at(const CodeLine& place, const std::set<std::string>& callees);

  std::map<std::string, const std::string*> texts_;
  std::map<std::string, std::unique_ptr<Outline>> outlines_;
};

// "Method" for "Class::Method".
std::string bare_function_name(const std::string& function);

// The statements that make these calls.
std::vector<std::string> statements_for(std::span<const SyncCall> calls, bool qualified);

}  // namespace ascsim::tool::advisor
