// Any text is refused, or keeps its number of lines.
#include <algorithm>
#include <cstdlib>

#include "base/input_error.h"
#include "compile/compiler.h"
#include "compile/rewrite/rewrite.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  try {
    ascsim::tool::rewrite::Source source(text);
    const std::string result = apply_passes(source, "entry").text;
    if (std::count(result.begin(), result.end(), '\n') != std::count(text.begin(), text.end(), '\n')) std::abort();
  } catch (const ascsim::InputError&) {
  } catch (const ascsim::UnsupportedSource&) {
  }
  return 0;
}
