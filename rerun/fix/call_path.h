// The statements through which a run reaches an access, from the kernel's entry inwards.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "report/report.h"
#include "source/insertion.h"
#include "source/outlines.h"

namespace ascsim::tool {

// A statement that holds the next step, or calls the function that does.
struct CallStep {
  Gap gap;                     // before it
  size_t frame = 0;            // counts the calls from the entry
  bool enters_helper = false;  // it is the first step within a function that other code calls too
  bool in_vector_function = false;

  const Statement& statement() const { return *gap.statement; }
  bool is_loop() const { return statement().kind == Statement::Kind::Loop; }
};

using CallPath = std::vector<CallStep>;

// Innermost first, and on through the SIMT call where there is one.
CallStack whole_stack_of(const AccessReport& access);

class PathFinder {
 public:
  explicit PathFinder(Outlines& sources) : sources_(sources) {}

  // Frames that lie outside the sources are left out.
  CallPath path_to(const AccessReport& access);

 private:
  bool is_helper(const CodeLine& callee, const CodeLine& caller, const Statement& call);
  size_t calls_of(const std::string& name);

  Outlines& sources_;
  std::map<std::string, size_t> calls_;
};

}  // namespace ascsim::tool
