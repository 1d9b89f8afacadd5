#pragma once

#include <gmock/gmock.h>

#include <random>
#include <string>

#include "base/input_error.h"

namespace ascsim::test {

// The message of the InputError that `work` throws.
template <class Work>
std::string refusal_of(const Work& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

// A few bytes changed, dropped, repeated or cut off.
inline std::string mutated(std::string text, std::mt19937& random) {
  constexpr std::string_view kTelling = "0123456789-,:()[]{}'\"eE. ";
  for (size_t edits = 1 + random() % 3; edits > 0 && !text.empty(); --edits) {
    const size_t at = random() % text.size();
    switch (random() % 6) {
      case 0: text[at] = static_cast<char>(random()); break;
      case 1: text.erase(at, 1 + random() % 4); break;
      case 2: text.insert(at, text.substr(at, 1 + random() % 12)); break;
      case 3: text.resize(at); break;
      default: text[at] = kTelling[random() % kTelling.size()];
    }
  }
  return text;
}

}  // namespace ascsim::test
