// Guesses at a call of an operator that has no case, from its definition and the names in it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "operators/explore/call_hints.h"
#include "operators/tables/operator_definition.h"
#include "operators/tables/system_case.h"

namespace ascsim::tool {

// What it gives is fitted to the definition, and has `guessed_outputs`.
class CallGuesser {
 public:
  CallGuesser(const OperatorDefinition& definition, std::mt19937_64& random);

  // False if every combination of the definition has a dtype or a format that no guess can have.
  bool can_guess() const { return !combinations_.empty(); }
  // Where the hint is silent, as a blind guess.
  SystemCase guess(const CallHint& hint);
  // With one thing changed, most likely one that the operator's words of refusal name.
  SystemCase amend(SystemCase call, const std::string& refusal);

 private:
  using Port = OperatorDefinition::Port;

  bool one_in(uint64_t count) { return random_() % count == 0; }
  template <class Item>
  Item one_of(const std::vector<Item>& items) {
    return items[random_() % items.size()];
  }

  size_t any_combination();
  Shape first_shape(const std::string& format);
  Shape shape_beside(const Shape& other, const std::string& name);
  Literal::List numbers_for(const std::string& name, const Shape& shape);
  Literal value_for(const OperatorDefinition::Attribute& attribute, const Shape& shape, const std::string& refusal);
  void guess_input(SystemCase& call, size_t input, const Shape& other);
  void follow_hint(SystemCase& call, const CallHint& hint);
  SystemCase finished(SystemCase call, size_t combination) const;

  const OperatorDefinition& definition_;
  std::mt19937_64& random_;
  std::vector<size_t> combinations_;
};

}  // namespace ascsim::tool
