// Finds calls of an operator that has no case, for exploration to start from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "operators/cases/operator_under_test.h"
#include "operators/explore/call_guesses.h"
#include "operators/explore/call_hints.h"
#include "operators/explore/variation.h"
#include "report/report.h"

namespace ascsim::tool {

struct FirstCall {
  SystemCase call;  // with its outputs
  uint64_t key = 0;
};

// Host code checks a call from the top down, so a refusal in new words has got past the check before. The search keeps
// one call for each wording, and amends the later ones most.
class FirstCallSearch {
 public:
  FirstCallSearch(OperatorUnderTest& tested, const VariationLimits& limits, std::mt19937_64& random);

  bool has_ended() const;
  // Tries one more call. Gives it if the tiling takes it and it is new.
  std::optional<FirstCall> try_next();
  // Why none was found, if the tiling took none.
  std::string obstacle() const;

 private:
  struct Refused {
    SystemCase call;
    std::string words;
  };

  SystemCase next_guess();
  void note_refusal(SystemCase call, const std::string& words);

  OperatorUnderTest& tested_;
  const VariationLimits& limits_;
  std::mt19937_64& random_;
  CallGuesser guesser_;
  std::vector<CallHint> hints_;
  std::vector<Refused> refused_;
  std::set<std::string> wordings_;
  std::set<std::string> tried_;
  size_t tries_ = 0;
};

// A tiling takes many calls that no framework would make. If the kernel then leaves its tensors, fills them wrongly or
// crashes, that says more about the call than about the kernel.
bool may_be_senseless(const RunReport& report);
// Such errors become warnings, and the run gets no verdict unless it has others.
void doubt_the_call(RunReport& report);

}  // namespace ascsim::tool
