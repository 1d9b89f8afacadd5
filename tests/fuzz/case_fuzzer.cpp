#include <cstdlib>
#include <string>

#include "run/cases/argument_flags.h"
#include "run/cases/case_reader.h"

namespace {

using namespace ascsim::tool;

void check_small_tensors(const Case& given) {
  constexpr int64_t kSmallBytes = 4096;
  for (const Argument& argument : given.arguments) {
    const TensorSpec& spec = argument.data;
    if (!spec.has_data() || spec.type.bytes() > kSmallBytes) continue;
    if (std::ssize(load(spec).data) != spec.type.bytes()) std::abort();
  }
}

}  // namespace

// Any text, as a case or as an --arg, is refused or gives tensors of the size that they claim.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string text(data, data + size);
  try {
    Case given;
    if (text.starts_with("--arg ")) {
      add_argument_flag(text.substr(text.find(' ') + 1), given);
    } else {
      given = read_case(JsonNode::parse(text, "case.json"), "case.json");
    }
    check_small_tensors(given);
  } catch (const ascsim::InputError&) {
    return 0;
  }
  return 0;
}
