#include <fmt/core.h>

#include "base/input_error.h"
#include "base/text.h"
#include "driver/commands.h"
#include "hazard/explanations.h"
#include "hazard/finding.h"

namespace ascsim::tool {

int explain(const std::string& code) {
  if (code.empty()) {
    for (const hazard::Explanation& entry : hazard::explanations()) {
      fmt::print("{:<17}{}\n", hazard::name_of(entry.code), entry.summary);
    }
    return 0;
  }
  const std::optional<Code> known = hazard::code_named(code);
  if (!known) {
    throw InputError(fmt::format("unknown code `{}`; `ascsim explain` lists the codes", printable(code)));
  }
  const hazard::Explanation* entry = hazard::explanation_of(*known);
  const bool is_advice = *known == Code::RedundantSync;
  fmt::print("{}: {}\n\n{}\nA {} kernel:\n\n{}\nThe same kernel, {}:\n\n{}", code, entry->summary, entry->meaning,
             is_advice ? "wasteful" : "faulty", entry->faulty, is_advice ? "leaner" : "fixed", entry->fixed);
  return 0;
}

}  // namespace ascsim::tool
